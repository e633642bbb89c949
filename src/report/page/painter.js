// Draws the part of the mix that is in view.
"use strict";

/**
 * @typedef {object} Strip A lane or a meter, and its place.
 * @property {number} top
 * @property {number} height
 * @property {string[]} name In lines.
 * @property {LimitData[]} limits
 * @property {Lane} [lane]
 * @property {MeterName} [meter]
 *
 * @typedef {object} Emphasis
 * @property {Cue | null} selected
 * @property {Lane | MeterName | null} marked That of the warning that was last jumped to.
 * @property {Lane | null} unheard The other side of a comparison.
 * @property {Span | null} loop
 */

const ROW_HEIGHT = matchMedia("(pointer: coarse)").matches ? 26 : 18;
const MARKER_ROW_HEIGHT = 18;
const TICK_ROW_HEIGHT = 24;

class Painter extends Surface {
  /** @param {HTMLCanvasElement} canvas @param {Mix} mix */
  constructor(canvas, mix) {
    super(canvas, mix);
    this.rulerHeight = TICK_ROW_HEIGHT + (mix.markers.length ? MARKER_ROW_HEIGHT : 4);
  }

  /** @param {Strip[]} strips @param {number} scrolled @param {Emphasis} emphasis */
  paint(strips, scrolled, { selected, marked, unheard, loop }) {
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
      if (strip.meter === "limiter") paintLimiter(this, strip);
      if (strip.meter === "loudness") paintLoudness(this, strip);
      if (strip.lane === unheard) this.box(INK.panel, gutter, strip.top, width, strip.height, 0.6);
      if ((strip.lane || strip.meter) === marked) this.box(INK.text, 0, strip.top, 3, strip.height);
    }
    this.ruler(ticks);
    if (loop) this.loop(loop);
  }

  /**
   * A tint between two edges, each with a grip in the ruler.
   * @param {Span} span
   */
  loop({ from, to }) {
    const { gutter, width, height } = this;
    const [left, right] = [from, to].map((end) => Math.round(this.x(end)));
    const [begin, end] = [left, right].map((x) => clamp(x, gutter, width));
    this.box(INK.loop, begin, 0, end - begin, height, 0.1);
    this.box(INK.loop, begin, 0, end - begin, 4);
    if (left === begin) this.grip(left, left);
    if (right === end) this.grip(right - 1, right - 5);
  }

  /** @param {number} edge @param {number} left */
  grip(edge, left) {
    this.box(INK.loop, edge, 0, 1, this.height);
    this.box(INK.loop, left, 0, 5, TICK_ROW_HEIGHT);
  }

  /** The whole mix in small, with its warnings. */
  paintMap() {
    this.box(INK.panel, 0, 0, this.width, this.height);
    this.waveform(this.mix.master, this.height / 2, this.height / 2 - 2, 0.45);
    for (const { placed, kind, at } of this.mix.findings) {
      if (placed) this.box(INK[kind], clamp(this.x(at) - 1, 0, this.width - 3), 0, 3, 7);
    }
  }

  /** @param {Strip} strip @param {Lane} lane @param {Cue | null} selected */
  lane(strip, lane, selected) {
    lane.rows.forEach((row, i) => this.cues(row, strip.top + i * ROW_HEIGHT + 1, lane.colour));
    if (selected && selected.lane === lane) this.outline(selected, strip.top + selected.row * ROW_HEIGHT + 1);
    if (lane.peakDb === null) return this.label(strip, lane.colour, ["silent", INK.quiet]);

    const top = strip.top + lane.rows.length * ROW_HEIGHT + 1;
    const half = (strip.top + strip.height - top) / 2;
    this.waveform(lane, top + half, half - 1);
    const ducks = this.dips(lane.dips, top, (2 * half) / 3, 12);
    const prefix = this.gutter >= WIDE_GUTTER ? "peak " : "";
    return this.label(
      strip,
      lane.colour,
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
      this.text(cue.name, INK.text, left + 6, y + ROW_HEIGHT / 2 + 3, next - left - 8);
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
