// The data that clinspect and cldiff write into the page.

/** A number in `strings`, or the text itself. */
type Name = number | string;

/** A number in `arrays`, or if negative, one of `Lack` in data.js. */
type ArrayNumber = number;

interface Member {
  name: string;
  scalar: string;
  offset: number;
  count: number;
  first: number;
  size: number;
  shift: number;
  bits: number;
}

interface ItemType {
  name: string;
  size: number;
  /** How far an item advances the element index. */
  scalars: number;
  members: Member[];
}

interface ArrayEntry {
  type: number;
  shape: number[];
  /** The length of a row. */
  width: number;
  /** Of an image: a letter for each lane, such as "bgra". */
  channels?: string;
  nan: number;
  inf: number;
  /** Text where no value is finite. */
  low: number | string;
  high: number | string;
  /** The first item and the count of each run that nothing wrote. */
  unwritten: number[];
  /** Numbers in `blobs`. There are none where the page had no room. */
  items?: number[];
  /** Of an overview: the width and the height that an item stands for, and which items they are. */
  block?: [number, number];
  picks?: number[];
}

/** Its end in bytes, its kind of writer, that launch or call, whether it was copied since, and of a
 * launch, the operand and how much further into that the bytes lie. */
type Stretch = [number, Name, number, number, number, number];

interface MemoryFacts {
  writers?: Stretch[];
  /** The size and the stride of each axis, where the items do not follow each other. */
  axes?: [number, number][];
  origin?: number;
  /** The byte that it points at. Indices count from there, and so do stretches that it wrote. */
  pointer?: number;
  /** From digests: before and after. */
  nan?: [number, number];
  inf?: [number, number];
}

/** Id, name, type, value, whether it changed (-1: not known), and its memory before and after. */
type ArgumentRow = [Name, Name, Name, Name, number, ArrayNumber, ArrayNumber, MemoryFacts?];

/** Process, id, duration or -1, source, kernel, shape, operator and line, ranges and graph, why it
 * cannot be replayed, what capture kept of its memory, and a number in `arguments`. */
type LaunchRow = [number, number, number, number, Name, Name, Name, Name, Name, Name, number];

interface Total {
  name: string;
  count: number;
  total_ns: number;
  mean_ns: number | null;
  max_ns: number | null;
  bytes: number;
  device_ns: number;
  look_at: {process: number; id: number};
}

interface Waste {
  message: string;
  place: string | null;
  bytes: number;
  total_ns: number;
  process: number;
  launch?: number;
}

interface Process {
  process: number;
  calls: number;
  launches: number;
  incomplete: string | null;
  first_failed_build: {error: string} | null;
  in_progress: {
    launches: {id: number; last_id: number; kernel: string}[];
    calls: {function: string}[];
  };
  kept: {launches: number; first_launch: number} | null;
  stopped: {id: number; value: string} | null;
}

interface Track {
  name: string;
  process: number;
  order: number;
  device: boolean;
  overhead: boolean;
}

interface RunData {
  /** As `clinspect --json` prints it. */
  summary: {
    command: string[];
    ending: string | null;
    size_bytes: number;
    devices: string[];
    notes: string[];
    fault: {process: number; id: number | null; text: string} | null;
    processes: Process[];
    numbers: string | null;
    numbers_launch?: [number, number];
  };
  /** As `clinspect stats --json` prints it. */
  stats: {
    run_ns: number;
    device_busy_ns: number;
    device_idle_ns: number;
    waiting_ns: number;
    overhead_ns: number;
    untimed: number;
    kernels: Total[];
    functions: Total[];
    copies: Total[];
    operators: Total[];
    markers: Total[];
    device_callers: Total[];
    host_callers: Total[];
    idle_callers: Total[];
    waste: Waste[];
    host_functions: {name: string; self_ns: number; total_ns: number}[];
  };
  /** Five values for each: track, name, start, duration, launch id or -1. */
  events: Name[];
  events_left_out: number;
  tracks: Track[];
  arguments: ArgumentRow[][];
  launches: LaunchRow[];
  launches_left_out: number;
}

interface Difference {
  arg: string | null;
  name: Name;
  /** It differed before the launch. */
  input: boolean;
  text: Name;
  largest: Name;
  by_hash?: boolean;
  /** Index, coordinates, member, and the expected and the actual value. */
  samples: [number, number[], string, string, string][];
  /** What wrote the first of them, in the actual run. */
  writer?: Name;
  writer_id?: number;
  errors?: ArrayNumber;
  expected?: ArrayNumber;
  actual?: ArrayNumber;
  /** The element index at which those arrays start. */
  first_index?: number;
}

interface Finding {
  process: number;
  actual_process?: number;
  id: number | null;
  actual_id: number | null;
  kernel: Name;
  culprit: boolean;
  title: Name;
  verdict: Name;
  circumstances: Name;
  replayable?: boolean;
  source?: number;
  differences: Difference[];
}

interface DiffData {
  findings: Finding[];
  findings_left_out: number;
  /** Rules or --type were given. */
  retyped: boolean;
  outcome: Name;
  same: boolean;
}

/** A page has the members of a run, or those of a comparison. */
interface Data extends RunData, DiffData {
  /** `path` leads there from the page's folder. It is empty where it would name a working directory. */
  captures: {path: string; name: string; processes: number}[];
  /** The options that left something out. */
  filter: Record<string, string | number>;
  given_types: string[];
  /** Long names, each with its short form. */
  kernels: [string, string][];
  sources: {lacking?: string; units: {options: string; text: string | null}[]}[];
  types: ItemType[];
  arrays: ArrayEntry[];
  /** Deflated, in Base64. */
  blobs: string[];
  strings: string[];
}

/** What the part of the address after # says. */
type Place = Record<string, string>;

/** What may stand in an element. */
type Content = Node | string;

/** TypeScript knows it only since version 5. */
declare const DecompressionStream: new (format: string) => TransformStream;
