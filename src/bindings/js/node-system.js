// Loads the WebAssembly over Node's files, and mends where Emscripten's view of them differs from POSIX.
import { Buffer } from "node:buffer";
import { fstatSync, lstatSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import process from "node:process";
import { isatty } from "node:tty";
import { Worker } from "node:worker_threads";
import load from "node-runtime";

/** EINVAL, as Emscripten numbers it. */
const NOT_A_LINK = 28;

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
 * The program holds "C:\a" as "/C:/a"; see src/base/paths.cpp.
 * @param {any} FS
 */
function takeWindowsPaths(FS) {
  const { stat, fstat } = FS;
  // A file's id has more bits there than a number holds, and neighbours would seem to be one file.
  FS.stat = (/** @type {string} */ path, /** @type {boolean} */ ofLink) =>
    Object.assign(stat(path, ofLink), { ino: (ofLink ? lstatSync : statSync)(path, { bigint: true }).ino });
  FS.fstat = (/** @type {number} */ descriptor) =>
    Object.assign(fstat(descriptor), { ino: fstatSync(FS.getStream(descriptor).nfd, { bigint: true }).ino });

  /** @param {unknown} given */
  const withDrive = (given) => (typeof given === "string" ? given.replace(/^\/([a-z]:)\/?/i, "$1/") : given);
  for (const name of ["lookupPath", "mkdir", "open", "readdir", "readlink", "rename", "rmdir", "stat", "unlink"]) {
    const plain = FS[name];
    FS[name] = (/** @type {unknown[]} */ ...given) => plain(...given.map(withDrive));
  }
  /** @param {string} path */
  const held = (path) => path.replaceAll("\\", "/").replace(/^[a-z]:/i, "/$&");
  const { cwd, readlink } = FS;
  FS.cwd = () => held(cwd());
  FS.readlink = (/** @type {string} */ path) => {
    if (!FS.isLink(FS.stat(path, true).mode)) throw new FS.ErrnoError(NOT_A_LINK);
    return held(readlink(path));
  };
}

/**
 * Emscripten would look for its threads' script in a file.
 * @param {string} address
 */
function startThreadsFrom(address) {
  class Thread extends Worker {
    constructor(/** @type {URL} */ _file, /** @type {object} */ options) {
      super(new URL(address), options);
    }
  }
  Object.assign(globalThis, { Worker: Thread });
}

/**
 * @param {{ address: string, wasm: string }} engine This script, and the WebAssembly in base 64.
 * @param {{ noteCleanup(path: string, wanted: boolean): void, shareLock(lock: Int32Array): void }} system
 *     What src/platform/wasm/host.js calls.
 * @param {number} columns Of the terminal, which only the main thread knows.
 */
export async function loadForNode(engine, system, columns = 80) {
  const onWindows = process.platform === "win32";
  /** @param {import("./inner.js").Wasm} module */
  const setEnvironment = ({ ENV }) => {
    for (const name of ["NO_COLOR", "TERM"]) ENV[name] = process.env[name];
    ENV.TMPDIR = tmpdir();
    if (onWindows) ENV.MIXDOWN_WINDOWS_PATHS = "1";
  };
  const wasm = await load({ system, preRun: [setEnvironment], wasmBinary: Buffer.from(engine.wasm, "base64") });
  startThreadsFrom(engine.address);
  tellPipesFromFiles(wasm.FS, columns);
  if (onWindows) takeWindowsPaths(wasm.FS);
  return wasm;
}
