// Loads the WebAssembly over Node's files, and mends where Emscripten's view of them differs from POSIX.
import { fstatSync } from "node:fs";
import { tmpdir } from "node:os";
import process from "node:process";
import { isatty } from "node:tty";
import load from "./node-engine.js";

/**
 * Emscripten takes every standard stream for a terminal, and would seek in a FIFO.
 * @param {any} FS
 * @param {number} columns
 */
function tellPipesFromFiles(FS, columns) {
  const terminal = { ops: { ioctl_tiocgwinsz: () => [24, columns] } };
  for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty = isatty(descriptor) && terminal;
  const { open } = FS;
  FS.open = (/** @type {unknown[]} */ ...given) => {
    const stream = open(...given);
    stream.seekable = fstatSync(stream.nfd).isFile();
    return stream;
  };
}

/**
 * @param {{ noteCleanup(path: string, wanted: boolean): void, shareLock(lock: Int32Array): void }} system
 *     What src/platform/wasm/host.js calls.
 * @param {number} columns Of the terminal, which only the main thread knows.
 */
export async function loadForNode(system, columns = 80) {
  if (process.platform === "win32") {
    throw new Error("in Node, mixdown cannot use the paths of Windows: run mixdown.exe, or use WSL");
  }
  /** @param {import("./inner.js").Wasm} module */
  const setEnvironment = ({ ENV }) => {
    for (const name of ["NO_COLOR", "TERM"]) ENV[name] = process.env[name];
    ENV.TMPDIR = tmpdir();
  };
  const wasm = await load({ system, preRun: [setEnvironment] });
  tellPipesFromFiles(wasm.FS, columns);
  return wasm;
}
