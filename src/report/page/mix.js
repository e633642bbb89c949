// The page's data, in seconds, and in forms that any part of can be drawn in a time that depends only on its width.
"use strict";

/**
 * @typedef {object} Cue
 * @property {number} at
 * @property {number} end
 * @property {string} name
 * @property {string} source
 * @property {string} file That of a named sound.
 * @property {string} origin Where the scene has its event.
 * @property {number} tempo
 * @property {number} loudnessGainDb
 * @property {CueDetails} more
 * @property {number} delay
 * @property {number[]} joins
 * @property {number[][]} speech
 * @property {Lane} lane
 * @property {number} row
 *
 * @typedef {{cues: Cue[], reach: number[]}} Row `reach` is the latest end so far.
 * @typedef {{at: number, name: string}} Marker
 * @typedef {Omit<FindingData, "at"> & {at: number, placed: boolean}} Finding
 */

const BUS_COLOURS = ["#5fa3ff", "#3fc795", "#b48bff", "#3ec2dc", "#f27fb4", "#b9c74a"];
const MIX_COLOUR = "#b8c2d3";
const MOST_ROWS = 5;
/** @type {RulerData} */
const PLAIN_RULER = { fps: null, startVideoFrame: 0, dropFrame: false, bpm: null, beatsPerBar: 4 };

/** A curve, kept also at a half, a quarter and so on of its detail. */
class Levels {
  /** @param {string} base64 @param {(a: number, b: number) => number} join */
  constructor(base64, join = Math.max) {
    const text = atob(base64);
    let values = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) values[i] = text.charCodeAt(i);
    this.length = values.length;
    this.details = [values];
    while (values.length > 1) {
      const finer = values;
      values = new Uint8Array((finer.length + 1) >> 1);
      for (let i = 0; i < values.length; ++i)
        values[i] = join(finer[2 * i], finer[Math.min(2 * i + 1, finer.length - 1)]);
      this.details.push(values);
    }
  }

  /**
   * The highest byte between two shares of the length.
   * @param {number} from
   * @param {number} to
   */
  highest(from, to) {
    const halvings = clamp(Math.floor(Math.log2(((to - from) * this.length) / 2)), 0, this.details.length - 1);
    const values = this.details[halvings];
    const last = Math.min((Math.ceil(to * this.length) - 1) >> halvings, values.length - 1);
    let highest = 0;
    for (let i = Math.min(Math.max(from * this.length, 0) >> halvings, last); i <= last; ++i)
      highest = Math.max(highest, values[i]);
    return highest;
  }

  /**
   * The same for `Columns`, as a share of their full scale.
   * @param {number} from
   * @param {number} to
   */
  share(from, to) {
    return this.length ? (this.highest(from, to) / 255) ** 2 : 0;
  }
}

/**
 * Joins two bytes of RMS level by their energy, which is their fourth power.
 * @param {number} a
 * @param {number} b
 */
function meanLevel(a, b) {
  return Math.round(Math.sqrt(Math.sqrt((a * a * a * a + b * b * b * b) / 2)));
}

class Lane {
  /** @param {LaneData} data @param {string} colour */
  constructor(data, colour) {
    this.name = data.name;
    this.bus = data.bus;
    this.colour = colour;
    this.peakDb = data.peakDb;
    this.peaks = new Levels(data.peaks);
    this.rms = new Levels(data.rms, meanLevel);
    this.dips = new Levels(data.dips);
    /** @type {Row[]} */
    this.rows = [];
  }

  /**
   * Cues come in order of start. One that finds no free row overlaps others in the row that is free soonest.
   * @param {Cue} cue
   */
  add(cue) {
    const ends = this.rows.map(({ reach }) => reach[reach.length - 1]);
    cue.row = ends.findIndex((end) => end <= cue.at);
    if (cue.row < 0) {
      cue.row = ends.length < MOST_ROWS ? this.rows.push({ cues: [], reach: [] }) - 1 : ends.indexOf(Math.min(...ends));
    }
    this.rows[cue.row].cues.push(cue);
    this.rows[cue.row].reach.push(Math.max(cue.end, ends[cue.row] || 0));
  }
}

class Mix {
  /** @param {PageData} data */
  constructor(data) {
    const { rate, lanes, limiter, loudness } = data;
    this.begin = data.begin / rate;
    this.end = data.end / rate;
    this.length = Math.max(this.end - this.begin, 1 / rate);
    this.clock = new Clock(data.ruler || PLAIN_RULER, rate);
    this.compares = data.sounds.length > 1;
    this.limits = data.limits;
    this.deepestDipDb = data.deepestDipDb;

    const plain = this.compares ? 2 : lanes.length - 1;
    this.lanes = lanes.map((lane, i) => new Lane(lane, i === plain ? MIX_COLOUR : BUS_COLOURS[i % BUS_COLOURS.length]));
    this.master = this.lanes[lanes.length - 1];
    this.limiter = limiter && { mostDb: limiter.mostDb, dips: new Levels(limiter.dips) };
    this.loudness = loudness && {
      integrated: loudness.integrated,
      floor: loudness.floor,
      step: loudness.step / rate,
      momentary: new Levels(loudness.momentary),
      shortTerm: new Levels(loudness.shortTerm),
    };

    const byBus = new Map(lanes.map((lane, i) => [lane.bus, this.lanes[i]]));
    /** @type {Cue[]} */
    this.cues = data.cues.map(([start, end, bus, event, tempo, loudnessGainDb, more = {}]) => {
      const [id, source, file, origin] = data.events[event];
      const name = id || source.slice(source.lastIndexOf("/") + 1);
      const lane = byBus.get(bus) || this.master;
      const times = {
        at: start / rate,
        end: end / rate,
        delay: (more.delay || 0) / rate,
        joins: (more.joins || []).map((frame) => frame / rate),
        speech: (more.speech || []).map((span) => span.map((frame) => frame / rate)),
      };
      return { ...times, name, source, file, origin, tempo, loudnessGainDb, more, lane, row: 0 };
    });
    for (const cue of this.cues) cue.lane.add(cue);

    /** @type {Marker[]} */
    this.markers = data.markers.map(([name, at]) => ({ name, at: at / rate }));
    /**
     * Those about the mix as a whole come first.
     * @type {Finding[]}
     */
    this.findings = data.findings
      .map((finding) => ({
        ...finding,
        at: finding.at === null ? this.begin : finding.at / rate,
        placed: finding.at !== null,
      }))
      .sort((a, b) => Number(a.placed) - Number(b.placed) || a.at - b.at);
  }

  /**
   * How far through the mix a moment is.
   * @param {number} seconds
   */
  shareAt(seconds) {
    return (seconds - this.begin) / this.length;
  }
}
