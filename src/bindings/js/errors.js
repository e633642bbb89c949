// Each spells its name out, since a minifier renames classes.

export class MixdownError extends Error {
  name = "MixdownError";

  /**
   * @param {string} message
   * @param {import("./index.js").Fault[]} faults
   */
  constructor(message, faults = []) {
    super(message);
    this.faults = faults;
  }
}

export class InputError extends MixdownError {
  name = "InputError";
}

export class SceneError extends InputError {
  name = "SceneError";
}

export class ExpectationError extends MixdownError {
  name = "ExpectationError";
}

export class OutputError extends MixdownError {
  name = "OutputError";
}
