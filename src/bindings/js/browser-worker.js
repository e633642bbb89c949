// Runs the jobs of the API in a browser.
import load from "./browser-engine.js";
import { JobFolder } from "./browser-files.js";
import { answerTo, buffersOf } from "./call.js";

/** Only a page that is cross-origin isolated may share memory between threads. */
const threads = crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, 8) : 1;

// A thread cannot start while this one is busy, so they all start now: some to mix, and some to prepare clips.
const loading = load({ spareThreads: threads > 1 ? 2 * threads : 0 });

/** @param {import("./inner.js").Job} job */
async function run(job) {
  job.request.options.threads ??= threads;
  const wasm = await loading;
  const folder = new JobFolder(wasm);
  await folder.fill(job.files ?? {});
  const answer = { ...answerTo(wasm, job, (news) => postMessage(news)), files: folder.written() };
  folder.remove();
  postMessage({ answer }, { transfer: buffersOf(answer) });
}

onmessage = ({ data }) => run(data).catch((error) => postMessage({ crash: String(error?.message ?? error) }));
