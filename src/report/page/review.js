// Joins the parts of the review page, and moves the playhead and the loop about.
"use strict";

/** The most seconds in view after a jump, so that in a long mix one can see what is there. */
const VIEW_AFTER_JUMP = 60;

class Review {
  /** @param {PageData} data */
  constructor(data) {
    this.mix = new Mix(data);
    this.timeline = new Timeline(this.mix);
    /** @type {Transport} */
    this.transport = new Transport(this.mix, data, {
      moved: () => {
        showControls(this.transport);
        this.timeline.follow(this.transport);
      },
      loaded: () => showNotices(data, this.transport),
    });
    const { mix, timeline, transport } = this;
    this.pointer = new PointerInput(timeline, {
      seek: (seconds) => transport.seek(seconds),
      select: (cue) => this.select(cue),
      loop: (span) => this.loopOver(span),
    });
    this.search = new Search(mix, (place) => this.jumpTo(place));
    this.fullScreen = new FullScreen();
    this.findingIndex = -1;

    showNotices(data, transport);
    listFindings(mix, (finding) => this.jumpToFinding(mix.findings.indexOf(finding)));
    byId("end", HTMLElement).textContent = `/ ${mix.clock.text(mix.end)}`;
    connectButtons(this);
    connectKeys(this);
    this.bookmark = new Bookmark(transport, timeline);
    /**
     * The last loop that was not a cue's. It is kept while the loop is off.
     * @type {Span | null}
     */
    this.selection = transport.loop;
  }

  /**
   * A loop over a cue moves on to the next that is picked.
   * @param {Cue} cue
   */
  select(cue) {
    const loopsCue = this.transport.loop && !this.selection;
    if (!this.transport.loop) this.selection = null;
    this.timeline.select(cue);
    showCue(cue, this.mix);
    if (loopsCue) this.transport.setLoop({ from: cue.at, to: cue.end });
  }

  /** @param {Span} span */
  loopOver(span) {
    this.transport.setLoop(span);
    this.selection = this.transport.loop;
  }

  /** Over the selection or the picked cue if the playhead is in it, and else over what is in view. */
  toggleLoop() {
    const { transport, selection } = this;
    const { selected, view } = this.timeline;
    const cue = selected && { from: selected.at, to: selected.end };
    if (transport.loop) {
      transport.setLoop(null);
    } else if (selection && holds(selection, transport.time)) {
      this.loopOver(selection);
    } else if (cue && holds(cue, transport.time)) {
      this.selection = null;
      transport.setLoop(cue);
    } else {
      this.loopOver({ from: view.from, to: view.from + view.span });
    }
  }

  loopFromHere() {
    const { time, loop } = this.transport;
    const last = loop || this.selection;
    this.loopOver({ from: time, to: last && last.to > time ? last.to : this.mix.end });
  }

  loopToHere() {
    const { time, loop } = this.transport;
    const last = loop || this.selection;
    this.loopOver({ from: last && last.from < time ? last.from : this.mix.begin, to: time });
  }

  /** @param {number} side 0 for A, and 1 for B. */
  hear(side) {
    this.transport.hear(this.transport.sounds[side]);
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
    // In a small window the lists lie below the picture, the controls and the lanes.
    byId("deck", HTMLElement).scrollIntoView({ block: "start" });
  }

  /** @param {number} index */
  jumpToFinding(index) {
    const finding = this.mix.findings[index];
    if (!finding) return;
    markFinding((this.findingIndex = index));
    this.jumpTo(finding);
    this.timeline.mark(finding.strip);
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
  stepFrame(direction) {
    if (this.transport.playing) this.transport.pause();
    this.seek(this.mix.clock.stepped(this.transport.time, direction));
  }

  /** @param {number} direction */
  stepFinding(direction) {
    const count = this.mix.findings.length;
    this.jumpToFinding((Math.max(this.findingIndex, direction > 0 ? -1 : 0) + direction + count) % count);
  }

  toggleFullScreen() {
    this.fullScreen.turn(!this.fullScreen.isOn && this.transport.picture.ready);
  }
}

/* exported review */
const review = new Review(JSON.parse(byId("data", HTMLScriptElement).text));
