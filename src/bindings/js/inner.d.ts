// What the package's own files pass to each other.
import type { Block, Fault, Options } from "./index.js";

/** A request of the C interface, and the memory that goes with it. */
export interface Job {
  request: {
    command: string;
    file?: string;
    json?: string;
    options: Record<string, unknown>;
    sounds: object[];
    frames?: number;
  };
  sounds: Uint8Array[];
  files?: Options["files"];
  /** In Node: it becomes 1 when the job should stop. */
  stop?: Int32Array;
  /** Where threads can share memory: how many blocks have been sent and not yet read. */
  unread?: Int32Array;
}

/** What the worker of the command needs. */
export interface CommandCall {
  port: { postMessage(message: unknown): void };
  words: string[];
  columns: number;
}

export interface Answer {
  result?: any;
  error?: { kind: "input" | "scene" | "expectation" | "output" | "cancelled"; message: string; faults: Fault[] };
  warnings: Fault[];
  samples: Float32Array[];
  files: Record<string, Uint8Array>;
}

export type News = { pass: string; share: number } | { block: Block } | { answer: Answer } | { crash: string };

/** A worker that runs one job at a time. */
export interface Engine {
  /** `hear` is told of progress, and last of the answer or a crash. */
  start(job: Job, hear: (news: News) => void): void;
  /** The job that is running still ends with news. */
  stop(): void;
  /** Whether it keeps the program from ending. A job that starts sets it. */
  keepAlive(wanted: boolean): void;
  close(): void;
}

/** What Emscripten makes of the C++. */
export interface Wasm {
  FS: any;
  WORKERFS: unknown;
  ENV: Record<string, string | undefined>;
  wasmMemory: WebAssembly.Memory;
  callMain(words: string[]): number;
  addFunction(implementation: Function, signature: string): number;
  removeFunction(address: number): void;
  UTF8ToString(address: number): string;
  _malloc(bytes: number): number;
  _free(address: number): void;
  _mixdown_job_new(): number;
  _mixdown_job_free(job: number): void;
  _mixdown_job_run(job: number, request: number, sounds: number, progress: number, block: number): number;
  _mixdown_job_samples(job: number): number;
}
