// The workers that wait between jobs.

/** @typedef {import("./inner.js").Engine} Engine */
/** @typedef {import("./inner.js").Answer} Answer */

/** Starting a worker takes longer than a short mix, but an idle one never gives its memory back. */
const IDLE_MS = 2000;

/** Lends out engines, no more than `most` at a time. */
export class Engines {
  /**
   * @param {() => Promise<Engine>} make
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
      engine = await this.take();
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
    engine.keepAlive(false);
    /** @type {any} */
    const timer = setTimeout(() => {
      this.idle.delete(engine);
      engine.close();
    }, IDLE_MS);
    timer.unref?.();
    this.idle.set(engine, timer);
  }
}
