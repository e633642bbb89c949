// What the mouse and the fingers do on the lanes and on the small map.
"use strict";

/**
 * @typedef {object} PointerListener
 * @property {(seconds: number) => void} seek
 * @property {(cue: Cue) => void} select
 * @property {(span: Span) => void} loop
 */

/**
 * In pixels. A press that moves less than this is a click, and one this near to an end of the loop takes hold of it.
 * @param {MouseEvent} event
 */
function slackOf(event) {
  return event instanceof PointerEvent && event.pointerType === "touch" ? 14 : 5;
}

class PointerInput {
  /** @param {Timeline} timeline @param {PointerListener} listener */
  constructor(timeline, listener) {
    this.timeline = timeline;
    this.painter = timeline.painter;
    this.listener = listener;
    const { pane, mapElement } = timeline;
    pane.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    pane.addEventListener("mousemove", (event) => this.hover(event));
    onGesture(
      pane,
      (press) => this.pressPlot(press),
      (first, second) => this.pinch(first, second),
    );
    onGesture(mapElement, (press) => this.pressMap(press));
  }

  /** @param {MouseEvent} event */
  pointOf(event) {
    const { left, top } = this.timeline.pane.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /**
   * The nearest moment in view.
   * @param {MouseEvent} event
   */
  timeOf(event) {
    const { painter } = this;
    return painter.timeAt(clamp(this.pointOf(event).x, painter.gutter, painter.width));
  }

  /**
   * If the pointer is on one end of the loop, the other.
   * @param {MouseEvent} event
   */
  farEndOfLoop(event) {
    const { loop } = this.timeline;
    if (!loop) return null;
    const [toStart, toEnd] = [loop.from, loop.to].map((end) => Math.abs(this.painter.x(end) - this.pointOf(event).x));
    if (Math.min(toStart, toEnd) > slackOf(event)) return null;
    return toStart < toEnd ? loop.to : loop.from;
  }

  /** @param {MouseEvent} event */
  hover(event) {
    const { painter, timeline } = this;
    const point = this.pointOf(event);
    const cue = timeline.cueAt(point);
    const near = (/** @type {Marker} */ { at }) => Math.abs(painter.x(at) - point.x) < 4;
    const named = cue ? [cue] : point.y < painter.rulerHeight ? painter.markersInView().filter(near) : [];
    timeline.pane.title = named
      .slice(0, 8)
      .map(({ name }) => name)
      .join("\n");
    timeline.pane.style.cursor = this.farEndOfLoop(event) !== null ? "ew-resize" : cue ? "pointer" : "";
  }

  /**
   * A click seeks, and picks the cue that is there.
   * @param {PointerEvent} press
   * @returns {Drag}
   */
  pressPlot(press) {
    const start = this.pointOf(press);
    const pressed = this.timeOf(press);
    const drag = this.dragFrom(press);
    let dragged = false;
    return {
      move: (event) => {
        dragged = dragged || Math.abs(this.pointOf(event).x - start.x) >= slackOf(press);
        if (dragged) drag.move(event);
      },
      finish: (released) => {
        if (drag.finish) drag.finish(released);
        if (dragged || !released || start.x < this.painter.gutter) return;
        const cue = this.timeline.cueAt(start);
        if (cue) this.listener.select(cue);
        this.listener.seek(pressed);
      },
    };
  }

  /**
   * A drag selects with Shift or from an end of the loop, scrubs on the ruler, and moves the view anywhere else.
   * @param {PointerEvent} press
   * @returns {Drag}
   */
  dragFrom(press) {
    const { painter, timeline } = this;
    const anchor = press.shiftKey ? this.timeOf(press) : this.farEndOfLoop(press);
    if (anchor !== null) return this.selection(anchor);
    const { x, y } = this.pointOf(press);
    if (y < painter.rulerHeight) return { move: (event) => this.listener.seek(this.timeOf(event)) };
    const grabbed = painter.timeAt(x);
    return { move: (event) => timeline.showAt(grabbed, this.pointOf(event).x, timeline.view.span) };
  }

  /** @param {number} anchor @returns {Drag} */
  selection(anchor) {
    const { timeline } = this;
    return {
      move: (event) => {
        const time = this.timeOf(event);
        timeline.showDraft({ from: Math.min(anchor, time), to: Math.max(anchor, time) });
      },
      finish: (released) => {
        if (released && timeline.draft) this.listener.loop(timeline.draft);
        timeline.showDraft(null);
      },
    };
  }

  /**
   * The moment between the fingers stays between them.
   * @param {PointerEvent} first
   * @param {PointerEvent} second
   * @returns {Pinch}
   */
  pinch(first, second) {
    const measure = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) => ({
      middle: (this.pointOf(a).x + this.pointOf(b).x) / 2,
      apart: Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1),
    });
    const start = measure(first, second);
    const held = this.painter.timeAt(start.middle);
    const { span } = this.timeline.view;
    return (a, b) => {
      const { middle, apart } = measure(a, b);
      this.timeline.showAt(held, middle, (span * start.apart) / apart);
    };
  }

  /**
   * The map moves the view. With all of the mix in view, or with the lanes hidden by the full screen, it seeks.
   * @param {PointerEvent} press
   */
  pressMap(press) {
    const { timeline } = this;
    const move = (/** @type {PointerEvent} */ event) => {
      const seconds = timeline.mapPainter.timeAt(event.clientX - timeline.mapElement.getBoundingClientRect().left);
      const { span } = timeline.view;
      if (timeline.zoomed && timeline.visible) timeline.show(seconds - span / 2, span);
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
    const { painter, timeline } = this;
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (event.ctrlKey || event.metaKey) {
      timeline.zoom(2 ** (-clamp(event.deltaY * pixels, -40, 40) / 70), this.timeOf(event));
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      timeline.show(painter.timeAt(painter.gutter + (event.deltaX || event.deltaY) * pixels), timeline.view.span);
    } else {
      return;
    }
    event.preventDefault();
  }
}
