export class MixdownError extends Error {
  /**
   * @param {string} message
   * @param {import("./index.js").Fault[]} faults
   */
  constructor(message, faults = []) {
    super(message);
    this.name = new.target.name;
    this.faults = faults;
  }
}

export class InputError extends MixdownError {}
export class SceneError extends InputError {}
export class ExpectationError extends MixdownError {}
export class OutputError extends MixdownError {}
