// Says what is wrong with the page's files, and lets the reader pick others.
"use strict";

/**
 * A file that holds both the sound and the picture has to be picked only once.
 * @param {File} file
 * @param {Medium} medium
 * @param {Transport} transport
 */
function useFile(file, medium, { sound, picture }) {
  medium.replace(file);
  if (picture.state === "none") return;
  const other = medium === picture ? sound : picture;
  const areOneFile = sound.file.name === picture.file.name;
  // Whatever sound the scene's own picture has is not the mix.
  const isSourcePicture = medium === picture && file.name === picture.file.name;
  if (!other.busy && (areOneFile || (!other.ready && !isSourcePicture))) other.replace(file, medium);
}

/**
 * @param {string} words
 * @param {(file: File) => void} [use] Given if the reader may go and find a file.
 */
function notice(words, use) {
  const element = make("p", "notice", make("span", "", words));
  if (!use) return element;
  const picker = Object.assign(make("input", ""), { type: "file", hidden: true });
  picker.addEventListener("change", () => picker.files && picker.files.length && use(picker.files[0]));
  const button = Object.assign(make("button", "", "Find the file\u2026"), { type: "button" });
  button.addEventListener("click", () => picker.click());
  element.append(button, picker);
  return element;
}

/**
 * Empty if all is well.
 * @param {Medium} medium
 * @param {Transport} transport
 */
function troubleWith(medium, { mix, picture }) {
  const { state, isSound, file, element } = medium;
  const name = `\u201c${medium.name}\u201d`;
  if (state === "none" && isSound)
    return "This page has no sound: the mix was not saved to a file that a browser can play.";
  if (state === "failed")
    return `The ${isSound ? "sound" : "picture"} file ${name} is missing, or this browser cannot play it.`;
  if (state === "silent") return `${name} is silent, or has no sound that this browser can play.`;
  if (state === "downloading") return `This server cannot send part of a file, so all of ${name} is loading first.`;
  if (medium.cannotSeek) return `This server cannot send part of a file, so ${name} plays only from its start.`;
  if (medium.hasOtherLength) {
    const wanted = clockText(file.end - (isSound ? mix.begin : 0), 1);
    const found = clockText(isSound ? element.duration : Math.max(medium.end, 0), 1);
    return `${name} lasts ${found}, and should last ${wanted}. It may be another version.`;
  }
  if (medium.ready && isSound && medium.borrowed && file.name !== picture.file.name)
    return `The sound is that of the picture ${name}.`;
  return "";
}

/** @param {PageData} data @param {Transport} transport */
function showNotices(data, transport) {
  const { sound, picture, media } = transport;
  const notices = [];
  if (data.soundWithheld) {
    const older = sound.ready ? " What plays is an earlier file." : "";
    const name = `\u201c${sound.file.name}\u201d`;
    notices.push(notice(`This mix misses what its scene expects, so ${name} was not written.${older}`));
  }
  for (const medium of media) {
    const isExplained = data.soundWithheld && medium === sound && medium.state === "failed";
    const trouble = isExplained ? "" : troubleWith(medium, transport);
    if (trouble) notices.push(notice(trouble, medium.busy ? undefined : (file) => useFile(file, medium, transport)));
  }
  if (data.cuesLeftOut) notices.push(notice(`Only the first ${data.cues.length.toLocaleString("en")} cues are shown.`));
  byId("notices", HTMLElement).replaceChildren(...notices);
  picture.element.hidden = byId("full-screen", HTMLElement).hidden = !picture.ready && !picture.busy;
}
