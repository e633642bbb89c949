// A canvas that shows a stretch of time, and the shapes and words that every lane is drawn with.
"use strict";

/** @typedef {{from: number, span: number}} View In seconds. */

const INK = {
  panel: "#181c23",
  lane: "#1e232c",
  grid: "#ffffff12",
  text: "#e6e9ef",
  quiet: "#9aa4b4",
  marker: "#d9c8a0",
  dip: "#ff9d3d",
  integrated: "#3fc795",
  required: "#7db4ff",
  loop: "#7db4ff",
  miss: "#ff8078",
  warning: "#f3c04f",
  note: "#9aa4b4",
};
const LINE_HEIGHT = 14;
/** From this width on, the room for the lanes' names holds a word before each figure. */
const WIDE_GUTTER = 104;
const MOST_LETTERS = 200;

/**
 * Keeps `count` letters. Names that are made alike tend to differ at the end, so the middle is what goes.
 * @param {string[]} letters
 * @param {number} count
 */
function abridged(letters, count) {
  if (count >= letters.length) return letters.join("");
  const tail = count < 6 ? 0 : Math.floor(count / 2);
  return [...letters.slice(0, count - tail), "\u2026", ...letters.slice(letters.length - tail)].join("");
}

class Surface {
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

  /** @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
  box(colour, x, y, width, height, opacity = 1) {
    this.pen.fillStyle = colour;
    this.pen.globalAlpha = opacity;
    this.pen.fillRect(x, y, width, height);
    this.pen.globalAlpha = 1;
  }

  /**
   * Leaves the pen with that font.
   * @param {string} words
   */
  widthOf(words, weight = 400) {
    this.pen.font = `${weight} 11px ${this.family}`;
    return this.pen.measureText(words).width;
  }

  /**
   * As much of `words` as fits in `room`.
   * @param {string} words
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  text(words, colour, x, y, room, weight = 400) {
    if (room < 18) return;
    const letters = Array.from(words);
    let count = Math.min(letters.length, MOST_LETTERS);
    for (let width; count > 0 && (width = this.widthOf(abridged(letters, count), weight)) > room;)
      count = Math.min(count - 1, Math.floor((count * room) / width));
    if (count < Math.min(2, letters.length)) return;
    this.pen.fillStyle = colour;
    this.pen.fillText(abridged(letters, count), x, y);
  }

  /**
   * A strip's name in lines that fit beside it, broken between words where that wastes little.
   * @param {string} name
   */
  nameLines(name) {
    const lines = [];
    for (let rest = Array.from(abridged(Array.from(name), MOST_LETTERS)); rest.length > 0;) {
      const tooWide = (/** @type {number} */ last) =>
        this.widthOf(rest.slice(0, last + 1).join(""), 700) > this.gutter - 12;
      const fit = Math.max(firstIndex([...rest.keys()], tooWide), 1);
      let end = fit;
      while (fit < rest.length && end > fit / 3 && !" _-/.".includes(rest[end - 1])) --end;
      if (end <= fit / 3) end = fit;
      lines.push(rest.slice(0, end).join(""));
      rest = rest.slice(end);
    }
    return lines;
  }

  /**
   * A strip's name and the notes under it.
   * @param {Strip} strip
   * @param {string} colour
   * @param {[words: string, colour: string][]} notes
   */
  label({ top, height, name }, colour, ...notes) {
    [...name.map((line) => [line, colour]), ...notes].forEach(([words, ink], i) => {
      if (LINE_HEIGHT * i + 16 <= height)
        this.text(words, ink, 8, top + 13 + LINE_HEIGHT * i, this.gutter - 12, i < name.length ? 700 : 400);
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
}
