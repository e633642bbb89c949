// Draws the limiter's lane and the loudness lane, with what the scene requires of each.
"use strict";

/** The least LU that the loudness lane spans. */
const LOUDNESS_SPAN = 35;
/** In pixels, above the meter, for each limit's words. */
const CAPTION_HEIGHT = 15;

/**
 * Such as "Integrated loudness must be −24 to −22 LUFS".
 * @param {LimitData} limit
 */
function limitText({ title, unit, least, most }) {
  const [low, high] = [least, most].map((level) => String(level).replace("-", "\u2212"));
  const range = least === null ? `at most ${high}` : most === null ? `at least ${low}` : `${low} to ${high}`;
  return `${title} must be ${range} ${unit}`;
}

/**
 * Writes the strip's limits across its top, and gives what is left for the meter.
 * @param {Surface} surface
 * @param {Strip} strip
 */
function paintCaptions(surface, { top, height, limits }) {
  limits.forEach((limit, i) => {
    const colour = limit.missed ? INK.miss : INK.required;
    const room = surface.width - surface.gutter - 12;
    surface.text(limitText(limit), colour, surface.gutter + 6, top + 12 + i * CAPTION_HEIGHT, room);
  });
  const taken = limits.length * CAPTION_HEIGHT;
  return { top: top + taken, height: height - taken };
}

/**
 * A range is a band between dashed lines, and a single bound is one line.
 * @param {Surface} surface
 * @param {LimitData} limit
 * @param {(level: number) => number} yOf
 */
function paintLimit(surface, { least, most, missed }, yOf) {
  const { gutter, width } = surface;
  const colour = missed ? INK.miss : INK.required;
  const edges = [most, least].flatMap((level) => (level === null ? [] : [Math.round(yOf(level))]));
  if (edges.length === 2) surface.box(colour, gutter, edges[0], width, edges[1] - edges[0] + 1, 0.3);
  for (const y of edges) {
    for (let x = gutter; x < width; x += 10) surface.box(colour, x, y, 6, 1);
  }
}

/** @param {Surface} surface @param {Strip} strip */
function paintLimiter(surface, strip) {
  const { limiter } = surface.mix;
  if (!limiter) return;
  const { top, height } = paintCaptions(surface, strip);
  const leastDb = Math.max(6, ...strip.limits.map(({ most }) => most || 0));
  const fullDb = Math.max(surface.dips(limiter.dips, top, height - 2, leastDb), leastDb);
  for (const limit of strip.limits) paintLimit(surface, limit, (level) => top + ((height - 2) * level) / fullDb);
  const prefix = surface.gutter >= WIDE_GUTTER ? "up to " : "";
  surface.label(strip, MIX_COLOUR, [
    `${prefix}${limiter.mostDb.toFixed(1)} dB`,
    limiter.mostDb > 0 ? INK.dip : INK.quiet,
  ]);
}

/** @param {Surface} surface @param {Strip} strip */
function paintLoudness(surface, strip) {
  const { pen, mix, gutter, width } = surface;
  if (!mix.loudness) return;
  const { integrated, floor, step, momentary, shortTerm } = mix.loudness;
  const { top, height } = paintCaptions(surface, strip);
  const limits = strip.limits.filter(({ unit }) => unit === "LUFS");
  const bounds = limits.flatMap(({ least, most }) => [least, most].flatMap((level) => (level === null ? [] : [level])));
  // The scale takes in both the mix and its limits, however far apart they are.
  const loudest = 5 * Math.ceil(Math.max(floor + momentary.highest(0, 1) / 4, ...bounds) / 5 + 0.2);
  const span = Math.max(LOUDNESS_SPAN, loudest - Math.min(integrated, ...bounds) + 5);
  const yOf = (/** @type {number} */ lufs) => top + clamp((loudest - lufs) / span, 0, 1) * (height - 1);

  /**
   * Each reading is of the time up to the end of its step.
   * @param {Levels} readings
   * @param {string} colour
   */
  const trace = (readings, colour) => {
    const steps = mix.length / step;
    const reading = (/** @type {number} */ index) => readings.details[0][clamp(index - 1, 0, readings.length - 1)];
    const levels = surface.columns((from, to) => {
      if ((to - from) * steps > 1)
        return readings.highest((from * steps) / readings.length, (to * steps) / readings.length);
      const before = Math.floor(to * steps);
      return reading(before) + (to * steps - before) * (reading(before + 1) - reading(before));
    });
    pen.beginPath();
    levels.forEach((level, i) => pen.lineTo(gutter + i + 0.5, yOf(floor + level / 4)));
    Object.assign(pen, { strokeStyle: colour, lineWidth: 1, lineJoin: "bevel" });
    pen.stroke();
  };
  for (const limit of limits) paintLimit(surface, limit, yOf);
  trace(momentary, "#687486");
  trace(shortTerm, INK.text);
  surface.box(INK.integrated, gutter, Math.round(yOf(integrated)), width, 1);
  for (let lufs = loudest - 5; lufs > loudest - span + 2; lufs -= 10) {
    surface.box(INK.grid, gutter, Math.round(yOf(lufs)), width, 1);
    surface.box(INK.lane, width - 28, yOf(lufs) - 6, 28, 12, 0.85);
    surface.text(signed(lufs, 0), INK.quiet, width - 26, yOf(lufs) + 4, 26);
  }
  const required = limits.some(({ missed }) => missed) ? INK.miss : INK.required;
  surface.label(
    strip,
    MIX_COLOUR,
    ["integrated", INK.integrated],
    ["short-term", INK.text],
    ["momentary", "#8793a6"],
    [limits.length ? "required" : "", required],
  );
}
