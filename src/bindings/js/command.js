#!/usr/bin/env node
// The `mixdown` command. It works in a worker, so that this thread is free to hear signals.
import { rmdirSync, unlinkSync, writeSync } from "node:fs";
import process from "node:process";
import { isatty } from "node:tty";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { startWorker } from "./node-start.js";

const OUTPUT_FAILED = 3;

/** @type {Set<string>} Temporary files and new folders, the oldest first. */
const unfinished = new Set();
/** @type {Int32Array | undefined} The worker holds it while it makes such a file, or commits its outputs. */
let lock;

/** @param {{ lock: Int32Array } | { path: string, wanted: boolean } | { status: number }} news */
function hear(news) {
  if ("status" in news) process.exit(news.status);
  else if ("lock" in news) lock = news.lock;
  else if (news.wanted) unfinished.add(news.path);
  else unfinished.delete(news.path);
}

const { port1: fromWorker, port2: port } = new MessageChannel();

function hearAll() {
  for (let queued; (queued = receiveMessageOnPort(fromWorker)); ) hear(queued.message);
}

function removeUnfinished() {
  hearAll();
  // A worker that has crashed may hold the lock for ever.
  for (let tries = 0; lock && Atomics.exchange(lock, 0, 1) === 1 && tries < 2000; ++tries) Atomics.wait(lock, 0, 1, 1);
  hearAll();
  for (const path of [...unfinished].reverse()) {
    for (const remove of [unlinkSync, rmdirSync]) {
      try {
        remove(path);
      } catch {
        // It is of the other kind, or a folder that holds something.
      }
    }
  }
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.once(signal, () => {
    removeUnfinished();
    process.kill(process.pid, signal);
  });
}

fromWorker.on("message", hear);
// With `stdout` and `stderr` set, Node leaves this process's own streams alone. Else it would make pipes non-blocking.
const command = { port, words: process.argv.slice(2), columns: isatty(2) ? process.stderr.columns : 0 };
const worker = await startWorker(command, { transferList: [port], stdout: true, stderr: true });
worker.on("error", (error) => {
  removeUnfinished();
  writeSync(2, `mixdown: error: ${error?.message ?? error}\n`);
  process.exit(OUTPUT_FAILED);
});
