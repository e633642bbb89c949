// Turns a call's arguments into a job for the C interface.
import { InputError } from "./errors.js";

/**
 * JSON has no NaN, and would write null, which a scene reads as "not set".
 * @param {unknown} value
 */
function jsonOf(value) {
  return JSON.stringify(value, (key, part) => {
    if (typeof part === "number" && !Number.isFinite(part)) throw new InputError(`"${key}" cannot be ${part}`);
    return part;
  });
}

/**
 * @param {string} name
 * @param {import("./index.js").Sound} sound
 * @returns {[object, Uint8Array]} The sound as the request lists it, and a copy of its memory.
 */
function inMemory(name, sound) {
  if (sound instanceof ArrayBuffer || sound instanceof Uint8Array) {
    const bytes = new Uint8Array(sound instanceof ArrayBuffer ? sound.slice(0) : sound);
    return [{ name, size: bytes.length }, bytes];
  }
  const { samples, rate } = sound ?? {};
  const planes = Array.isArray(samples) ? samples : [samples];
  const [frames, channels] = [planes[0]?.length, planes.length];
  const even = planes.every((plane) => plane instanceof Float32Array && plane.length === frames);
  if (!even || channels < 1 || channels > 2 || rate !== (rate | 0)) {
    throw new InputError(
      `the sound "${name}" must be the bytes of a file, or { samples, rate } with one or two Float32Arrays of one ` +
        "length and a whole number of hertz",
    );
  }
  const interleaved = new Float32Array(frames * channels);
  planes.forEach((plane, channel) => {
    for (let frame = 0; frame < frames; ++frame) interleaved[frame * channels + channel] = plane[frame];
  });
  return [{ name, size: interleaved.byteLength, channels, rate }, new Uint8Array(interleaved.buffer)];
}

/**
 * @param {string} command
 * @param {object | string} scene
 * @param {import("./index.js").Options} options Without the callbacks and the signal.
 * @returns {import("./inner.js").Job}
 */
export function jobFor(command, scene, { sounds = {}, files, ...options }) {
  if (typeof scene !== "string" && Object.prototype.toString.call(scene) !== "[object Object]") {
    throw new InputError("a scene is an object, or the path of a file");
  }
  const given = Object.entries(sounds).map(([name, sound]) => inMemory(name, sound));
  return {
    request: {
      command,
      ...(typeof scene === "string" ? { file: scene } : { json: jsonOf(scene) }),
      options: JSON.parse(jsonOf(options)),
      sounds: given.map(([listed]) => listed),
    },
    sounds: given.map(([, memory]) => memory),
    files,
  };
}
