// The parts of the page that are words: notices about files, the cue's details, the warnings and the index.
"use strict";

const MOST_LISTED = 100;
const KIND_NAMES = { miss: "Missed", warning: "Warning", note: "Note" };

/** @param {string} colour */
function swatch(colour, shape = "") {
  const element = make("span", `swatch ${shape}`);
  element.style.background = colour;
  return element;
}

/** @param {() => void} action @param {...(Node | string)} children */
function listButton(action, ...children) {
  const button = make("button", "", ...children);
  button.type = "button";
  button.addEventListener("click", action);
  return make("li", "", button);
}

/**
 * @param {string} words
 * @param {Medium} [medium] One that the reader may go and find.
 */
function notice(words, medium) {
  const element = make("p", "notice", make("span", "", words));
  if (!medium) return element;
  const picker = Object.assign(make("input", ""), { type: "file", hidden: true });
  picker.addEventListener("change", () => picker.files && picker.files.length && medium.replace(picker.files[0]));
  const button = Object.assign(make("button", "", "Find the file\u2026"), { type: "button" });
  button.addEventListener("click", () => picker.click());
  element.append(button, picker);
  return element;
}

/** @param {PageData} data @param {Transport} transport */
function showNotices(data, { sound, picture, mix }) {
  const missing = (/** @type {string} */ kind, /** @type {Medium} */ medium) =>
    notice(`The ${kind} file \u201c${medium.name}\u201d is missing, or this browser cannot play it.`, medium);
  const notices = [];
  if (data.soundWithheld) {
    const older = sound.ready ? " What plays is an earlier file of that name." : "";
    notices.push(
      notice(`This mix misses what its scene expects, so \u201c${sound.name}\u201d was not written.${older}`),
    );
  } else if (sound.state === "none") {
    notices.push(notice("This page has no sound: the mix was not saved to a file that a browser can play.", sound));
  } else if (sound.state === "failed") {
    notices.push(missing("sound", sound));
  } else if (
    sound.ready &&
    isFinite(sound.element.duration) &&
    Math.abs(sound.element.duration - sound.offset - mix.end) > 0.5
  ) {
    const lengths = `lasts ${clockText(sound.element.duration, 1)}, and this mix ${clockText(mix.length, 1)}`;
    notices.push(notice(`\u201c${sound.name}\u201d ${lengths}. It may be another version.`, sound));
  }
  if (picture.state === "failed") notices.push(missing("picture", picture));
  if (data.cuesLeftOut) notices.push(notice(`Only the first ${data.cues.length.toLocaleString("en")} cues are shown.`));
  byId("notices", HTMLElement).replaceChildren(...notices);
  picture.element.hidden = picture.state === "none" || picture.state === "failed";
}

/** @param {Cue} cue @param {Clock} clock */
function showCue(cue, clock) {
  const place = (/** @type {number} */ seconds) => clock.text(seconds) + (clock.fps ? ` (${clockText(seconds)})` : "");
  const tempo = Number(cue.tempo.toFixed(3));
  const { floorDb, removedSeconds, levelerDb, alignment } = cue.more;
  const spoken = cue.speech.reduce((sum, [from, to]) => sum + to - from, 0);
  const rows = [
    ["Source", cue.source],
    ["Bus", cue.lane.name],
    ["Start", place(cue.at)],
    ["End", place(cue.end)],
    ["Length", `${(cue.end - cue.at).toFixed(3)} s`],
    ["Tempo", `\u00d7${tempo}${tempo === 1 ? "" : tempo > 1 ? ", faster" : ", slower"}`],
    ["Levelled", cue.loudnessGainDb ? `${signed(cue.loudnessGainDb)} dB` : ""],
    ["Held back", cue.delay ? `${cue.delay.toFixed(3)} s` : ""],
    ["Joins", cue.joins.length ? String(cue.joins.length) : ""],
    ["Removed", removedSeconds ? `${removedSeconds.toFixed(2)} s of the file` : ""],
    ["Speech", spoken ? `${spoken.toFixed(1)} s, underlined` : ""],
    ["Noise floor", floorDb === undefined ? "" : `${signed(floorDb)} dB`],
    ["Leveler", levelerDb ? `${signed(levelerDb[0])} to ${signed(levelerDb[1])} dB` : ""],
    ["Offset", alignment ? `${signed(alignment.offset, 4)} s` : ""],
    ["Drift", alignment ? `${signed(alignment.driftPpm)} ppm` : ""],
    ["Confidence", alignment ? `${Math.round(100 * alignment.confidence)}%` : ""],
    ["Written in", cue.origin],
  ];
  const title = make("h3", "", cue.name);
  title.style.color = cue.lane.colour;
  const terms = rows
    .filter(([, value]) => value)
    .flatMap(([term, value]) => [make("dt", "", term), make("dd", "", value)]);
  byId("cue", HTMLElement).replaceChildren(title, make("dl", "", ...terms));
}

/** @param {Mix} mix @param {(finding: Finding) => void} jump */
function listFindings({ findings, clock }, jump) {
  const list = byId("findings", HTMLElement);
  byId("finding-count", HTMLElement).textContent = findings.length ? String(findings.length) : "";
  if (!findings.length) list.append(make("li", "hint", "None."));
  for (const finding of findings) {
    const kind = make("span", "kind", KIND_NAMES[finding.kind]);
    kind.style.color = INK[finding.kind];
    const place = make("span", "place", finding.placed ? clock.text(finding.at) : "whole mix");
    const origin = finding.origin && make("span", "origin", finding.origin);
    list.append(listButton(() => jump(finding), kind, place, make("span", "message", finding.message), origin));
  }
}

/** @param {number} index */
function markFinding(index) {
  byId("findings", HTMLElement)
    .querySelectorAll("button")
    .forEach((button, i) => {
      if (i !== index) return button.removeAttribute("aria-current");
      button.setAttribute("aria-current", "true");
      const list = byId("findings", HTMLElement);
      const [own, shown] = [button.getBoundingClientRect(), list.getBoundingClientRect()];
      // scrollIntoView() would also take a narrow window away from the plot.
      list.scrollTop += Math.min(Math.max(own.bottom - shown.bottom, 0), own.top - shown.top);
      return undefined;
    });
}

/**
 * Lists the markers and cues that have every word of the search.
 * @param {Mix} mix
 * @param {(place: Marker | Cue) => void} jump
 */
function listIndex({ markers, cues, clock }, jump) {
  const search = byId("search", HTMLInputElement);
  const list = byId("index", HTMLElement);
  /** @type {(Marker | Cue)[]} */
  const places = [...markers, ...cues];
  const entries = places
    .sort((a, b) => a.at - b.at)
    .map((place) => ({
      place,
      text: ("lane" in place
        ? `${place.name} ${place.source} ${place.lane.name}`
        : `${place.name} marker`
      ).toLowerCase(),
    }));
  const update = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = entries.filter(({ text }) => words.every((word) => text.includes(word)));
    byId("index-count", HTMLElement).textContent = found.length.toLocaleString("en");
    list.replaceChildren(
      ...found
        .slice(0, MOST_LISTED)
        .map(({ place }) =>
          listButton(
            () => jump(place),
            "lane" in place ? swatch(place.lane.colour) : swatch(INK.marker, "marker"),
            make("span", "name", place.name),
            make("span", "place", clock.text(place.at)),
          ),
        ),
    );
    const more = found.length - MOST_LISTED;
    if (more > 0) list.append(make("li", "hint", `${more.toLocaleString("en")} more. Type to narrow the list.`));
    if (!found.length) list.append(make("li", "hint", entries.length ? "Nothing has that name." : "None."));
    return found;
  };
  search.addEventListener("input", update);
  search.addEventListener("keydown", ({ key }) => {
    const [first] = key === "Enter" ? update() : [];
    if (first) jump(first.place);
    if (first || key === "Escape") byId("timeline", HTMLElement).focus();
  });
  update();
}
