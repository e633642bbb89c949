// The API of the npm package, in Node and in browsers. docs/packages.md has examples.
import type { Scene } from "./scene.js";

export type { Scene, SceneEvent, Bus, Effect } from "./scene.js";

/** Seconds, or any time that a scene takes, such as "1:30" or a marker's name. */
export type Time = number | string;

/** The bytes of a sound file, or one or two channels of samples. */
export type Sound = ArrayBuffer | Uint8Array | { samples: Float32Array | Float32Array[]; rate: number };

/** One message about a scene, and the place that it is about. */
export interface Fault {
  severity: "error" | "miss" | "warning" | "note";
  /** Null for a scene that is an object. */
  file: string | null;
  line: number | null;
  /** A JSON pointer, such as "/events/3/gain". It is empty for the whole scene. */
  pointer: string;
  message: string;
  /** The place and the message on one line. */
  text: string;
}

/** What every call takes. */
export interface Options {
  /** Names that the scene plays as if they were files. */
  sounds?: Record<string, Sound>;
  /** In a browser: the files that the job can read, by their paths. A large Blob is read only as it is needed. */
  files?: Record<string, Blob | ArrayBuffer | Uint8Array | string>;
  /** Stops the job, which then rejects with the signal's reason and leaves no file behind. */
  signal?: AbortSignal;
  /** Hears how far a pass has got, from 0 to 1. If it throws, the job stops. */
  onProgress?: (pass: string, share: number) => void;
  /** Hears each warning. By default they go to console.warn(). */
  onWarning?: (fault: Fault) => void;
}

// Made by tools/options/generate.py.
export type Layout = 1 | "mono" | 2 | "stereo" | "5.1" | "7.1";

export interface CheckOptions extends Options {
  /** Take the length, rate and timecode from this picture, which a video output copies. */
  video?: string;
  /** The seed of all noise, jitter and dither. */
  seed?: number;
  /** The exact length, such as 30s or 720f. */
  duration?: number | string;
  /** The speakers: mono, stereo, 5.1 or 7.1. */
  channels?: Layout;
  /** The master's loudness, such as -16. */
  loudness?: number | string;
  /** The value of ${NAME}. */
  vars?: Record<string, unknown>;
  /** Look here for a timeline's sound files. */
  media?: string[];
  /** Where the paths of a scene in memory count from. */
  folder?: string;
  /** By default one for each core, up to 16. */
  threads?: number;
  /** Treat a warning as an error. */
  strict?: boolean;
}

export interface HashOptions extends CheckOptions {
  /** Start at this place in the full render. */
  start?: number | string;
  /** End just before this place. */
  end?: number | string;
  /** Frames mixed at a time. */
  block?: number;
}

export interface RenderOptions extends HashOptions {
  /** The mix, in the format that its extension names; - is standard output. */
  output?: string | string[];
  /** The samples; by default s24, or s16 for an integer scene. */
  format?: "s16" | "s24" | "f32";
  /** Add seeded TPDF dither to integer samples. */
  dither?: boolean;
  /** Write interleaved little-endian samples with no header. */
  raw?: boolean;
  /** Of MP3, AAC or Opus, such as 128k. */
  bitrate?: number | string;
  /** Tag the mix with a language of ISO 639-2, such as eng. */
  language?: string;
  /** Write DIR/BUS.wav for each child of the master. */
  stems?: string;
  /** Take each stem through the master's processing, so that they add up to the mix. */
  stemsLimited?: boolean;
  /** Write levels, inputs, cues and messages as JSON. */
  report?: boolean | string;
  /** Draw the mix as FILE.svg, or as a page that plays it: FILE.html. */
  plot?: string;
  /** Write the cues' texts and transcripts as FILE.srt or FILE.vtt. */
  captions?: string;
  /** List the scene's inputs for Make or Ninja. */
  depfile?: string;
  /** Keep the video's sound tracks, after the mix. */
  keepSound?: boolean;
  /** Return the samples. */
  samples?: boolean;
  /** Hear only this bus, and the returns that it feeds. */
  solo?: string[];
  /** Leave out this bus and its sends. */
  mute?: string[];
}

export interface PlanOptions extends CheckOptions {
  /** Write the cues' texts and transcripts as FILE.srt or FILE.vtt. */
  captions?: string;
}

export interface MeasureOptions extends Options {
  /** Check against acx, r128, r128s1, a85 or podcast. */
  standard?: string;
  /** Check against the "expect" object in this JSON file. */
  expect?: string;
  /** Write a sheet with each figure beside its limit, as FILE.html. */
  plot?: string;
  /** By default one for each core, up to 16. */
  threads?: number;
  /** Treat a warning as an error. */
  strict?: boolean;
}

export interface GoldenOptions extends Options {
  /** Take the length, rate and timecode from this picture, which a video output copies. */
  video?: string;
  /** The seed of all noise, jitter and dither. */
  seed?: number;
  /** The exact length, such as 30s or 720f. */
  duration?: number | string;
  /** The speakers: mono, stereo, 5.1 or 7.1. */
  channels?: Layout;
  /** The master's loudness, such as -16. */
  loudness?: number | string;
  /** The value of ${NAME}. */
  vars?: Record<string, unknown>;
  /** Look here for a timeline's sound files. */
  media?: string[];
  /** Where the goldens are kept; by default, golden. */
  goldens?: string;
  /** By default one for each core, up to 16. */
  threads?: number;
  /** Frames mixed at a time. */
  block?: number;
  /** Treat a warning as an error. */
  strict?: boolean;
}
// End of what is made.

export interface BlockOptions extends HashOptions {
  /** The frames of each block but the last; by default 65,536. */
  frames?: number;
}

export interface Block {
  rate: number;
  channels: number;
  firstFrame: number;
  frames: number;
  /** One array for each channel, as Web Audio takes them. */
  samples: Float32Array[];
}

export interface Mix extends Block {
  report: Record<string, any> | null;
  /** In a browser: the files that were written, by their paths. */
  files: Record<string, Uint8Array>;
}

/** A voice as it really plays. `start` and `end` are frames. */
export interface Cue {
  id: string | null;
  source: string;
  bus: string;
  start: number;
  end: number;
  start_seconds: number;
  end_seconds: number;
  video_frame: number | null;
  tempo: number;
  /** The seconds that a queue held it back. */
  delay: number;
  text: string | null;
  /** `from` and `to` are seconds of the file, and `at` of the mix. */
  parts: { from: number; to: number; at: number }[];
  // For an aligned clip.
  offset?: number;
  drift_ppm?: number;
  confidence?: number;
}

export interface Plan {
  rate: number;
  frames: number;
  seconds: number;
  /** Such as "25" or "30000/1001". */
  fps: string | null;
  video_frames: number | null;
  markers: { name: string; start_seconds: number }[];
  chapters: { title: string; start_seconds: number }[];
  cues: Cue[];
  /** In a browser: the captions, by their path. */
  files: Record<string, Uint8Array>;
}

export interface GoldenUpdate {
  change: "new" | "same" | "changed";
  /** In a browser: the golden, by its path, unless it has stayed as it was. */
  files: Record<string, Uint8Array>;
}

/** The base of the errors that these functions reject with. */
export class MixdownError extends Error {
  constructor(message: string, faults?: Fault[]);
  faults: Fault[];
}
/** The call or one of its inputs is at fault. */
export class InputError extends MixdownError {}
/** The scene has errors. `faults` lists them all. */
export class SceneError extends InputError {}
/** The mix is not what its scene asked for. `faults` lists the misses. No sound file has been written. */
export class ExpectationError extends MixdownError {}
/** An output could not be written. */
export class OutputError extends MixdownError {}

/** Mixes a scene, or the file of one, to files or to samples. The files appear together, and only if it succeeds. */
export function render(scene: Scene | string, options?: RenderOptions): Promise<Mix>;
/** The mix, block by block as it is made. Leaving the loop stops the job. A miss is thrown at the end at the latest. */
export function blocks(scene: Scene | string, options?: BlockOptions): AsyncGenerator<Block, void>;
/** The SHA-256 of the mix's samples, as `mixdown hash` prints it. */
export function hash(scene: Scene | string, options?: HashOptions): Promise<string>;
/** Every fault in the scene and its files. It can be rendered if none of them is an error or a miss. */
export function check(scene: Scene | string, options?: CheckOptions): Promise<Fault[]>;
/** When everything plays, as `mixdown plan` prints it. It mixes nothing. */
export function plan(scene: Scene | string, options?: PlanOptions): Promise<Plan>;

export interface Finding {
  kind: "clipping" | "dc_offset" | "dropout" | "dead_channel" | "out_of_phase";
  start_seconds: number;
  message: string;
}

/** docs/measuring.md explains the fields. */
export interface Measurement {
  file: string;
  track: number;
  rate: number;
  channels: number;
  frames: number;
  lufs: number | null;
  loudness_range: number | null;
  true_peak_db: number | null;
  rms_db: number | null;
  noise_floor_db: number | null;
  max_short_term: number | null;
  max_momentary: number | null;
  mono_loss: number | null;
  head: number | null;
  tail: number | null;
  missed: string[];
  findings: Finding[];
  files: Plan["files"];
}

/** The levels of one sound or video file, as `mixdown measure --json` has them. A miss is listed, and not thrown. */
export function measure(file: string, options?: MeasureOptions): Promise<Measurement>;
/** Locks the sound of a scene's file. */
export function updateGolden(scene: string, options?: GoldenOptions): Promise<GoldenUpdate>;
/** Lines that explain how a scene's file differs from its golden. There are none if it matches. */
export function checkGolden(scene: string, options?: GoldenOptions): Promise<string[]>;
