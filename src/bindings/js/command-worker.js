// Runs the program's main() for command.js.
import { workerData } from "node:worker_threads";
import { loadForNode } from "./node-system.js";

const { port, words, columns } = workerData;
const wasm = await loadForNode(
  {
    noteCleanup: (path, wanted) => port.postMessage({ path, wanted }),
    shareLock: (lock) => port.postMessage({ lock }),
  },
  columns,
);
port.postMessage({ status: wasm.callMain(words) });
