// The package's entry in a browser.
import { apiOver } from "./api.js";

/** @returns {import("./inner.js").Engine} */
function makeEngine() {
  const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
  /** @type {(news: import("./inner.js").News) => void} */
  let tell = () => {};
  const close = () => {
    worker.onmessage = null;
    worker.terminate();
  };
  worker.onmessage = ({ data }) => tell(data);
  worker.onerror = ({ message }) => tell({ crash: message ?? "mixdown's worker cannot be loaded" });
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
    rest() {},
    close,
  };
}

export * from "./errors.js";
export const { render, hash, check, plan, measure, updateGolden, checkGolden } = apiOver(makeEngine, 2);
