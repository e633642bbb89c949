// Getting a file into a form that the browser can play, and finding out what is in it.
"use strict";

/** Only a file within these bounds is decoded to see if it is silent, since all of it has to be in memory. */
const LONGEST_DECODED = 300;
const LARGEST_DECODED = 2 ** 27;
/** Dither stays under this. */
const SILENCE = 1e-4;
/** In milliseconds. */
const FIRST_FRAME_WITHIN = 2000;

/**
 * By URL, since the sound and the picture may be one file.
 * @type {Map<string, Promise<{copy: Promise<string>} | null>>}
 */
const downloads = new Map();

/**
 * A browser cannot seek in a file whose server ignores Range, but it can in a copy. So this asks for two bytes, and
 * if the whole file comes, keeps it. It gives null where the URL itself will do.
 * @param {string} url
 */
function downloadOf(url) {
  if (!location.protocol.startsWith("http")) return Promise.resolve(null);
  const download =
    downloads.get(url) ||
    fetch(url, { headers: { Range: "bytes=0-1" }, cache: "no-store" }).then(
      (answer) => (answer.status === 200 ? { copy: answer.blob().then(URL.createObjectURL, () => url) } : null),
      () => null,
    );
  downloads.set(url, download);
  return download;
}

/**
 * Gives whether the element can play it.
 * @param {HTMLMediaElement} element
 * @param {string} url
 * @returns {Promise<boolean>}
 */
function load(element, url) {
  return new Promise((resolve) => {
    element.onerror = () => resolve(false);
    element.onloadedmetadata = () => resolve(true);
    element.src = url;
  });
}

/**
 * The time that the browser gives to the first frame of what is about to be loaded, or null if it does not tell.
 * @param {HTMLVideoElement} element
 * @returns {Promise<number | null>}
 */
function firstFrameTime(element) {
  return new Promise((resolve) => {
    if (element.requestVideoFrameCallback) element.requestVideoFrameCallback((_, frame) => resolve(frame.mediaTime));
    const giveUp = () => setTimeout(() => resolve(null), FIRST_FRAME_WITHIN);
    element.addEventListener("loadedmetadata", giveUp, { once: true });
  });
}

/**
 * Each browser has its own way to tell. Chromium's comes to know once a little has been played.
 * @param {HTMLMediaElement} element
 */
function lacksSoundTrack({ mozHasAudio, audioTracks, webkitAudioDecodedByteCount, played }) {
  if (audioTracks) return audioTracks.length === 0;
  const hasPlayed = played.length > 0 && played.end(0) - played.start(0) > 0.2;
  return mozHasAudio === false || (hasPlayed && webkitAudioDecodedByteCount === 0);
}

/**
 * Whether the reader's file has no sound track, or only silence in it.
 * @param {File} file
 * @param {HTMLVideoElement} probe One that has loaded it, and that will not be played.
 */
async function isSilent(file, probe) {
  if (lacksSoundTrack(probe)) return true;
  const unsure = probe.mozHasAudio === undefined && !probe.audioTracks;
  if (unsure && probe.captureStream && probe.captureStream().getAudioTracks().length === 0) return true;
  if (probe.duration > LONGEST_DECODED || file.size > LARGEST_DECODED) return false;
  try {
    const sound = await new OfflineAudioContext(1, 1, 8000).decodeAudioData(await file.arrayBuffer());
    const channels = Array.from({ length: sound.numberOfChannels }, (_, channel) => sound.getChannelData(channel));
    return channels.every((samples) => samples.every((sample) => Math.abs(sample) < SILENCE));
  } catch {
    return false; // Browsers play more formats than they decode for a script.
  }
}
