// Runs the command, or the jobs of the API, in Node. The build makes one script of it, which its threads run too.
import { parentPort, workerData } from "node:worker_threads";
import { answerTo, buffersOf } from "./call.js";
import { loadForNode } from "./node-system.js";

/** @param {import("./inner.js").CommandCall} command */
async function runCommand({ port, words, columns }) {
  const wasm = await loadForNode(
    workerData,
    {
      noteCleanup: (path, wanted) => port.postMessage({ path, wanted }),
      shareLock: (lock) => port.postMessage({ lock }),
    },
    columns,
  );
  port.postMessage({ status: wasm.callMain(words) });
}

async function runJobs() {
  const wasm = await loadForNode(workerData, { noteCleanup() {}, shareLock() {} });
  parentPort.on("message", (job) => {
    const answer = answerTo(wasm, job, (news, transfer) => parentPort.postMessage(news, transfer));
    parentPort.postMessage({ answer }, buffersOf(answer));
  });
}

if (workerData !== "em-pthread") await (workerData.command ? runCommand(workerData.command) : runJobs());
