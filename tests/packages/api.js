// Checks of the JavaScript API that hold in Node and in a browser. Each takes the package, and throws if it fails.

export const TONE = { events: [{ at: 0, tone: "sine", hz: 1000, for: 1, gain: 0.5 }] };
export const ENDLESS = { events: [{ at: 0, tone: "pink", for: 80000 }] };

export function equal(found, wanted) {
  const [left, right] = [found, wanted].map((value) => JSON.stringify(value));
  if (left !== right) throw new Error(`${left} is not ${right}`);
}

export const failureOf = (promise) =>
  promise.then(() => Promise.reject(new Error("it did not fail")), (error) => error);

export const checks = {
  async samplesFollowTheFormula({ render }) {
    const { rate, channels, frames, samples } = await render(TONE);
    equal([rate, channels, frames, samples.map((plane) => plane.length)], [48000, 2, 48000, [48000, 48000]]);
    for (let frame = 1000; frame < 47000; ++frame) {
      equal(Math.abs(samples[1][frame] - 0.5 * Math.sin((2 * Math.PI * frame) / 48)) < 1e-5, true);
    }
    const part = await render(TONE, { start: 0.25, end: "500ms" });
    equal([part.firstFrame, part.samples[0]], [12000, samples[0].slice(12000, 24000)]);
  },

  async theBlocksAreTheMix({ render, blocks, ExpectationError }) {
    const { samples } = await render(TONE);
    const firsts = [];
    for await (const block of blocks(TONE, { frames: 7000, start: 0.25 })) {
      firsts.push(block.firstFrame);
      equal([block.rate, block.samples[1]], [48000, samples[1].slice(block.firstFrame, block.firstFrame + 7000)]);
    }
    equal(firsts, [12000, 19000, 26000, 33000, 40000, 47000]);
    const missing = blocks({ ...TONE, expect: { true_peak_db: -20 } });
    equal((await failureOf(missing.next())) instanceof ExpectationError, true);
  },

  async leavingTheLoopStopsTheBlocks({ blocks }) {
    let frames = 0;
    for await (const block of blocks(ENDLESS)) if ((frames += block.frames) > 1e6) break;
    equal(frames, 16 * 65536);
  },

  async theReportHasTheHash({ render, hash }) {
    equal((await render(TONE, { report: true })).report.sha256, await hash(TONE));
  },

  async samplesInMemoryArePlayedAndLeftToTheirOwner({ render }) {
    const samples = [Float32Array.of(0.5, 0.25), Float32Array.of(-0.125, 0)];
    const scene = { events: [{ at: 0, play: "x" }] };
    equal((await render(scene, { sounds: { x: { samples, rate: 48000 } } })).samples, samples);
  },

  async errorsCarryTheFaults({ render, check, SceneError, InputError, ExpectationError }) {
    const events = [{ at: 0, tone: "sine", hz: 440, for: 1, gian: 1 }, { at: 0, play: "missing.wav" }];
    const bad = { events };
    const error = await failureOf(render(bad));
    equal([error instanceof SceneError, error instanceof InputError, error.name], [true, true, "SceneError"]);
    equal(error.faults.map(({ pointer }) => pointer), ["/events/0/gian", "/events/1/play"]);
    equal(await check(bad), error.faults);
    equal((await failureOf(render({ ...TONE, expect: { true_peak_db: -20 } }))) instanceof ExpectationError, true);
  },

  async aBadOptionIsNamed({ render, InputError }) {
    for (const [scene, options, message] of [
      [TONE, { outptu: "a.wav" }, "did you mean \"output\""],
      [TONE, { seed: 0.5 }, "takes a whole number"],
      [TONE, { sounds: { x: [0.5] } }, "the sound \"x\" must be"],
      [TONE, { sounds: { x: new Uint8Array(9) } }, "cannot read \"x\""],
      [{ events: [{ at: 0, tone: "sine", hz: 440, for: 1, gain: NaN }] }, {}, "\"gain\" cannot be NaN"],
      [undefined, {}, "a scene is an object"],
    ]) {
      const error = await failureOf(render(scene, options));
      equal([error instanceof InputError, error.message.includes(message) || error.message], [true, true]);
    }
  },

  async tooManySamplesAreRefused({ render, hash }) {
    // 2 ** 32 + 2 samples, which 32 bits would count as 2.
    equal((await failureOf(render({ ...TONE, duration: "2147483649smp" }))).message, "out of memory");
    equal((await hash(TONE)).length, 64);
  },

  async theCallersThreadStaysFreeAndCanStopAJob({ hash }) {
    const controller = new AbortController();
    const onProgress = (pass, share) => share > 0 && setTimeout(() => controller.abort("enough"));
    equal(await failureOf(hash(ENDLESS, { signal: controller.signal, onProgress })), "enough");
    equal(await failureOf(hash(TONE, { signal: controller.signal })), "enough");
    const thrower = () => {
      throw new Error("mine");
    };
    equal((await failureOf(hash(ENDLESS, { onProgress: thrower }))).message, "mine");
  },

  async progressReachesTheEnd({ hash }) {
    const shares = [];
    await hash(ENDLESS, { duration: 120, onProgress: (pass, share) => shares.push(share) });
    equal([shares, shares[shares.length - 1]], [[...shares].sort((a, b) => a - b), 1]);
  },

  async manyJobsAtOnceEachGetTheirOwnAnswer({ render }) {
    const lengths = Array.from({ length: 30 }, (_, index) => 100 + index);
    const mixes = await Promise.all(lengths.map((frames) => render(TONE, { duration: `${frames}smp` })));
    equal(mixes.map(({ frames }) => frames), lengths);
  },

  async warningsAreHeard({ render }) {
    const heard = [];
    const loud = { events: [{ ...TONE.events[0], gain: 2 }] };
    await render(loud, { output: "out.wav", onWarning: ({ severity, message }) => heard.push(severity, message) });
    equal([heard[0], heard[1].includes("over full scale")], ["warning", true]);
  },
};
