// The package's entry in Node.
import { availableParallelism } from "node:os";
import { SHARE_ENV, Worker } from "node:worker_threads";
import { apiOver } from "./api.js";
import { InputError } from "./errors.js";

/** @returns {import("./inner.js").Engine} */
function makeEngine() {
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { env: SHARE_ENV, execArgv: [] });
  const stop = new Int32Array(new SharedArrayBuffer(4));
  /** @type {(news: import("./inner.js").News) => void} */
  let tell = () => {};
  worker.on("message", (news) => tell(news));
  worker.on("error", (error) => tell({ crash: String(error?.message ?? error) }));
  return {
    start(job, hear) {
      if (job.files) throw new InputError("the option \"files\" is for browsers: in Node, a scene reads real files");
      tell = hear;
      Atomics.store(stop, 0, 0);
      worker.ref();
      worker.postMessage({ ...job, stop }, job.sounds.map((sound) => sound.buffer));
    },
    // The job ends by itself, so that it can remove its temporary files.
    stop: () => Atomics.store(stop, 0, 1),
    rest: () => worker.unref(),
    close: () => worker.terminate(),
  };
}

export * from "./errors.js";
export const { render, hash, check, plan, measure, updateGolden, checkGolden } =
  apiOver(makeEngine, availableParallelism());
