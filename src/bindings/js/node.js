// The package's entry in Node.
import { availableParallelism } from "node:os";
import { SHARE_ENV } from "node:worker_threads";
import { apiOver } from "./api.js";
import { InputError } from "./errors.js";
import { startWorker } from "./node-start.js";

/** @returns {Promise<import("./inner.js").Engine>} */
async function makeEngine() {
  const worker = await startWorker(null, { env: SHARE_ENV, execArgv: [] });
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
    keepAlive: (wanted) => (wanted ? worker.ref() : worker.unref()),
    close: () => worker.terminate(),
  };
}

export * from "./errors.js";
export const { render, blocks, hash, check, plan, measure, updateGolden, checkGolden } =
  apiOver(makeEngine, availableParallelism());
