// Seconds, shown as the scene counts time: in timecode if it has a frame rate. With a tempo, the ruler has bars.
"use strict";

/** @typedef {{at: number, label: string}} Tick */

const ROUND_SECONDS = [
  0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200,
  14400,
];

/** @param {number} least */
function roundSeconds(least) {
  return ROUND_SECONDS.find((step) => step >= least) || 43200;
}

/** @param {number} number */
function twoDigits(number) {
  return String(Math.floor(number)).padStart(2, "0");
}

/**
 * Such as "1:02.500", cut rather than rounded.
 * @param {number} seconds
 */
function clockText(seconds, decimals = 3) {
  const milliseconds = Math.floor(seconds * 1000 + 1e-6);
  const minutes = Math.floor(milliseconds / 60000);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}`;
  const fraction =
    decimals > 0
      ? "." +
        String(milliseconds % 1000)
          .padStart(3, "0")
          .slice(0, decimals)
      : "";
  return `${head}:${twoDigits((milliseconds / 1000) % 60)}${fraction}`;
}

class Clock {
  /** @param {RulerData} ruler @param {number} rate */
  constructor(ruler, rate) {
    this.ruler = ruler;
    this.rate = rate;
    this.fps = ruler.fps || 0;
    this.nominal = Math.max(Math.round(this.fps), 1);
    /** How many numbers drop-frame leaves out at the start of nine minutes in ten. */
    this.dropped = ruler.dropFrame ? Math.floor(this.nominal / 15) : 0;
  }

  /** @param {number} seconds */
  text(seconds) {
    return this.fps ? this.timecode(this.numberOf(this.frameAt(seconds))) : clockText(seconds);
  }

  /**
   * The start of the frame that lies `count` away. Without a frame rate, a frame is 10 ms.
   * @param {number} seconds
   * @param {number} count
   */
  stepped(seconds, count) {
    return this.fps ? (this.frameAt(seconds) + count) / this.fps : seconds + count / 100;
  }

  /**
   * A place is a whole sample, and so may lie just short of the frame that it stands for.
   * @param {number} seconds
   */
  frameAt(seconds) {
    return Math.floor((seconds + 1 / this.rate) * this.fps);
  }

  /**
   * The number that the frame's timecode spells.
   * @param {number} frame
   */
  numberOf(frame) {
    const count = this.ruler.startVideoFrame + frame;
    const minute = 60 * this.nominal - this.dropped;
    const tenMinutes = 10 * minute + this.dropped;
    const laterMinutes = Math.max(Math.floor(((count % tenMinutes) - this.dropped) / minute), 0);
    return count + this.dropped * (9 * Math.floor(count / tenMinutes) + laterMinutes);
  }

  /** @param {number} number */
  timecode(number) {
    const seconds = Math.floor(number / this.nominal);
    const clock = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(twoDigits).join(":");
    return clock + (this.dropped ? ";" : ":") + twoDigits(number % this.nominal);
  }

  /**
   * Round places from `from` to `to`, about `least` seconds apart or more.
   * @param {number} from
   * @param {number} to
   * @param {number} least
   */
  ticks(from, to, least) {
    const beat = this.ruler.bpm ? 60 / this.ruler.bpm : Infinity;
    const { first, step, tick } = this.fps
      ? this.timecodeSteps(from, least)
      : least >= beat / 4
        ? this.barSteps(from, least, beat)
        : this.clockSteps(from, least);
    /** @type {Tick[]} */
    const found = [];
    for (let index = Math.floor(first / step) * step; ; index += step) {
      const next = tick(index);
      if (next.at > to) return found;
      if (next.at >= from && !(found.length && found[found.length - 1].at >= next.at)) found.push(next);
    }
  }

  /** @param {number} from @param {number} least */
  clockSteps(from, least) {
    const step = Math.round(1000 * roundSeconds(least));
    const decimals = step >= 1000 ? 0 : step >= 100 ? 1 : step >= 10 ? 2 : 3;
    const tick = (/** @type {number} */ milliseconds) => ({
      at: milliseconds / 1000,
      label: clockText(milliseconds / 1000, decimals),
    });
    return { first: 1000 * from, step, tick };
  }

  /** @param {number} from @param {number} least @param {number} beat */
  barSteps(from, least, beat) {
    const bar = this.ruler.beatsPerBar;
    let step = 1;
    while (step * beat < least || (step < bar && bar % step !== 0)) step += step < bar ? 1 : step;
    const tick = (/** @type {number} */ beats) => ({
      at: beats * beat,
      label: `${Math.floor(beats / bar)}bar${beats % bar ? ` + ${beats % bar}beat` : ""}`,
    });
    return { first: from / beat, step, tick };
  }

  /** @param {number} from @param {number} least */
  timecodeSteps(from, least) {
    const { nominal, dropped, fps } = this;
    let step = nominal * roundSeconds(Math.max(least, 1));
    for (let frames = nominal; frames >= 1; --frames) {
      if (nominal % frames === 0 && frames >= least * fps) step = frames;
    }
    const tick = (/** @type {number} */ wanted) => {
      const minutes = Math.floor(wanted / (60 * nominal));
      const number = minutes % 10 ? Math.max(wanted, 60 * nominal * minutes + dropped) : wanted;
      const frame = number - dropped * (minutes - Math.floor(minutes / 10)) - this.ruler.startVideoFrame;
      return { at: frame / fps, label: this.timecode(number) };
    };
    return { first: this.numberOf(this.frameAt(from)), step, tick };
  }
}
