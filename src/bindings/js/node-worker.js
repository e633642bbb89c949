// Runs the jobs of the API in Node.
import { parentPort } from "node:worker_threads";
import { answerTo, buffersOf } from "./call.js";
import { loadForNode } from "./node-system.js";

const wasm = await loadForNode({ noteCleanup() {}, shareLock() {} });
parentPort.on("message", (job) => {
  const answer = answerTo(wasm, job, (news) => parentPort.postMessage(news));
  parentPort.postMessage({ answer }, buffersOf(answer));
});
