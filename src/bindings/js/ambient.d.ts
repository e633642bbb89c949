// Types for the checker: the modules that the build makes, and the few parts of Node that the package uses.

declare module "*-engine.js" {
  export const script: string;
  export const wasm: string;
}

declare module "node:buffer" {
  export const Buffer: { from(text: string, encoding: string): Uint8Array };
}

declare module "*-runtime" {
  export default function load(settings: object): Promise<import("./inner.js").Wasm>;
}

declare module "node:worker_threads" {
  interface Port {
    postMessage(message: unknown, transfer?: ArrayBufferLike[]): void;
    on(event: string, hear: (news: any) => void): void;
    ref(): void;
    unref(): void;
  }
  export class Worker {
    constructor(script: URL, options: object);
    terminate(): Promise<number>;
  }
  export interface Worker extends Port {}
  export class MessageChannel {
    port1: Port;
    port2: Port;
  }
  export function receiveMessageOnPort(port: Port): { message: any } | undefined;
  export const parentPort: Port;
  export const workerData: any;
  export const SHARE_ENV: symbol;
}

declare module "node:fs" {
  type Status = { ino: number | bigint; isFile(): boolean };
  export function fstatSync(descriptor: number, options?: object): Status;
  export function lstatSync(path: string, options: object): Status;
  export function statSync(path: string, options: object): Status;
  export function rmdirSync(path: string): void;
  export function unlinkSync(path: string): void;
  export function writeSync(descriptor: number, text: string): number;
}

declare module "node:os" {
  export function tmpdir(): string;
  export function availableParallelism(): number;
}

declare module "node:tty" {
  export function isatty(descriptor: number): boolean;
}

declare module "node:process" {
  const process: {
    argv: string[];
    env: Record<string, string | undefined>;
    pid: number;
    platform: string;
    stderr: { columns: number };
    exit(status: number): never;
    kill(id: number, signal: string): void;
    once(signal: string, hear: () => void): void;
  };
  export default process;
}
