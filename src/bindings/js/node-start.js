// Starts a worker that has the engine.
import { Worker } from "node:worker_threads";

/**
 * @param {import("./inner.js").CommandCall | null} command Without one, the worker waits for jobs.
 * @param {object} options Of the Worker.
 */
export async function startWorker(command, options) {
  const { script, wasm } = await import("./node-engine.js");
  const address = `data:text/javascript,${encodeURIComponent(script)}`;
  return new Worker(new URL(address), { ...options, workerData: { address, wasm, command } });
}
