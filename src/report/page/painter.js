// Draws the part of the mix that is in view.
"use strict";

/**
 * @typedef {{from: number, span: number}} View In seconds.
 * @typedef {{top: number, height: number, lane?: Lane, meter?: "limiter" | "loudness"}} Strip
 */

const INK = {
  panel: "#181c23",
  lane: "#1e232c",
  grid: "#ffffff12",
  text: "#e6e9ef",
  quiet: "#9aa4b4",
  marker: "#d9c8a0",
  dip: "#ff9d3d",
  integrated: "#3fc795",
  miss: "#ff8078",
  warning: "#f3c04f",
  note: "#9aa4b4",
};
const ROW_HEIGHT = 18;
const MARKER_ROW_HEIGHT = 18;
const TICK_ROW_HEIGHT = 24;
const LOUDNESS_SPAN = 35;

class Painter {
  /** @param {HTMLCanvasElement} canvas @param {Mix} mix */
  constructor(canvas, mix) {
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    this.pen = pen;
    this.mix = mix;
    this.family = getComputedStyle(canvas).fontFamily;
    /** @type {View} */
    this.view = { from: mix.begin, span: mix.length };
    this.gutter = this.width = this.height = 0;
    this.rulerHeight = TICK_ROW_HEIGHT + (mix.markers.length ? MARKER_ROW_HEIGHT : 4);
  }

  /** @param {number} seconds */
  x(seconds) {
    return this.gutter + ((seconds - this.view.from) / this.view.span) * (this.width - this.gutter);
  }

  /** @param {number} x */
  timeAt(x) {
    return this.view.from + ((x - this.gutter) / Math.max(this.width - this.gutter, 1)) * this.view.span;
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} gutter The room for the lanes' names.
   */
  resize(width, height, gutter) {
    Object.assign(this, { width, height, gutter });
    this.pen.canvas.width = Math.round(width * devicePixelRatio);
    this.pen.canvas.height = Math.round(height * devicePixelRatio);
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  }

  /** @param {Strip[]} strips @param {number} scrolled @param {Cue | null} selected */
  paint(strips, scrolled, selected) {
    const { view, gutter, width, height } = this;
    const seen = strips
      .map((strip) => ({ ...strip, top: strip.top - scrolled }))
      .filter((strip) => strip.top < height && strip.top + strip.height > this.rulerHeight);
    const ticks = this.mix.clock.ticks(
      view.from,
      view.from + view.span,
      (view.span * 105) / Math.max(width - gutter, 105),
    );

    this.box(INK.panel, 0, 0, width, height);
    for (const strip of seen) this.box(INK.lane, gutter, strip.top, width, strip.height);
    for (const tick of ticks) this.box(INK.grid, Math.floor(this.x(tick.at)), 0, 1, height);
    this.markerLines();
    for (const strip of seen) {
      if (strip.lane) this.lane(strip, strip.lane, selected);
      if (strip.meter === "limiter") this.limiter(strip);
      if (strip.meter === "loudness") this.loudness(strip);
    }
    this.ruler(ticks);
  }

  /** The whole mix in small, with its warnings. */
  paintMap() {
    this.box(INK.panel, 0, 0, this.width, this.height);
    this.waveform(this.mix.master, this.height / 2, this.height / 2 - 2, 0.45);
    for (const { placed, kind, at } of this.mix.findings) {
      if (placed) this.box(INK[kind], clamp(this.x(at) - 1, 0, this.width - 3), 0, 3, 7);
    }
  }

  /** @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
  box(colour, x, y, width, height, opacity = 1) {
    this.pen.fillStyle = colour;
    this.pen.globalAlpha = opacity;
    this.pen.fillRect(x, y, width, height);
    this.pen.globalAlpha = 1;
  }

  /**
   * As much of `words` as fits in `room`. Returns the width that it took.
   * @param {string} words
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  text(words, colour, x, y, room, weight = 400) {
    if (room < 18) return 0;
    const { pen } = this;
    pen.font = `${weight} 11px ${this.family}`;
    const letters = Array.from(words.slice(0, 200));
    const shown = (/** @type {number} */ count) =>
      letters.slice(0, count).join("") + (count < letters.length ? "\u2026" : "");
    let count = letters.length;
    let width = pen.measureText(shown(count)).width;
    while (count > 0 && width > room) {
      count = Math.min(count - 1, Math.floor((count * room) / width));
      width = pen.measureText(shown(count)).width;
    }
    if (count < Math.min(2, letters.length)) return 0;
    pen.fillStyle = colour;
    pen.fillText(shown(count), x, y);
    return width;
  }

  /**
   * A strip's name and the lines under it.
   * @param {Strip} strip
   * @param {[words: string, colour: string][]} lines
   */
  label(strip, ...lines) {
    lines.forEach(([words, colour], i) => {
      if (14 * i + 16 <= strip.height)
        this.text(words, colour, 8, strip.top + 13 + 14 * i, this.gutter - 12, i ? 400 : 700);
    });
  }

  /**
   * A value for each pixel.
   * @param {(from: number, to: number) => number} valueOver Takes shares of the mix's length.
   */
  columns(valueOver) {
    const shareAt = (/** @type {number} */ x) => this.mix.shareAt(this.timeAt(x));
    return Array.from({ length: Math.max(Math.ceil(this.width - this.gutter), 0) }, (_, i) =>
      valueOver(shareAt(this.gutter + i), shareAt(this.gutter + i + 1)),
    );
  }

  /**
   * Fills from `y` down by `heights`, and as far up if `mirrored`.
   * @param {string} colour
   * @param {number} opacity
   * @param {number} y
   * @param {number[]} heights
   */
  area(colour, opacity, y, heights, mirrored = false) {
    const { pen } = this;
    pen.fillStyle = colour;
    pen.globalAlpha = opacity;
    // Plain boxes are drawn many times faster than one jagged outline.
    for (let begin = 0, end = 1; begin < heights.length; begin = end++) {
      const height = heights[begin];
      while (heights[end] === height) ++end;
      if (height > 0)
        pen.fillRect(this.gutter + begin, mirrored ? y - height : y, end - begin, mirrored ? 2 * height : height);
    }
    pen.globalAlpha = 1;
  }

  /**
   * The peaks pale, and the RMS level solid inside them.
   * @param {Lane} lane
   * @param {number} middle
   * @param {number} reach
   */
  waveform(lane, middle, reach, opacity = 1) {
    const heights = (/** @type {Levels} */ levels) =>
      this.columns((from, to) => levels.share(from, to)).map((share) => share && Math.max(reach * share, 0.4));
    this.area(lane.colour, 0.42 * opacity, middle, heights(lane.peaks), true);
    this.area(lane.colour, opacity, middle, heights(lane.rms), true);
  }

  /**
   * Dips hang from `top`, evenly in decibels: `height` holds the deepest, or else `leastDb`. Returns the deepest.
   * @param {Levels} dips
   * @param {number} top
   * @param {number} height
   * @param {number} leastDb
   */
  dips(dips, top, height, leastDb) {
    const deepest = this.mix.deepestDipDb * dips.share(0, 1);
    const scale = (height * this.mix.deepestDipDb) / Math.max(deepest, leastDb);
    if (deepest > 0)
      this.area(
        INK.dip,
        0.6,
        top,
        this.columns((from, to) => scale * dips.share(from, to)),
      );
    return deepest;
  }

  /** @param {Strip} strip @param {Lane} lane @param {Cue | null} selected */
  lane(strip, lane, selected) {
    lane.rows.forEach((row, i) => this.cues(row, strip.top + i * ROW_HEIGHT + 1, lane.colour));
    if (selected && selected.lane === lane) this.outline(selected, strip.top + selected.row * ROW_HEIGHT + 1);
    if (lane.peakDb === null) return this.label(strip, [lane.name, lane.colour], ["silent", INK.quiet]);

    const top = strip.top + lane.rows.length * ROW_HEIGHT + 1;
    const half = (strip.top + strip.height - top) / 2;
    this.waveform(lane, top + half, half - 1);
    const ducks = this.dips(lane.dips, top, (2 * half) / 3, 12);
    const prefix = this.gutter > 80 ? "peak " : "";
    return this.label(
      strip,
      [lane.name, lane.colour],
      [`${prefix}${signed(lane.peakDb)} dB`, INK.quiet],
      [ducks >= 0.05 ? `ducks ${ducks.toFixed(0)} dB` : "", INK.dip],
    );
  }

  /**
   * Where a cue's bar begins and ends.
   * @param {Cue} cue
   */
  barOf(cue) {
    const left = Math.max(Math.floor(this.x(cue.at)), this.gutter);
    return [left, Math.max(Math.min(this.x(cue.end), this.width), left + 2)];
  }

  /** @param {Row} row @param {number} y @param {string} colour */
  cues({ cues, reach }, y, colour) {
    let index = firstIndex(reach, (end) => end > this.view.from);
    while (index < cues.length && this.x(cues[index].at) < this.width) {
      const cue = cues[index];
      const [left, right] = this.barOf(cue);
      // Of cues that crowd into a few pixels, the first stands for them all.
      const apart = this.timeAt(Math.floor(this.x(cue.at)) + 3);
      const crowd = Math.max(
        firstIndex(cues, (other) => other.at >= apart),
        index + 1,
      );
      const end = crowd > index + 1 ? Math.max(right, Math.min(this.x(reach[crowd - 1]), this.width)) : right;
      index = crowd;
      if (this.x(reach[crowd - 1]) <= this.gutter) continue;
      this.box(colour, left, y, end - left, ROW_HEIGHT - 2, 0.24);
      if (cue.at >= this.view.from) this.box(colour, left, y, end - left > 5 ? 2 : 1, ROW_HEIGHT - 2);
      this.treatment(cue, y, colour);
      const next = index < cues.length ? Math.min(this.x(cues[index].at), this.width) : this.width;
      this.text(cue.name, INK.text, left + 6, y + 12, next - left - 8);
    }
  }

  /**
   * Along the foot of a cue's bar: how long it was held back, where its speech is, and a tick at each join.
   * @param {Cue} cue
   * @param {number} y
   * @param {string} colour
   */
  treatment({ at, delay, speech, joins }, y, colour) {
    const foot = y + ROW_HEIGHT - 2;
    const mark = (/** @type {string} */ ink, /** @type {number[]} */ [from, to], /** @type {number} */ height) => {
      const left = Math.max(Math.floor(this.x(from)), this.gutter);
      const right = Math.min(this.x(to), this.width);
      if (right >= left) this.box(ink, left, foot - height, Math.max(right - left, 1), height);
    };
    const until = this.timeAt(this.width);
    if (delay) mark(INK.dip, [at - delay, at], 2);
    for (let i = firstIndex(speech, ([, end]) => end > this.view.from); i < speech.length && speech[i][0] < until; ++i)
      mark(colour, speech[i], 2);
    for (let i = firstIndex(joins, (join) => join > this.view.from); i < joins.length && joins[i] < until; ++i)
      mark(INK.text, [joins[i], joins[i]], 6);
  }

  /** @param {Cue} cue @param {number} y */
  outline(cue, y) {
    if (cue.end <= this.view.from) return;
    const [left, right] = this.barOf(cue);
    this.pen.strokeStyle = INK.text;
    this.pen.lineWidth = 1;
    this.pen.strokeRect(left + 0.5, y + 0.5, Math.round(right - left), ROW_HEIGHT - 3);
  }

  /** @param {Strip} strip */
  limiter(strip) {
    const { limiter } = this.mix;
    if (!limiter) return;
    this.dips(limiter.dips, strip.top, strip.height - 2, 6);
    const prefix = this.gutter > 80 ? "up to " : "";
    this.label(
      strip,
      ["limiter", MIX_COLOUR],
      [`${prefix}${limiter.mostDb.toFixed(1)} dB`, limiter.mostDb > 0 ? INK.dip : INK.quiet],
    );
  }

  /** @param {Strip} strip */
  loudness(strip) {
    const { pen, mix, gutter, width } = this;
    if (!mix.loudness) return;
    const { integrated, floor, step, momentary, shortTerm } = mix.loudness;
    const top = 5 * Math.ceil((floor + momentary.highest(0, 1) / 4) / 5 + 0.2);
    const yOf = (/** @type {number} */ lufs) =>
      strip.top + clamp((top - lufs) / LOUDNESS_SPAN, 0, 1) * (strip.height - 1);

    /**
     * Each reading is of the time up to the end of its step.
     * @param {Levels} readings
     * @param {string} colour
     * @param {number} thickness
     */
    const trace = (readings, colour, thickness) => {
      const steps = mix.length / step;
      const reading = (/** @type {number} */ index) => readings.details[0][clamp(index - 1, 0, readings.length - 1)];
      const levels = this.columns((from, to) => {
        if ((to - from) * steps > 1)
          return readings.highest((from * steps) / readings.length, (to * steps) / readings.length);
        const before = Math.floor(to * steps);
        return reading(before) + (to * steps - before) * (reading(before + 1) - reading(before));
      });
      pen.beginPath();
      levels.forEach((level, i) => pen.lineTo(gutter + i + 0.5, yOf(floor + level / 4)));
      Object.assign(pen, { strokeStyle: colour, lineWidth: thickness, lineJoin: "bevel" });
      pen.stroke();
    };
    this.box(INK.integrated, gutter, Math.round(yOf(integrated)), width, 1);
    trace(momentary, "#687486", 1);
    trace(shortTerm, INK.text, 1);
    for (let lufs = top - 5; lufs > top - LOUDNESS_SPAN; lufs -= 10) {
      this.box(INK.grid, gutter, Math.round(yOf(lufs)), width, 1);
      this.box(INK.lane, width - 28, yOf(lufs) - 6, 28, 12, 0.85);
      this.text(signed(lufs, 0), INK.quiet, width - 26, yOf(lufs) + 4, 26);
    }
    this.label(
      strip,
      ["LUFS", MIX_COLOUR],
      ["integrated", INK.integrated],
      ["short-term", INK.text],
      ["momentary", "#8793a6"],
    );
  }

  markersInView() {
    const { from, span } = this.view;
    const { markers } = this.mix;
    return markers.slice(
      firstIndex(markers, ({ at }) => at >= from),
      firstIndex(markers, ({ at }) => at > from + span + 1e-9),
    );
  }

  /**
   * One that lies on the very end still gets a pixel.
   * @param {number} seconds
   */
  pixelOf(seconds) {
    return Math.min(Math.floor(this.x(seconds)), Math.floor(this.width) - 1);
  }

  markerLines() {
    const pixels = new Set(this.markersInView().map(({ at }) => this.pixelOf(at)));
    // The more there are, the paler, so that the sound still shows through them.
    const opacity = clamp((this.width - this.gutter) / pixels.size / 100, 0.12, 0.45);
    for (const x of pixels) this.box(INK.marker, x, 0, 1, this.height, opacity);
  }

  /** @param {Tick[]} ticks */
  ruler(ticks) {
    const { gutter, width, rulerHeight } = this;
    this.box(INK.panel, 0, 0, width, rulerHeight);
    for (const { at, label } of ticks) {
      const x = Math.floor(this.x(at));
      this.box(INK.quiet, x, 8, 1, 12, 0.5);
      if (x + 6.2 * label.length + 5 < width) this.text(label, INK.quiet, x + 5, 18, Infinity);
    }
    const markers = this.markersInView();
    markers.forEach(({ at, name }, i) => {
      const x = this.pixelOf(at);
      const next = i + 1 < markers.length ? this.pixelOf(markers[i + 1].at) : width;
      if (next === x) return;
      this.box(INK.marker, x, TICK_ROW_HEIGHT, 1, MARKER_ROW_HEIGHT, next - x > 8 || next === width ? 1 : 0.5);
      this.text(name, INK.marker, x + 5, TICK_ROW_HEIGHT + 11, next - x - 8);
    });
    for (const { placed, kind, at } of this.mix.findings) {
      const x = this.x(clamp(at, this.mix.begin, this.mix.end));
      if (placed && x >= gutter && x <= width) this.box(INK[kind], Math.min(x - 3, width - 7), rulerHeight - 5, 7, 4);
    }
  }
}
