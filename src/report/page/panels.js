// The cue's details and the list of warnings.
"use strict";

const KIND_NAMES = { miss: "Missed", warning: "Warning", note: "Note" };

/** @param {() => void} action @param {...(Node | string)} children */
function listButton(action, ...children) {
  const button = make("button", "", ...children);
  button.type = "button";
  button.addEventListener("click", action);
  return make("li", "", button);
}

/** @param {Cue} cue @param {Mix} mix */
function showCue(cue, { clock, compares }) {
  const place = (/** @type {number} */ seconds) => clock.text(seconds) + (clock.fps ? ` (${clockText(seconds)})` : "");
  const tempo = Number(cue.tempo.toFixed(3));
  const { floorDb, removedSeconds, levelerDb, alignment } = cue.more;
  const spoken = cue.speech.reduce((sum, [from, to]) => sum + to - from, 0);
  const rows = [
    ["Source", cue.source],
    ["File", cue.file],
    ["Bus", compares ? "" : cue.lane.name],
    ["Start", place(cue.at)],
    ["End", place(cue.end)],
    ["Length", `${(cue.end - cue.at).toFixed(3)} s`],
    ["Tempo", compares ? "" : `\u00d7${tempo}${tempo === 1 ? "" : tempo > 1 ? ", faster" : ", slower"}`],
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
