// The functions of index.d.ts, over workers of either kind. No mixing is done on the caller's thread.
import { Engines } from "./engines.js";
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

/** The frames of a block, unless the caller says otherwise. */
const BLOCK_FRAMES = 65536;

/**
 * @param {Engine} engine
 * @param {import("./inner.js").Job} job
 * @param {import("./index.js").Options} options
 * @param {(block: import("./index.js").Block) => void} [onBlock]
 * @returns {Promise<Answer>}
 */
function runOn(engine, job, { signal, onProgress }, onBlock) {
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
      if ("block" in news) {
        onBlock?.(news.block);
        return;
      }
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
 * Passes on the warnings, and throws the error if there is one.
 * @param {Answer} answer
 * @param {import("./index.js").Options["onWarning"]} onWarning
 */
function accepted(answer, onWarning) {
  for (const fault of answer.warnings) {
    if (onWarning) onWarning(fault);
    else console.warn(`mixdown: warning: ${fault.text}`);
  }
  if (answer.error) throw new ERRORS[answer.error.kind](answer.error.message, answer.error.faults);
  return answer;
}

/**
 * It has an engine of its own: its caller may leave it waiting, and other jobs must not wait behind it.
 * @param {() => Promise<Engine>} makeEngine
 * @param {object | string} scene
 * @param {import("./index.js").BlockOptions} options
 */
async function* blocksOf(makeEngine, scene, { signal, onProgress, onWarning, frames = BLOCK_FRAMES, ...options } = {}) {
  signal?.throwIfAborted();
  const job = jobFor("blocks", scene, options);
  job.request.frames = frames;
  if (typeof SharedArrayBuffer === "function") job.unread = new Int32Array(new SharedArrayBuffer(4));

  /** @type {import("./index.js").Block[]} */
  const arrived = [];
  let [ended, wake] = [false, () => {}];
  const engine = await makeEngine();
  const answer = runOn(engine, job, { signal, onProgress }, (block) => {
    arrived.push(block);
    wake();
  });
  const settled = Promise.allSettled([answer]).then(() => {
    ended = true;
    wake();
  });
  try {
    for (let block; (block = arrived.shift()) || !ended; ) {
      // An iterator that is dropped halfway must not keep the program from ending.
      engine.keepAlive(!block);
      if (!block) {
        await new Promise((go) => (wake = () => go(null)));
        continue;
      }
      signal?.throwIfAborted();
      if (job.unread) {
        Atomics.sub(job.unread, 0, 1);
        Atomics.notify(job.unread, 0);
      }
      yield block;
    }
    accepted(await answer, onWarning);
  } finally {
    engine.keepAlive(true);
    engine.stop();
    await settled;
    engine.close();
  }
}

/**
 * @param {() => Promise<Engine>} makeEngine
 * @param {number} cores
 * @returns {Pick<typeof import("./index.js"),
 *   "render" | "blocks" | "hash" | "check" | "plan" | "measure" | "updateGolden" | "checkGolden">}
 */
export function apiOver(makeEngine, cores) {
  const engines = new Engines(makeEngine, cores);

  /**
   * @param {string} command
   * @param {object | string} scene
   * @param {import("./index.js").Options} options
   */
  async function run(command, scene, { signal, onProgress, onWarning, ...options } = {}) {
    signal?.throwIfAborted();
    const job = jobFor(command, scene, options);
    return accepted(await engines.lend((engine) => runOn(engine, job, { signal, onProgress })), onWarning);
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
    blocks: (scene, options) => blocksOf(makeEngine, scene, options),
    hash: async (scene, options) => (await run("hash", scene, options)).result,
    check: async (scene, options) => (await run("check", scene, options)).result,
    checkGolden: async (scene, options) => (await run("checkGolden", scene, options)).result,
  };
}
