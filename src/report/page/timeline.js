// The plot as something to handle: its zoom, its scrolling, the playhead, and the small map of the whole below it.
"use strict";

const SHORTEST_VIEW = 0.25;
const STRIP_GAP = 4;
/** Enough for a name and one line under it. */
const LABEL_HEIGHT = 32;
const LOUDNESS_HEIGHT = 66;
/** A press that moves fewer pixels than this is a click. */
const LEAST_DRAG = 5;

class Timeline {
  /** @param {Mix} mix @param {{seek: (seconds: number) => void, select: (cue: Cue) => void}} listener */
  constructor(mix, listener) {
    this.mix = mix;
    this.listener = listener;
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
    this.time = mix.begin;
    this.stale = false;

    this.element.setAttribute("aria-valuemin", String(mix.begin));
    this.element.setAttribute("aria-valuemax", String(mix.end));
    this.element.addEventListener("scroll", () => this.repaint());
    this.pane.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.pane.addEventListener("mousemove", (event) => this.hover(event));
    onDrag(this.pane, (press) => this.pressPlot(press));
    onDrag(this.mapElement, (press) => this.pressMap(press));
    new ResizeObserver(() => this.layOut()).observe(this.element);
    addEventListener("resize", () => this.layOut());
    this.layOut();
  }

  /** The waveforms share whatever height the cues and the meters leave. */
  layOut() {
    const { mix, painter } = this;
    const height = this.element.clientHeight;
    /** @type {Strip[]} */
    const strips = mix.lanes.map((lane) => ({
      top: 0,
      height: Math.max(lane.rows.length * ROW_HEIGHT, lane.peakDb === null ? LABEL_HEIGHT : 0),
      lane,
    }));
    if (mix.limiter) strips.push({ top: 0, height: LABEL_HEIGHT, meter: "limiter" });
    if (mix.loudness) strips.push({ top: 0, height: LOUDNESS_HEIGHT, meter: "loudness" });
    const sounding = strips.filter(({ lane }) => lane && lane.peakDb !== null);
    const spare = strips.reduce((left, strip) => left - strip.height - STRIP_GAP, height - painter.rulerHeight);
    for (const strip of sounding) strip.height += clamp(Math.floor(spare / sounding.length), 30, 140);
    let top = painter.rulerHeight;
    for (const strip of strips) {
      strip.top = top;
      top += strip.height + STRIP_GAP;
    }
    this.strips = strips;
    byId("lanes", HTMLElement).style.height = `${top}px`;
    this.pane.style.height = `${height}px`;

    const width = this.element.clientWidth;
    painter.resize(width, height, width < 600 ? 76 : 104);
    this.mapPainter.resize(this.mapElement.clientWidth, this.mapElement.clientHeight, 0);
    this.mapPainter.paintMap();
    this.paint();
  }

  /** Once, before the browser next shows the page. */
  repaint() {
    if (this.stale) return;
    this.stale = true;
    requestAnimationFrame(() => this.paint());
  }

  paint() {
    this.stale = false;
    this.painter.paint(this.strips, this.element.scrollTop, this.selected);
    const frame = byId("map-view", HTMLElement);
    frame.hidden = this.view.span >= this.mix.length;
    frame.style.left = `${100 * this.mix.shareAt(this.view.from)}%`;
    frame.style.width = `${(100 * this.view.span) / this.mix.length}%`;
    this.placePlayhead();
  }

  /** @param {number} seconds */
  isInView(seconds) {
    return seconds >= this.view.from - 1e-9 && seconds <= this.view.from + this.view.span + 1e-9;
  }

  /**
   * The view turns a page when the playhead leaves it, but stays where the user has taken it.
   * @param {number} seconds
   */
  setTime(seconds) {
    if (this.isInView(this.time) && !this.isInView(seconds)) this.show(seconds - 0.1 * this.view.span, this.view.span);
    this.time = seconds;
    this.placePlayhead();
  }

  placePlayhead() {
    const playhead = byId("playhead", HTMLElement);
    playhead.hidden = !this.isInView(this.time);
    playhead.style.transform = `translateX(${this.painter.pixelOf(this.time)}px)`;
    byId("map-playhead", HTMLElement).style.transform = `translateX(${this.mapPainter.pixelOf(this.time)}px)`;
  }

  /** @param {number} from @param {number} span */
  show(from, span) {
    const { begin, length } = this.mix;
    this.view.span = Math.min(Math.max(span, SHORTEST_VIEW), length);
    this.view.from = clamp(from, begin, begin + length - this.view.span);
    this.repaint();
  }

  /**
   * What is at `fixed` stays where it is: by default the playhead, or else the middle.
   * @param {number} factor
   */
  zoom(factor, fixed = this.isInView(this.time) ? this.time : this.view.from + this.view.span / 2) {
    const span = Math.min(Math.max(this.view.span / factor, SHORTEST_VIEW), this.mix.length);
    this.show(fixed - ((fixed - this.view.from) * span) / this.view.span, span);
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
    const top = strip.top + cue.row * ROW_HEIGHT;
    const { element, painter } = this;
    element.scrollTop = clamp(element.scrollTop, top + 2 * ROW_HEIGHT - painter.height, top - painter.rulerHeight);
    this.repaint();
  }

  /** @param {MouseEvent} event */
  pointOf(event) {
    const { left, top } = this.pane.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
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

  /** @param {MouseEvent} event */
  hover(event) {
    const point = this.pointOf(event);
    const cue = this.cueAt(point);
    const near = (/** @type {Marker} */ { at }) => Math.abs(this.painter.x(at) - point.x) < 4;
    const named = cue ? [cue] : point.y < this.painter.rulerHeight ? this.painter.markersInView().filter(near) : [];
    this.pane.title = named
      .slice(0, 8)
      .map(({ name }) => name)
      .join("\n");
    this.pane.style.cursor = cue ? "pointer" : "";
  }

  /**
   * A drag scrubs on the ruler, and moves the view anywhere else. A click seeks.
   * @param {PointerEvent} press
   */
  pressPlot(press) {
    const { painter, listener, view } = this;
    const start = this.pointOf(press);
    if (start.y < painter.rulerHeight && start.x >= painter.gutter) {
      const move = (/** @type {PointerEvent} */ event) =>
        listener.seek(painter.timeAt(clamp(this.pointOf(event).x, painter.gutter, painter.width)));
      move(press);
      return { move };
    }
    const grabbed = painter.timeAt(start.x);
    let dragged = false;
    return {
      move: (/** @type {PointerEvent} */ event) => {
        const { x } = this.pointOf(event);
        dragged = dragged || Math.abs(x - start.x) >= LEAST_DRAG;
        if (dragged) this.show(view.from + grabbed - painter.timeAt(x), view.span);
      },
      release: () => {
        if (dragged || start.x < painter.gutter) return;
        const cue = this.cueAt(start);
        if (cue) listener.select(cue);
        listener.seek(grabbed);
      },
    };
  }

  /**
   * With all of the mix in view there is nowhere to move to, so the map seeks.
   * @param {PointerEvent} press
   */
  pressMap(press) {
    const move = (/** @type {PointerEvent} */ event) => {
      const seconds = this.mapPainter.timeAt(event.clientX - this.mapElement.getBoundingClientRect().left);
      if (this.view.span < this.mix.length) this.show(seconds - this.view.span / 2, this.view.span);
      else this.listener.seek(seconds);
    };
    move(press);
    return { move };
  }

  /**
   * A touchpad's pinch arrives as the wheel with Ctrl.
   * @param {WheelEvent} event
   */
  wheel(event) {
    const { painter, view } = this;
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (event.ctrlKey || event.metaKey) {
      const fixed = painter.timeAt(Math.max(this.pointOf(event).x, painter.gutter));
      this.zoom(2 ** (-clamp(event.deltaY * pixels, -40, 40) / 70), fixed);
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.show(painter.timeAt(painter.gutter + (event.deltaX || event.deltaY) * pixels), view.span);
    } else {
      return;
    }
    event.preventDefault();
  }
}
