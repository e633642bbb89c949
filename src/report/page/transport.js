// Playing: the sound keeps the time, and the picture follows it. Without sound, the browser's clock keeps it.
"use strict";

/** In seconds. A picture that is further out than this jumps. A nearer one runs faster or slower to get in step. */
const PICTURE_JUMPS_AT = 1;
const PICTURE_IN_STEP = 0.008;
/** Browsers round times, so a seek to a frame's very start may show the frame before. */
const INTO_THE_FRAME = 0.001;
/** In milliseconds. How long a paused picture has to rest before its frame is shown once more. */
const PICTURE_RESTS_AFTER = 400;

/** A file beside the page, and the element that plays it. */
class Medium {
  /**
   * @param {HTMLMediaElement} element
   * @param {FileData | null} file
   * @param {() => void} changed Told of each new state.
   */
  constructor(element, file, changed) {
    this.element = element;
    this.name = file ? file.name : "";
    this.offset = file ? file.offset : 0;
    this.urls = file ? [...file.urls] : [];
    /** @type {"none" | "loading" | "ready" | "failed"} */
    this.state = file ? "loading" : "none";

    const fail = () => {
      this.state = this.tryNext() ? "loading" : "failed";
      changed();
    };
    element.addEventListener("error", fail);
    element.addEventListener("loadedmetadata", () => {
      // A browser that knows only the codec of a video's sound reports no error.
      if (element instanceof HTMLVideoElement && element.videoWidth === 0) return fail();
      this.state = "ready";
      return changed();
    });
    this.tryNext();
  }

  get ready() {
    return this.state === "ready";
  }

  /** In seconds of the full render. */
  get time() {
    return this.element.currentTime - this.offset;
  }

  set time(seconds) {
    this.element.currentTime = seconds + this.offset;
  }

  /** @param {File} file */
  replace(file) {
    this.name = file.name;
    this.state = "loading";
    this.element.src = URL.createObjectURL(file);
  }

  tryNext() {
    const url = this.urls.shift();
    if (url) this.element.src = url;
    return Boolean(url);
  }
}

class Transport {
  /**
   * @param {Mix} mix
   * @param {PageData} data
   * @param {{moved: () => void, loaded: () => void}} listener `moved` is told of the time, and of playing and pausing.
   */
  constructor(mix, data, listener) {
    this.mix = mix;
    this.listener = listener;
    this.time = mix.begin;
    this.playing = false;
    this.lastTick = 0;
    this.nextTick = 0;
    this.awaitsPicture = false;
    this.secondShowing = 0;

    const changed = () => {
      this.seek(this.time);
      if (this.playing) this.play();
      listener.loaded();
    };
    this.sound = new Medium(byId("sound", HTMLAudioElement), data.sound, changed);
    this.picture = new Medium(byId("picture", HTMLVideoElement), data.picture, changed);

    this.picture.element.addEventListener("seeked", () => this.playing && this.run());

    // The keyboard's media keys and a headset's button act on the element.
    const { element } = this.sound;
    element.addEventListener("play", () => this.playing || element.paused || this.play());
    element.addEventListener("pause", () => {
      if (this.playing && !this.awaitsPicture && element.paused && !element.ended) this.pause();
    });
  }

  /** Whether the sound's file has anything at the present time. An older render may be shorter than this one. */
  get soundLeads() {
    return this.sound.ready && !this.sound.element.ended;
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  play() {
    if (this.time >= this.mix.end) this.seek(this.mix.begin);
    this.playing = true;
    this.lastTick = performance.now();
    this.run();
    cancelAnimationFrame(this.nextTick);
    this.tick();
  }

  pause() {
    this.advance();
    this.playing = false;
    cancelAnimationFrame(this.nextTick);
    this.sound.element.pause();
    this.picture.element.pause();
    this.seek(this.time);
  }

  /** @param {number} seconds */
  seek(seconds) {
    this.time = clamp(seconds, this.mix.begin, this.mix.end);
    this.lastTick = performance.now();
    if (this.sound.ready) this.sound.time = this.time;
    if (this.picture.ready) this.picture.time = this.time + INTO_THE_FRAME;
    if (this.playing) this.run();
    clearTimeout(this.secondShowing);
    this.secondShowing = setTimeout(() => this.showFrameAgain(), PICTURE_RESTS_AFTER);
    this.listener.moved();
  }

  /** Chromium drops a frame that comes while the last is on its way to the screen. Paused, no other would follow. */
  showFrameAgain() {
    const { ready, element } = this.picture;
    if (ready && !this.playing && !element.seeking) this.picture.time = this.time + 2 * INTO_THE_FRAME;
  }

  /** A picture can take a good while to seek. The sound waits for it, so that both start together. */
  run() {
    this.awaitsPicture = this.picture.ready && this.picture.element.seeking;
    if (this.awaitsPicture) {
      this.sound.element.pause();
      return;
    }
    for (const { ready, element, offset } of [this.sound, this.picture]) {
      // Played at its end, an element would start again.
      if (!ready || this.time + offset >= element.duration) continue;
      element.play().catch((error) => error.name === "NotAllowedError" && this.pause());
    }
  }

  advance() {
    const now = performance.now();
    if (this.awaitsPicture) this.lastTick = now;
    this.time = Math.min(this.soundLeads ? this.sound.time : this.time + (now - this.lastTick) / 1000, this.mix.end);
    this.lastTick = now;
  }

  tick() {
    this.advance();
    if (this.time >= this.mix.end) return this.pause();
    this.keepPictureInStep();
    this.nextTick = requestAnimationFrame(() => this.tick());
    return this.listener.moved();
  }

  keepPictureInStep() {
    const { ready, element } = this.picture;
    if (!ready || element.seeking || element.ended) return;
    const behind = this.time - this.picture.time;
    if (Math.abs(behind) > PICTURE_JUMPS_AT) this.seek(this.time);
    const speed =
      Math.abs(behind) < PICTURE_IN_STEP ? 1 : 1 + Math.sign(behind) * (Math.abs(behind) > 0.04 ? 0.25 : 0.05);
    if (element.playbackRate !== speed) element.playbackRate = speed;
  }
}
