// Keeps the reader's place, so that the page comes back to it when it is loaded again, or its address is sent on.
"use strict";

/** In milliseconds. Safari allows a hundred changes to the history in 30 seconds. */
const BOOKMARK_EVERY = 350;

/** @param {...number} seconds */
function timesText(...seconds) {
  return seconds.map((time) => Number(time.toFixed(5))).join(",");
}

class Bookmark {
  /** @param {Transport} transport @param {Timeline} timeline */
  constructor(transport, timeline) {
    this.transport = transport;
    this.timeline = timeline;
    this.restore(typeof history.state === "string" ? history.state : location.hash.slice(1));
    this.saved = this.text();
    addEventListener("hashchange", () => this.restore(location.hash.slice(1)));
    setInterval(() => this.save(), BOOKMARK_EVERY);
  }

  /** Such as "t=12.5&loop=10,14". */
  address() {
    const { time, loop, sound, sounds } = this.transport;
    const looped = loop ? `&loop=${timesText(loop.from, loop.to)}` : "";
    return `t=${timesText(time)}${looped}${sound === sounds[0] ? "" : "&hear=b"}`;
  }

  /** The address, and what only this tab needs. A pause changes it, and so brings the address up to date. */
  text() {
    const { view, zoomed } = this.timeline;
    const shown = zoomed ? `&view=${timesText(view.from, view.span)}` : "";
    return this.address() + shown + (this.transport.playing ? "&playing" : "");
  }

  /** During play only the entry's state changes: each new address would be one more visit in the browser's history. */
  save() {
    const text = this.text();
    if (text === this.saved) return;
    this.saved = text;
    history.replaceState(text, "", this.transport.playing ? null : `#${this.address()}`);
  }

  /** @param {string} text */
  restore(text) {
    const { transport, timeline } = this;
    const fields = new URLSearchParams(text);
    const times = (/** @type {string} */ key) => (fields.get(key) || "").split(",").map(parseFloat).filter(isFinite);
    const [[time = 0], loop, view] = ["t", "loop", "view"].map(times);
    transport.hear(transport.sounds[fields.get("hear") === "b" ? transport.sounds.length - 1 : 0]);
    transport.seek(time);
    transport.setLoop(loop.length === 2 ? { from: loop[0], to: loop[1] } : null);
    if (view.length === 2) timeline.show(view[0], view[1]);
    timeline.reveal(transport.time);
  }
}
