// What review_page.cpp and comparison_page.cpp write into the page. Places are frames of the full render.

/** A byte for each column, in base 64: 255 times the square root of the value's share of its full scale. */
type Columns = string;

interface LaneData {
  name: string;
  bus: number;
  peakDb: number | null;
  peaks: Columns;
  rms: Columns;
  dips: Columns;
}

interface RulerData {
  fps: number | null;
  startVideoFrame: number;
  dropFrame: boolean;
  bpm: number | null;
  beatsPerBar: number;
}

interface FileData {
  name: string;
  /** To be tried in turn. */
  urls: string[];
  /** Where the file has frame 0 of the full render, in seconds. */
  offset: number;
  /** Where in the full render it should end, in seconds. */
  end: number;
}

type MeterName = "limiter" | "loudness";

/** What the scene's `expect` requires of one level. */
interface LimitData {
  meter: MeterName;
  title: string;
  unit: string;
  least: number | null;
  most: number | null;
  missed: boolean;
}

interface FindingData {
  kind: "miss" | "warning" | "note";
  message: string;
  origin: string;
  at: number | null;
  /** The meter, or the number of the bus, that shows it. */
  strip: MeterName | number | null;
}

/** What was done to a cue, where anything was. */
interface CueDetails {
  /** The frames by which a queue held it back. */
  delay?: number;
  /** Of its cuts, or the splices of its edit. */
  joins?: number[];
  speech?: [start: number, end: number][];
  floorDb?: number;
  removedSeconds?: number;
  levelerDb?: [least: number, most: number];
  alignment?: { offset: number; driftPpm: number; confidence: number };
}

interface PageData {
  rate: number;
  begin: number;
  end: number;
  ruler: RulerData | null;
  /** The mix, or A and B of a comparison. */
  sounds: (FileData | null)[];
  soundWithheld: boolean;
  picture: FileData | null;
  deepestDipDb: number;
  /** The master is last. A comparison has A, B and, if their formats agree, their difference. */
  lanes: LaneData[];
  limiter: { mostDb: number; dips: Columns } | null;
  /** The readings are a byte each: quarters of a unit above `floor`. */
  loudness: { integrated: number; step: number; floor: number; momentary: string; shortTerm: string } | null;
  limits: LimitData[];
  markers: [name: string, at: number][];
  /** `file` is that of a named sound. */
  events: [id: string, source: string, file: string, origin: string][];
  /** In order of start. In a comparison they are the differences. */
  cues: [start: number, end: number, bus: number, event: number, tempo: number, loudnessGainDb: number, more?: CueDetails][];
  cuesLeftOut: number;
  findings: FindingData[];
}
