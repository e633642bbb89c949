// In a worker: runs one job through the C interface. Addresses come as signed numbers, hence ">>> 0".

/** @typedef {import("./inner.js").Wasm} Wasm */

/** How many blocks may wait for their reader before the render does. */
const MOST_UNREAD = 4;

/**
 * @param {Wasm} wasm
 * @param {number} address
 * @param {{ frames: number, channels: number }} shape
 */
function planesAt(wasm, address, { frames, channels }) {
  const interleaved = new Float32Array(wasm.wasmMemory.buffer, address >>> 0, frames * channels);
  return Array.from({ length: channels }, (_, channel) => {
    const plane = new Float32Array(frames);
    for (let frame = 0; frame < frames; ++frame) plane[frame] = interleaved[frame * channels + channel];
    return plane;
  });
}

/**
 * @param {Wasm} wasm
 * @param {import("./inner.js").Job} job
 * @param {(news: import("./inner.js").News, transfer?: ArrayBufferLike[]) => void} tell
 * @returns {import("./inner.js").Answer}
 */
export function answerTo(wasm, { request, sounds, stop, unread }, tell) {
  /** @type {number[]} */
  const copies = [];
  /** @param {Uint8Array} bytes */
  const copyIn = (bytes) => {
    const address = wasm._malloc(bytes.length) >>> 0;
    if (address === 0) throw new Error("out of memory");
    new Uint8Array(wasm.wasmMemory.buffer, address, bytes.length).set(bytes);
    copies.push(address);
    return address;
  };
  const goesOn = () => (stop && Atomics.load(stop, 0) ? 0 : 1);
  /**
   * @param {number} pass
   * @param {number} share
   */
  const hear = (pass, share) => {
    tell({ pass: wasm.UTF8ToString(pass >>> 0), share });
    return goesOn();
  };
  /** @type {(address: number, frames: number, channels: number, rate: number, firstFrame: number) => number} */
  const handOver = (address, frames, channels, rate, firstFrame) => {
    const planes = planesAt(wasm, address, { frames, channels });
    if (unread) Atomics.add(unread, 0, 1);
    tell({ block: { rate, channels, firstFrame, frames, samples: planes } }, planes.map(({ buffer }) => buffer));
    while (unread && Atomics.wait(unread, 0, MOST_UNREAD, 50) !== "not-equal" && goesOn()) continue;
    return goesOn();
  };

  // If any of this throws, the worker is closed, so nothing needs to be freed.
  const [progress, block] = [wasm.addFunction(hear, "iid"), wasm.addFunction(handOver, "iiiiid")];
  const handle = wasm._mixdown_job_new();
  const text = copyIn(new TextEncoder().encode(`${JSON.stringify(request)}\0`));
  const addresses = copyIn(new Uint8Array(Uint32Array.from(sounds.map(copyIn)).buffer));
  const answer = JSON.parse(wasm.UTF8ToString(wasm._mixdown_job_run(handle, text, addresses, progress, block) >>> 0));
  const samples = answer.result?.hasSamples ? planesAt(wasm, wasm._mixdown_job_samples(handle), answer.result) : [];
  wasm._mixdown_job_free(handle);
  for (const added of [progress, block]) wasm.removeFunction(added);
  for (const address of copies) wasm._free(address);
  return { ...answer, samples, files: {} };
}

/**
 * The memory of an answer, which a worker can hand over without a copy.
 * @param {import("./inner.js").Answer} answer
 */
export function buffersOf({ samples, files }) {
  return [...samples, ...Object.values(files)].map((array) => array.buffer);
}
