// Runs the jobs of the API in a browser. The build makes one script of it, which each of its threads also runs.
import load from "browser-runtime";
import { JobFolder } from "./browser-files.js";
import { answerTo, buffersOf } from "./call.js";

/** Only a page that is cross-origin isolated may share memory between threads. */
const threads = crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, 8) : 1;

/** @param {string} base64 */
function loadFrom(base64) {
  const text = atob(base64);
  const wasmBinary = new Uint8Array(text.length);
  for (let index = 0; index < text.length; ++index) wasmBinary[index] = text.charCodeAt(index);
  // A thread cannot start while this one is busy, so they all start now: some to mix, and some to prepare clips.
  return load({ wasmBinary, mainScriptUrlOrBlob: location.href, spareThreads: threads > 1 ? 2 * threads : 0 });
}

/**
 * @param {Promise<import("./inner.js").Wasm>} loading
 * @param {import("./inner.js").Job} job
 */
async function run(loading, job) {
  job.request.options.threads ??= threads;
  const wasm = await loading;
  const folder = new JobFolder(wasm);
  await folder.fill(job.files ?? {});
  const made = answerTo(wasm, job, (news, transfer) => postMessage(news, { transfer }));
  const answer = { ...made, files: folder.written() };
  folder.remove();
  postMessage({ answer }, { transfer: buffersOf(answer) });
}

// The first message is the WebAssembly, and the others are jobs.
if (self.name !== "em-pthread") {
  onmessage = (first) => {
    const loading = loadFrom(first.data);
    onmessage = ({ data }) =>
      run(loading, data).catch((error) => postMessage({ crash: String(error?.message ?? error) }));
  };
}
