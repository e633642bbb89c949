// In a worker: runs one job through the C interface. Addresses come as signed numbers, hence ">>> 0".

/** @typedef {import("./inner.js").Wasm} Wasm */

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
 * @param {(news: import("./inner.js").News) => void} tell
 * @returns {import("./inner.js").Answer}
 */
export function answerTo(wasm, { request, sounds, stop }, tell) {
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
  /**
   * @param {number} pass
   * @param {number} share
   */
  const hear = (pass, share) => {
    tell({ pass: wasm.UTF8ToString(pass >>> 0), share });
    return stop && Atomics.load(stop, 0) ? 0 : 1;
  };

  // If any of this throws, the worker is closed, so nothing needs to be freed.
  const progress = wasm.addFunction(hear, "iid");
  const handle = wasm._mixdown_job_new();
  const text = copyIn(new TextEncoder().encode(`${JSON.stringify(request)}\0`));
  const addresses = copyIn(new Uint8Array(Uint32Array.from(sounds.map(copyIn)).buffer));
  const answer = JSON.parse(wasm.UTF8ToString(wasm._mixdown_job_run(handle, text, addresses, progress) >>> 0));
  const samples = answer.result?.hasSamples ? planesAt(wasm, wasm._mixdown_job_samples(handle), answer.result) : [];
  wasm._mixdown_job_free(handle);
  wasm.removeFunction(progress);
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
