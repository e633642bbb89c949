// Joins the parts of the review page, and reads the keyboard.
"use strict";

/** The most seconds in view after a jump, so that in a long mix one can see what is there. */
const VIEW_AFTER_JUMP = 60;

class Review {
  /** @param {PageData} data */
  constructor(data) {
    this.mix = new Mix(data);
    this.timeline = new Timeline(this.mix, {
      seek: (seconds) => this.transport.seek(seconds),
      select: (cue) => this.select(cue),
    });
    /** @type {Transport} */
    this.transport = new Transport(this.mix, data, {
      moved: () => this.showTime(),
      loaded: () => showNotices(data, this.transport),
    });
    this.findingIndex = -1;
    this.remembering = 0;

    const { mix, timeline, transport } = this;
    showNotices(data, transport);
    listFindings(mix, (finding) => this.jumpToFinding(mix.findings.indexOf(finding)));
    listIndex(mix, (place) => this.jumpTo(place));
    byId("end", HTMLElement).textContent = `/ ${mix.clock.text(mix.end)}`;
    byId("play", HTMLElement).addEventListener("click", () => transport.toggle());
    byId("zoom-in", HTMLElement).addEventListener("click", () => timeline.zoom(2));
    byId("zoom-out", HTMLElement).addEventListener("click", () => timeline.zoom(0.5));
    byId("zoom-all", HTMLElement).addEventListener("click", () => timeline.zoom(0));
    transport.picture.element.addEventListener("click", () => transport.toggle());
    addEventListener("keydown", (event) => this.press(event));
    // Firefox clicks a focused button when the space bar comes up.
    addEventListener(
      "keyup",
      (event) => event.key === " " && event.target instanceof HTMLButtonElement && event.preventDefault(),
    );
    addEventListener("hashchange", () => this.followAddress());
    this.followAddress();
  }

  /** The address holds the playhead, so that the page comes back to it when it is loaded again. */
  followAddress() {
    const seconds = Number(new URLSearchParams(location.hash.slice(1)).get("t"));
    this.seek(isFinite(seconds) ? seconds : 0);
  }

  showTime() {
    const { time, playing } = this.transport;
    const text = this.mix.clock.text(time);
    const readout = byId("time", HTMLElement);
    if (readout.textContent !== text) readout.textContent = text;
    this.timeline.setTime(time);
    const play = byId("play", HTMLElement);
    if (play.classList.contains("playing") !== playing) {
      play.classList.toggle("playing", playing);
      play.setAttribute("aria-label", playing ? "Pause" : "Play");
    }
    // A screen reader would read out every change, and browsers limit how often the address may change.
    if (playing) return;
    this.timeline.element.setAttribute("aria-valuenow", time.toFixed(3));
    this.timeline.element.setAttribute("aria-valuetext", text);
    clearTimeout(this.remembering);
    this.remembering = setTimeout(() => history.replaceState(null, "", `#t=${Number(time.toFixed(5))}`), 300);
  }

  /** @param {Cue} cue */
  select(cue) {
    this.timeline.select(cue);
    showCue(cue, this.mix.clock);
  }

  /** @param {number} seconds */
  seek(seconds, mostInView = Infinity) {
    this.transport.seek(seconds);
    this.timeline.reveal(this.transport.time, mostInView);
  }

  /** @param {{at: number} | Cue | undefined} place */
  jumpTo(place) {
    if (!place) return;
    if ("lane" in place) this.select(place);
    this.seek(place.at, VIEW_AFTER_JUMP);
    // In a narrow window the lists lie below the plot.
    this.timeline.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} index */
  jumpToFinding(index) {
    const finding = this.mix.findings[index];
    if (!finding) return;
    markFinding((this.findingIndex = index));
    this.jumpTo(finding);
    if (!finding.placed) this.timeline.zoom(0);
  }

  /**
   * The first that lies after the playhead, or the last before it.
   * @template {{at: number}} T
   * @param {T[]} places
   * @param {number} direction
   */
  beside(places, direction) {
    // While it plays, the place that was last jumped to is always just behind.
    const { time, playing } = this.transport;
    return direction > 0
      ? places[firstIndex(places, ({ at }) => at > time)]
      : places[firstIndex(places, ({ at }) => at >= time - (playing ? 0.5 : 0)) - 1];
  }

  /**
   * From the selected cue if the playhead is on its start, so that cues which start together all get a turn.
   * @param {number} direction
   */
  stepCue(direction) {
    const { cues, begin } = this.mix;
    const { selected } = this.timeline;
    const { time } = this.transport;
    if (selected && Math.max(selected.at, begin) === time) return this.jumpTo(cues[cues.indexOf(selected) + direction]);
    return this.jumpTo(direction > 0 && time === begin ? cues[0] : this.beside(cues, direction));
  }

  /** @param {number} direction */
  stepFinding(direction) {
    const count = this.mix.findings.length;
    this.jumpToFinding((Math.max(this.findingIndex, direction > 0 ? -1 : 0) + direction + count) % count);
  }

  toggleFullScreen() {
    const { picture } = this.transport;
    if (document.fullscreenElement) document.exitFullscreen();
    else if (picture.ready) picture.element.requestFullscreen();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { target, key } = event;
    const opensKeys = key === " " && target instanceof HTMLElement && target.tagName === "SUMMARY";
    if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLInputElement || opensKeys) return;
    const { mix, timeline, transport } = this;
    const stride = event.shiftKey ? 10 : 1;
    const direction = event.shiftKey ? -1 : 1;
    /** @type {Record<string, () => unknown>} */
    const actions = {
      " ": () => event.repeat || transport.toggle(),
      arrowleft: () => this.seek(transport.time - stride),
      arrowright: () => this.seek(transport.time + stride),
      ",": () => this.seek(mix.clock.stepped(transport.time, -1)),
      ".": () => this.seek(mix.clock.stepped(transport.time, 1)),
      home: () => this.seek(mix.begin),
      end: () => this.seek(mix.end),
      "+": () => timeline.zoom(2),
      "=": () => timeline.zoom(2),
      "-": () => timeline.zoom(0.5),
      0: () => timeline.zoom(0),
      c: () => this.stepCue(direction),
      m: () => this.jumpTo(this.beside(mix.markers, direction)),
      w: () => this.stepFinding(direction),
      f: () => this.toggleFullScreen(),
      "/": () => byId("search", HTMLElement).focus(),
    };
    const action = actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/* exported review */
const review = new Review(JSON.parse(byId("data", HTMLScriptElement).text));
