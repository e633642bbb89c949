// The functions of host.h, as a library for Emscripten's linker. Those that are proxied run on the thread that made the
// module, where Module.system is. A browser has no Module.system, and no programs to run.
/* global addToLibrary, Module, FS, ENVIRONMENT_IS_NODE, HEAPU8, UTF8ToString, stringToUTF8, lengthBytesUTF8, require,
   wasmMemory, systemDescriptor */

addToLibrary({
  $systemDescriptor__deps: ["$FS"],
  $systemDescriptor__proxy: "sync",
  $systemDescriptor: (descriptor) => FS.getStream(descriptor).nfd,

  // It is not proxied, so that other threads can go on with their files meanwhile.
  mixdown_host_run__deps: ["$systemDescriptor"],
  mixdown_host_run: (text, size, input, output, errors) => {
    const [lacksProgram, cannotRun, isBrowser] = [-1000, -1001, -1002];
    if (!ENVIRONMENT_IS_NODE) return isBrowser;
    const bytes = HEAPU8.slice(text >>> 0, (text >>> 0) + size - 1);
    const [program, ...words] = new TextDecoder().decode(bytes).split("\0");
    const stdio = [input, output, errors].map((descriptor) => systemDescriptor(descriptor));
    const ended = require("node:child_process").spawnSync(program, words, { stdio, windowsHide: true });
    if (ended.error) return ["ENOENT", "EACCES"].includes(ended.error.code) ? lacksProgram : cannotRun;
    return ended.signal ? -require("node:os").constants.signals[ended.signal] : ended.status;
  },

  mixdown_host_name_of__deps: ["$FS", "$stringToUTF8", "$lengthBytesUTF8"],
  mixdown_host_name_of__proxy: "sync",
  mixdown_host_name_of: (descriptor, name, room) => {
    const { path } = FS.getStream(descriptor);
    const named = Module.system && FS.fstat(descriptor).nlink > 0 && lengthBytesUTF8(path) < room;
    return named ? stringToUTF8(path, name >>> 0, room) : 0;
  },

  mixdown_host_note_cleanup__deps: ["$UTF8ToString"],
  mixdown_host_note_cleanup__proxy: "sync",
  mixdown_host_note_cleanup: (path, wanted) => {
    if (Module.system) Module.system.noteCleanup(UTF8ToString(path >>> 0), wanted !== 0);
  },

  mixdown_host_share_lock: (lock) => Module.system.shareLock(new Int32Array(wasmMemory.buffer, lock >>> 0, 1)),
});
