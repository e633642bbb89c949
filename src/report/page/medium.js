// A file beside the page, and the element that plays it.
"use strict";

/** @typedef {"none" | "loading" | "downloading" | "ready" | "failed" | "silent"} MediumState */

/** In seconds. Codecs pad a file, and a video's own sound may outlast its picture a little. */
const LENGTH_TOLERANCE = 0.25;
/** Firefox gives up on a WAV file after a seek to its very end. */
const SHORT_OF_THE_END = 0.005;

class Medium {
  /**
   * @param {HTMLMediaElement} element
   * @param {FileData} file With no URLs if the render has none.
   * @param {() => void} changed Told of each new state.
   */
  constructor(element, file, changed) {
    this.element = element;
    this.file = file;
    this.changed = changed;
    this.isSound = element instanceof HTMLAudioElement;
    this.name = file.name;
    this.offset = file.offset;
    /** @type {MediumState} */
    this.state = file.urls.length ? "loading" : "none";
    /** Whether its file was picked for another medium. */
    this.borrowed = false;
    // What the page has last asked of the element. Anything else is the doing of the browser's own controls.
    this.running = false;
    this.sought = 0;

    element.addEventListener("error", () => this.ready && this.enter("failed"));
    element.addEventListener("timeupdate", () => {
      if (this.ready && this.isSound && lacksSoundTrack(element)) this.enter("silent");
    });
    if (file.urls.length) this.find().then((state) => this.enter(state));
  }

  get ready() {
    return this.state === "ready";
  }

  get busy() {
    return this.state === "loading" || this.state === "downloading";
  }

  /** In seconds of the full render. */
  get time() {
    return this.element.currentTime - this.offset;
  }

  set time(seconds) {
    this.sought = clamp(seconds + this.offset, 0, this.element.duration - SHORT_OF_THE_END);
    this.element.currentTime = this.sought;
  }

  /** Where the file ends in the full render. */
  get end() {
    return this.element.duration - this.offset;
  }

  get hasOtherLength() {
    // A browser that moves a late picture up to 0 may still count the gap in its length.
    const ends = [this.end, this.element.duration - this.file.offset];
    return this.ready && ends.every((end) => isFinite(end) && Math.abs(end - this.file.end) > LENGTH_TOLERANCE);
  }

  get cannotSeek() {
    const { seekable, duration } = this.element;
    return this.ready && duration > 0 && seekable.length > 0 && seekable.end(seekable.length - 1) === 0;
  }

  /** While it seeks: whether the page has not asked for that. */
  get wasMoved() {
    return this.ready && !this.cannotSeek && Math.abs(this.element.currentTime - this.sought) > LENGTH_TOLERANCE;
  }

  /**
   * An older render, or the other one of a comparison, may be shorter.
   * @param {number} seconds
   */
  covers(seconds) {
    return this.ready && seconds < this.end && !this.element.ended;
  }

  start() {
    this.running = true;
    return this.element.play();
  }

  stop() {
    this.running = false;
    this.element.pause();
  }

  /** @param {MediumState} state */
  enter(state) {
    this.state = state;
    if (!this.ready) this.stop();
    this.changed();
  }

  /**
   * Whether an element that has loaded a file has this medium's part of it. A browser that knows only the codec of the
   * other part reports no error.
   * @param {HTMLMediaElement} element
   */
  isIn(element) {
    return this.isSound ? !lacksSoundTrack(element) : element instanceof HTMLVideoElement && element.videoWidth > 0;
  }

  /** @param {string} url @returns {Promise<MediumState>} */
  async open(url) {
    const { element } = this;
    // Of a picture that starts late in its file, Chromium keeps the times, and Firefox moves them up.
    const start = element instanceof HTMLVideoElement && this.offset > 0 ? firstFrameTime(element) : null;
    if ((await load(element, url)) && this.isIn(element)) {
      const time = await start;
      if (time !== null) this.offset = Math.min(time, this.offset);
      return "ready";
    }
    // Firefox tells a file with no sound from a broken one only as a video.
    const probe = make("video", "");
    return this.isSound && (await load(probe, url)) && lacksSoundTrack(probe) ? "silent" : "failed";
  }

  /** @returns {Promise<MediumState>} */
  async find() {
    for (const url of this.file.urls) {
      const download = await downloadOf(url);
      if (download) this.enter("downloading");
      const state = await this.open(download ? await download.copy : url);
      if (state !== "failed") return state;
    }
    return "failed";
  }

  /**
   * Plays the reader's file from now on. One that was picked for `lender` is taken only if it will do.
   * @param {File} file
   * @param {Medium} [lender]
   */
  async replace(file, lender) {
    const url = URL.createObjectURL(file);
    const probe = make("video", "");
    const plays = await load(probe, url);
    const silent = plays && this.isSound && (await isSilent(file, probe));
    if (lender && (!plays || silent || !this.isIn(probe))) return;

    const isExpected = file.name === this.file.name;
    this.name = file.name;
    this.borrowed = Boolean(lender) && !isExpected;
    this.offset = lender && !isExpected ? lender.offset : this.file.offset;
    this.enter("loading");
    this.enter(silent ? "silent" : await this.open(url));
  }
}
