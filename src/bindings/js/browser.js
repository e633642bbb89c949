// The package's entry in a browser.
import { apiOver } from "./api.js";

/** @type {string | undefined} */
let address;

/** @returns {Promise<import("./inner.js").Engine>} */
async function makeEngine() {
  const { script, wasm } = await import("./browser-engine.js");
  address ??= URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(address, { type: "module" });
  worker.postMessage(wasm);
  /** @type {(news: import("./inner.js").News) => void} */
  let tell = () => {};
  const close = () => {
    worker.onmessage = null;
    worker.terminate();
  };
  worker.onmessage = ({ data }) => tell(data);
  worker.onerror = ({ message }) => tell({ crash: message ?? "mixdown cannot start a worker from a blob" });
  return {
    start(job, hear) {
      tell = hear;
      worker.postMessage(job, job.sounds.map((sound) => sound.buffer));
    },
    // Its files are all in its memory, so nothing is left behind.
    stop() {
      close();
      tell({ crash: "stopped" });
    },
    keepAlive() {},
    close,
  };
}

export * from "./errors.js";
export const { render, blocks, hash, check, plan, measure, updateGolden, checkGolden } = apiOver(makeEngine, 2);
