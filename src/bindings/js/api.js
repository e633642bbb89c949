// The functions of index.d.ts, over workers of either kind. No mixing is done on the caller's thread.
import { ExpectationError, InputError, OutputError, SceneError } from "./errors.js";
import { jobFor } from "./request.js";

/** @typedef {import("./inner.js").Engine} Engine */
/** @typedef {import("./inner.js").Answer} Answer */

const ERRORS = {
  input: InputError,
  scene: SceneError,
  expectation: ExpectationError,
  output: OutputError,
  cancelled: OutputError,
};

/** Starting a worker takes longer than a short mix, but an idle one never gives its memory back. */
const IDLE_MS = 2000;

/** Lends out engines, no more than `most` at a time. */
class Engines {
  /**
   * @param {() => Engine} make
   * @param {number} most
   */
  constructor(make, most) {
    this.make = make;
    this.free = most;
    /** @type {(() => void)[]} */
    this.waiting = [];
    /** @type {Map<Engine, any>} Each with the timer that will close it. */
    this.idle = new Map();
  }

  /** @param {(engine: Engine) => Promise<Answer>} work An engine whose work fails is not used again. */
  async lend(work) {
    if (this.free-- <= 0) await new Promise((go) => this.waiting.push(() => go(null)));
    /** @type {Engine | undefined} */
    let engine;
    try {
      engine = this.take();
      const answer = await work(engine);
      this.keep(engine);
      return answer;
    } catch (error) {
      engine?.close();
      throw error;
    } finally {
      ++this.free;
      this.waiting.shift()?.();
    }
  }

  take() {
    for (const [engine, timer] of this.idle) {
      clearTimeout(timer);
      this.idle.delete(engine);
      return engine;
    }
    return this.make();
  }

  /** @param {Engine} engine */
  keep(engine) {
    engine.rest();
    /** @type {any} */
    const timer = setTimeout(() => {
      this.idle.delete(engine);
      engine.close();
    }, IDLE_MS);
    timer.unref?.();
    this.idle.set(engine, timer);
  }
}

/**
 * @param {Engine} engine
 * @param {import("./inner.js").Job} job
 * @param {import("./index.js").Options} options
 * @returns {Promise<Answer>}
 */
function runOn(engine, job, { signal, onProgress }) {
  return new Promise((resolve, reject) => {
    /** @type {{ reason: unknown } | undefined} */
    let stopped;
    /** @param {unknown} reason */
    const stop = (reason) => {
      stopped = stopped ?? { reason };
      engine.stop();
    };
    const abort = () => stop(signal?.reason);
    engine.start(job, (news) => {
      if ("pass" in news) {
        try {
          if (!stopped) onProgress?.(news.pass, news.share);
        } catch (error) {
          stop(error);
        }
        return;
      }
      signal?.removeEventListener("abort", abort);
      // A job that has ended well has written its files, however late it was told to stop.
      if ("answer" in news && !(stopped && news.answer.error)) resolve(news.answer);
      else reject(stopped ? stopped.reason : new OutputError("crash" in news ? news.crash : ""));
    });
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
  });
}

/**
 * @param {() => Engine} makeEngine
 * @param {number} cores
 * @returns {Pick<typeof import("./index.js"),
 *   "render" | "hash" | "check" | "plan" | "measure" | "updateGolden" | "checkGolden">}
 */
export function apiOver(makeEngine, cores) {
  const engines = new Engines(makeEngine, cores);

  /**
   * @param {string} command
   * @param {object | string} scene
   * @param {import("./index.js").Options} options
   */
  async function run(command, scene, { signal, onProgress, onWarning, ...options } = {}) {
    if (signal?.aborted) throw signal.reason;
    const job = jobFor(command, scene, options);
    const answer = await engines.lend((engine) => runOn(engine, job, { signal, onProgress }));
    for (const fault of answer.warnings) {
      if (onWarning) onWarning(fault);
      else console.warn(`mixdown: warning: ${fault.text}`);
    }
    if (answer.error) throw new ERRORS[answer.error.kind](answer.error.message, answer.error.faults);
    return answer;
  }

  return {
    async render(scene, options) {
      const { result, samples, files } = await run("render", scene, options);
      const { rate, channels, firstFrame, frames, report } = result;
      return { rate, channels, firstFrame, frames, samples, report: JSON.parse(report), files };
    },
    async updateGolden(scene, options) {
      const { result, files } = await run("updateGolden", scene, options);
      return { change: result, files };
    },
    async plan(scene, options) {
      const { result, files } = await run("plan", scene, options);
      return { ...JSON.parse(result), files };
    },
    async measure(file, options) {
      const { result, files } = await run("measure", file, options);
      return { ...JSON.parse(result), files };
    },
    hash: async (scene, options) => (await run("hash", scene, options)).result,
    check: async (scene, options) => (await run("check", scene, options)).result,
    checkGolden: async (scene, options) => (await run("checkGolden", scene, options)).result,
  };
}
