// Playing: the sound that is heard keeps the time, and the other media follow it. Without it, the browser's clock does.
"use strict";

/** @typedef {{from: number, to: number}} Span In seconds. */

/** In seconds. A follower that is further out than this jumps. A nearer one runs faster or slower to get in step. */
const FOLLOWER_JUMPS_AT = 1;
const PICTURE_IN_STEP = 0.008;
/** A browser tells a sound's time only to within a buffer. */
const SOUND_IN_STEP = 0.03;
/** Browsers round times, so a seek to a frame's very start may show the frame before. */
const INTO_THE_FRAME = 0.001;
const SHORTEST_LOOP = 0.1;
/** In milliseconds. How long a paused picture has to rest before its frame is shown once more. */
const PICTURE_RESTS_AFTER = 400;
/** In milliseconds. The end of a loop is watched by a timer, since a tab that is out of sight draws no frames. */
const WATCH_EVERY = 10;

class Transport {
  /**
   * @param {Mix} mix
   * @param {PageData} data
   * @param {{moved: () => void, loaded: () => void}} listener `moved` is told of every change but to the files.
   */
  constructor(mix, data, listener) {
    this.mix = mix;
    this.listener = listener;
    this.time = mix.begin;
    this.playing = false;
    this.waiting = false;
    /**
     * The playhead is always in it.
     * @type {Span | null}
     */
    this.loop = null;
    this.lastTick = 0;
    this.nextFrame = 0;
    this.watch = 0;
    this.secondShowing = 0;

    const changed = () => {
      this.seek(this.time);
      listener.loaded();
    };
    const medium = (/** @type {string} */ id, /** @type {FileData | null} */ file) =>
      new Medium(byId(id, HTMLMediaElement), file || { name: "", urls: [], offset: -mix.begin, end: mix.end }, changed);
    /** A comparison has two. Both play and one is muted, so that a switch leaves no gap. */
    this.sounds = data.sounds.map((file, i) => medium(i ? "sound-b" : "sound", file));
    this.sound = this.sounds[0];
    this.picture = medium("picture", data.picture);
    this.media = [...this.sounds, this.picture];
    for (const one of this.media) this.obey(one);
  }

  /**
   * Media keys, a headset's button, picture-in-picture and the browser's own controls each act on one element.
   * @param {Medium} medium
   */
  obey(medium) {
    const { element } = medium;
    element.addEventListener("play", () => medium.running || element.paused || this.play());
    element.addEventListener("pause", () => {
      // To save power, a browser may pause what is neither seen nor heard.
      const unnoticed = document.hidden && medium !== this.sound && !document.pictureInPictureElement;
      if (medium.running && element.paused && !element.ended && !unnoticed) this.pause();
    });
    element.addEventListener("seeking", () => element.seeking && medium.wasMoved && this.seek(medium.time));
    element.addEventListener("seeked", () => this.playing && this.run());
  }

  /** What plays: the loop, or else the whole. */
  get span() {
    return this.loop || { from: this.mix.begin, to: this.mix.end };
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  play() {
    if (this.time >= this.span.to) this.seek(this.span.from);
    this.playing = true;
    this.lastTick = performance.now();
    this.run();
    clearInterval(this.watch);
    this.watch = setInterval(() => this.proceed(), WATCH_EVERY);
    cancelAnimationFrame(this.nextFrame);
    this.drawFrame();
  }

  pause() {
    this.advance();
    this.playing = false;
    clearInterval(this.watch);
    cancelAnimationFrame(this.nextFrame);
    for (const medium of this.media) medium.stop();
    this.seek(this.time);
  }

  /**
   * A place outside the loop ends the loop.
   * @param {number} seconds
   */
  seek(seconds) {
    this.time = clamp(seconds, this.mix.begin, this.mix.end);
    if (this.loop && !holds(this.loop, this.time)) this.loop = null;
    this.lastTick = performance.now();
    for (const sound of this.sounds) if (sound.ready) sound.time = this.time;
    if (this.picture.ready) this.picture.time = this.time + INTO_THE_FRAME;
    if (this.playing) this.run();
    clearTimeout(this.secondShowing);
    this.secondShowing = setTimeout(() => this.showFrameAgain(), PICTURE_RESTS_AFTER);
    this.listener.moved();
  }

  /**
   * The playhead goes to its start, unless it is inside already.
   * @param {Span | null} span
   */
  setLoop(span) {
    const { begin, end } = this.mix;
    this.loop = null;
    if (span) {
      const from = Math.max(Math.min(span.from, end - SHORTEST_LOOP), begin);
      this.loop = { from, to: Math.min(Math.max(span.to, from + SHORTEST_LOOP), end) };
      if (!holds(this.loop, this.time)) this.seek(from);
    }
    this.listener.moved();
  }

  /** @param {Medium} heard One of the sounds. */
  hear(heard) {
    this.advance();
    this.sound = heard;
    heard.element.playbackRate = 1;
    for (const sound of this.sounds) sound.element.muted = sound !== heard;
    const isOut = heard.covers(this.time) && Math.abs(heard.time - this.time) > 2 * SOUND_IN_STEP;
    if (this.playing && isOut) this.seek(this.time);
    this.listener.moved();
  }

  /** Chromium drops a frame that comes while the last is on its way to the screen. Paused, no other would follow. */
  showFrameAgain() {
    const { ready, element } = this.picture;
    if (ready && !this.playing && !element.seeking) this.picture.time = this.time + 2 * INTO_THE_FRAME;
  }

  /** A sound can take a good while to load, and a picture to seek. The others wait, so that all start together. */
  run() {
    const ready = this.media.filter((medium) => medium.ready);
    this.waiting =
      this.sounds.some(({ busy }) => busy) || (ready.length > 1 && ready.some(({ element }) => element.seeking));
    for (const medium of ready) {
      // Played at its end, an element would start again.
      if (this.waiting || this.time >= medium.end) medium.stop();
      else medium.start().catch((error) => error.name === "NotAllowedError" && this.pause());
    }
  }

  advance() {
    const now = performance.now();
    if (this.playing && !this.waiting) {
      const time = this.sound.covers(this.time) ? this.sound.time : this.time + (now - this.lastTick) / 1000;
      this.time = clamp(time, this.span.from, this.span.to);
    }
    this.lastTick = now;
  }

  proceed() {
    this.advance();
    if (this.time < this.span.to) return;
    if (this.loop) this.seek(this.loop.from);
    else this.pause();
  }

  drawFrame() {
    this.nextFrame = requestAnimationFrame(() => this.drawFrame());
    this.proceed();
    for (const medium of this.media) {
      if (medium !== this.sound && medium.running) this.keepInStep(medium);
    }
    this.listener.moved();
  }

  /** @param {Medium} follower */
  keepInStep(follower) {
    const { element } = follower;
    if (!follower.covers(this.time) || element.seeking || follower.cannotSeek) return;
    const behind = this.time - follower.time;
    if (Math.abs(behind) > FOLLOWER_JUMPS_AT) this.seek(this.time);
    const inStep = Math.abs(behind) < (follower.isSound ? SOUND_IN_STEP : PICTURE_IN_STEP);
    const speed = inStep ? 1 : 1 + Math.sign(behind) * (Math.abs(behind) > 0.04 ? 0.25 : 0.05);
    if (element.playbackRate !== speed) element.playbackRate = speed;
  }
}
