// What the buttons and the keys do, and what the buttons show.
"use strict";

/** @param {Review} review */
function connectButtons(review) {
  const { transport, timeline } = review;
  const actions = {
    play: () => transport.toggle(),
    picture: () => transport.picture.element.controls || transport.toggle(),
    "hear-a": () => review.hear(0),
    "hear-b": () => review.hear(1),
    loop: () => review.toggleLoop(),
    "full-screen": () => review.toggleFullScreen(),
    "cue-back": () => review.stepCue(-1),
    "frame-back": () => review.stepFrame(-1),
    "frame-on": () => review.stepFrame(1),
    "cue-on": () => review.stepCue(1),
    "zoom-out": () => timeline.zoom(0.5),
    "zoom-in": () => timeline.zoom(2),
    "zoom-all": () => timeline.zoom(0),
  };
  for (const [id, action] of Object.entries(actions)) byId(id, HTMLElement).addEventListener("click", action);
}

/**
 * By the key's name in lower case.
 * @param {Review} review
 * @param {KeyboardEvent} event
 * @returns {Record<string, () => unknown>}
 */
function keyActions(review, { shiftKey, repeat }) {
  const { mix, timeline, transport, search, fullScreen } = review;
  const stride = shiftKey ? 10 : 1;
  const direction = shiftKey ? -1 : 1;
  const ofComparison = {
    a: () => review.hear(0),
    b: () => review.hear(1),
    x: () => repeat || review.hear(1 - transport.sounds.indexOf(transport.sound)),
    d: () => review.stepCue(direction),
  };
  return {
    " ": () => repeat || transport.toggle(),
    arrowleft: () => review.seek(transport.time - stride),
    arrowright: () => review.seek(transport.time + stride),
    ",": () => review.stepFrame(-1),
    ".": () => review.stepFrame(1),
    home: () => review.seek(mix.begin),
    end: () => review.seek(mix.end),
    "+": () => timeline.zoom(2),
    "=": () => timeline.zoom(2),
    "-": () => timeline.zoom(0.5),
    0: () => timeline.zoom(0),
    c: () => review.stepCue(direction),
    m: () => review.jumpTo(review.beside(mix.markers, direction)),
    w: () => review.stepFinding(direction),
    l: () => repeat || review.toggleLoop(),
    i: () => review.loopFromHere(),
    o: () => review.loopToHere(),
    f: () => repeat || review.toggleFullScreen(),
    "/": () => search.field.focus(),
    escape: () => (fullScreen.isOn ? fullScreen.turn(false) : search.clear()),
    ...(mix.compares ? ofComparison : {}),
  };
}

/** @param {Review} review */
function connectKeys(review) {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const opensKeys = key === " " && target instanceof HTMLElement && target.tagName === "SUMMARY";
    if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLInputElement || opensKeys) return;
    const action = keyActions(review, event)[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
  // Firefox clicks a focused button when the space bar comes up.
  addEventListener(
    "keyup",
    (event) => event.key === " " && event.target instanceof HTMLButtonElement && event.preventDefault(),
  );
}

/**
 * It runs for every frame, so it touches only what has changed.
 * @param {Transport} transport
 */
function showControls({ mix, time, playing, loop, sound, sounds }) {
  const set = (/** @type {string} */ id, /** @type {string} */ name, /** @type {unknown} */ value) => {
    const element = byId(id, HTMLElement);
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  };
  const text = mix.clock.text(time);
  const readout = byId("time", HTMLElement);
  if (readout.textContent !== text) readout.textContent = text;
  set("play", "aria-label", playing ? "Pause" : "Play");
  set("loop", "aria-pressed", Boolean(loop));
  set("hear-a", "aria-pressed", sound === sounds[0]);
  set("hear-b", "aria-pressed", sound === sounds[1]);
  // A screen reader would read out every change.
  if (playing) return;
  set("timeline", "aria-valuenow", time.toFixed(3));
  set("timeline", "aria-valuetext", text);
}
