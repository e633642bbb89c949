// The plot's layout, its zoom, its scrolling, the playhead, and the small map of the whole below it.
"use strict";

const SHORTEST_VIEW = 0.25;
const STRIP_GAP = 4;
const LEAST_WAVEFORM_HEIGHT = 30;
const MOST_WAVEFORM_HEIGHT = 200;
const LIMITER_HEIGHT = 32;
const LOUDNESS_HEIGHT = 66;
/** With limits to tell apart. */
const TALL_LOUDNESS_HEIGHT = 90;

class Timeline {
  /** @param {Mix} mix */
  constructor(mix) {
    this.mix = mix;
    this.element = byId("timeline", HTMLElement);
    this.pane = byId("pane", HTMLElement);
    this.mapElement = byId("map", HTMLElement);
    this.painter = new Painter(byId("plot", HTMLCanvasElement), mix);
    this.mapPainter = new Painter(byId("map-plot", HTMLCanvasElement), mix);
    this.view = this.painter.view;
    /** @type {Strip[]} */
    this.strips = [];
    /** @type {Cue | null} */
    this.selected = null;
    /** @type {Emphasis["marked"]} */
    this.marked = null;
    /** @type {Lane | null} */
    this.unheard = null;
    /** @type {Span | null} */
    this.loop = null;
    /**
     * A selection that is still being dragged.
     * @type {Span | null}
     */
    this.draft = null;
    this.time = mix.begin;
    this.stale = false;

    this.element.setAttribute("aria-valuemin", String(mix.begin));
    this.element.setAttribute("aria-valuemax", String(mix.end));
    this.element.addEventListener("scroll", () => this.repaint());
    new ResizeObserver(() => this.layOut()).observe(this.element);
    addEventListener("resize", () => this.layOut());
    this.layOut();
  }

  get zoomed() {
    return this.view.span < this.mix.length;
  }

  /** The full screen hides the lanes. */
  get visible() {
    return this.element.clientWidth > 0;
  }

  /** Each at its least height, without its waveform. */
  makeStrips() {
    const { mix, painter } = this;
    /** @type {Strip[]} */
    const strips = mix.lanes.map((lane) => {
      const name = painter.nameLines(lane.name);
      const label = (name.length + 1) * LINE_HEIGHT + 4 - (lane.peakDb === null ? 0 : LEAST_WAVEFORM_HEIGHT);
      return { top: 0, height: Math.max(lane.rows.length * ROW_HEIGHT, label), name, limits: [], lane };
    });
    /** @param {MeterName} meter @param {string} name @param {number} plain @param {number} limited */
    const addMeter = (meter, name, plain, limited) => {
      const limits = mix.limits.filter((limit) => limit.meter === meter);
      const height = limits.length ? limited + limits.length * CAPTION_HEIGHT : plain;
      strips.push({ top: 0, height, name: [name], limits, meter });
    };
    if (mix.limiter) addMeter("limiter", "limiter", LIMITER_HEIGHT, LIMITER_HEIGHT);
    if (mix.loudness) addMeter("loudness", "LUFS", LOUDNESS_HEIGHT, TALL_LOUDNESS_HEIGHT);
    return strips;
  }

  layOut() {
    this.mapPainter.resize(this.mapElement.clientWidth, this.mapElement.clientHeight, 0);
    this.mapPainter.paintMap();
    if (this.visible) this.layOutLanes();
    this.paint();
  }

  /** The room for the names grows with the longest. The waveforms share whatever height the rest leaves. */
  layOutLanes() {
    const { mix, painter } = this;
    const { clientWidth: width, clientHeight: height } = this.element;
    const longest = Math.ceil(Math.max(...mix.lanes.map(({ name }) => painter.widthOf(name, 700))));
    painter.resize(width, height, width < 600 ? clamp(longest + 13, 78, 96) : clamp(longest + 13, WIDE_GUTTER, 180));

    const strips = this.makeStrips();
    const sounding = strips.filter(({ lane }) => lane && lane.peakDb !== null);
    const spare = strips.reduce((left, strip) => left - strip.height - STRIP_GAP, height - painter.rulerHeight);
    const waveform = clamp(Math.floor(spare / sounding.length), LEAST_WAVEFORM_HEIGHT, MOST_WAVEFORM_HEIGHT);
    for (const strip of sounding) strip.height += waveform;
    let top = painter.rulerHeight;
    for (const strip of strips) {
      strip.top = top;
      top += strip.height + STRIP_GAP;
    }
    this.strips = strips;
    byId("lanes", HTMLElement).style.height = `${top}px`;
    this.pane.style.height = `${height}px`;
  }

  /** Once, before the browser next shows the page. */
  repaint() {
    if (this.stale) return;
    this.stale = true;
    requestAnimationFrame(() => this.paint());
  }

  paint() {
    this.stale = false;
    const { selected, marked, unheard, draft, loop } = this;
    this.painter.paint(this.strips, this.element.scrollTop, { selected, marked, unheard, loop: draft || loop });
    const { from, span } = this.view;
    this.placeOnMap("map-view", this.zoomed && this.visible ? { from, to: from + span } : null);
    this.placeOnMap("map-loop", loop);
    this.placePlayhead();
  }

  /** @param {string} id @param {Span | null} span */
  placeOnMap(id, span) {
    const element = byId(id, HTMLElement);
    element.hidden = !span;
    if (!span) return;
    element.style.left = `${100 * this.mix.shareAt(span.from)}%`;
    element.style.width = `${(100 * (span.to - span.from)) / this.mix.length}%`;
  }

  /** @param {number} seconds */
  isInView(seconds) {
    return seconds >= this.view.from - 1e-9 && seconds <= this.view.from + this.view.span + 1e-9;
  }

  /**
   * The view turns a page when the playhead leaves it, but stays where the user has taken it.
   * @param {Transport} transport
   */
  follow({ time, loop, sound, sounds }) {
    if (this.isInView(this.time) && !this.isInView(time)) this.show(time - 0.1 * this.view.span, this.view.span);
    const unheard = this.mix.compares ? this.mix.lanes[1 - sounds.indexOf(sound)] : null;
    if (loop !== this.loop || unheard !== this.unheard) this.repaint();
    Object.assign(this, { time, loop, unheard });
    this.placePlayhead();
  }

  /** @param {Span | null} span */
  showDraft(span) {
    this.draft = span;
    this.repaint();
  }

  placePlayhead() {
    const playhead = byId("playhead", HTMLElement);
    playhead.hidden = !this.isInView(this.time);
    playhead.style.transform = `translateX(${this.painter.pixelOf(this.time)}px)`;
    byId("map-playhead", HTMLElement).style.transform = `translateX(${this.mapPainter.pixelOf(this.time)}px)`;
  }

  /** @param {number} span */
  possibleSpan(span) {
    return Math.min(Math.max(span, SHORTEST_VIEW), this.mix.length);
  }

  /** @param {number} from @param {number} span */
  show(from, span) {
    const { begin, length } = this.mix;
    this.view.span = this.possibleSpan(span);
    this.view.from = clamp(from, begin, begin + length - this.view.span);
    this.repaint();
  }

  /**
   * Puts a moment at the pixel `x`.
   * @param {number} seconds
   * @param {number} x
   * @param {number} span
   */
  showAt(seconds, x, span) {
    const { gutter, width } = this.painter;
    this.show(seconds - (this.possibleSpan(span) * (x - gutter)) / (width - gutter), span);
  }

  /**
   * What is at `fixed` stays where it is: by default the playhead, or else the middle.
   * @param {number} factor
   */
  zoom(factor, fixed = this.isInView(this.time) ? this.time : this.view.from + this.view.span / 2) {
    this.showAt(fixed, this.painter.x(fixed), this.view.span / factor);
  }

  /**
   * Brings a moment into a view of no more than `most` seconds.
   * @param {number} seconds
   */
  reveal(seconds, most = Infinity) {
    const span = Math.min(this.view.span, most);
    if (span < this.view.span || !this.isInView(seconds)) this.show(seconds - span / 3, span);
  }

  /** @param {Cue} cue */
  select(cue) {
    this.selected = cue;
    const strip = this.strips[this.mix.lanes.indexOf(cue.lane)];
    this.scrollTo(strip.top + cue.row * ROW_HEIGHT, 2 * ROW_HEIGHT);
  }

  /**
   * Marks a finding's strip and brings it into view. The master stands in for a meter that the mix lacks.
   * @param {Finding["strip"]} which
   */
  mark(which) {
    const named = this.strips.find(({ lane, meter }) => (lane ? lane.bus : meter) === which);
    const strip = named || (typeof which === "string" ? this.strips[this.mix.lanes.length - 1] : null);
    this.marked = strip ? strip.lane || strip.meter || null : null;
    if (strip) this.scrollTo(strip.top, strip.height + STRIP_GAP);
    this.repaint();
  }

  /**
   * As little as shows that part of the lanes, or else its top.
   * @param {number} top
   * @param {number} height
   */
  scrollTo(top, height) {
    const { element, painter } = this;
    element.scrollTop = Math.min(Math.max(element.scrollTop, top + height - painter.height), top - painter.rulerHeight);
    this.repaint();
  }

  /**
   * A short cue can be picked by its name too, which may be longer than its bar.
   * @param {{x: number, y: number}} point
   */
  cueAt({ x, y }) {
    const { painter } = this;
    const down = y + this.element.scrollTop;
    const strip = this.strips.find(({ top, height }) => down >= top && down < top + height);
    const row = strip && strip.lane && strip.lane.rows[Math.floor((down - strip.top) / ROW_HEIGHT)];
    if (!row || x < painter.gutter || y < painter.rulerHeight) return null;
    const [earliest, latest] = [painter.timeAt(x - 2), painter.timeAt(x + 2)];
    const last = firstIndex(row.cues, ({ at }) => at > latest) - 1;
    for (let i = last; i >= 0 && row.reach[i] >= earliest; --i) {
      if (row.cues[i].end >= earliest) return row.cues[i];
    }
    const before = row.cues[last];
    return before && x - painter.x(before.at) < 6 * before.name.length + 8 ? before : null;
  }
}
