// The page's data. Text from a capture only ever reaches the page as a text node.

/** @type {Data} */
export const data = JSON.parse(document.getElementById('data')?.textContent ?? '');

/** Why there is no array, as in arrays.h. */
export const Lack = {noMemory: -1, notSaved: -2, noRoom: -3, unwritten: -4, unreadable: -5};

export const severalProcesses = data.captures.some((capture) => capture.processes > 1);

/** @param {Name} name */
export function text(name) {
  return typeof name === 'number' ? data.strings[name] : name;
}

/** Two kernels never share one. */
function makeShortNames() {
  /** @type {Map<string, number>} */
  const uses = new Map();
  return new Map(
    data.kernels.map(([name, short]) => {
      const use = (uses.get(short) ?? 0) + 1;
      uses.set(short, use);
      return [name, use > 1 ? `${short} (${use})` : short];
    }),
  );
}

const shortNames = makeShortNames();

/** @param {string} name */
export function shortName(name) {
  return shortNames.get(name) ?? name;
}

/** @param {ArgumentRow} row */
function readArgument([id, name, type, value, changed, before, after, facts = {}]) {
  const texts = {id: text(id), name: text(name), type: text(type), value: text(value)};
  return {...texts, changed, before, after, facts};
}

/** @typedef {ReturnType<typeof readArgument>} Argument */

/**
 * How many NaNs and infinities it holds, where that is known.
 * @param {ArrayNumber} number @param {MemoryFacts | undefined} facts @param {boolean} after
 */
export function specialsOf(number, facts, after) {
  if (facts?.nan && facts.inf) return {nan: facts.nan[+after], inf: facts.inf[+after]};
  const array = data.arrays[number];
  return array && data.types[array.type].members[0].scalar !== 'byte' ? array : undefined;
}

export class Launch {
  /** @param {LaunchRow} row */
  constructor(row) {
    this.row = row;
    this.process = row[0];
    this.id = row[1];
    this.ns = row[2];
    this.kernel = text(row[4]);
    this.shape = text(row[5]);
    this.origin = text(row[6]);
  }

  get details() {
    const [, , , source, , , , within, reason, kept] = this.row;
    return {source, within: text(within), reason: text(reason), kept: text(kept)};
  }

  get arguments() {
    return data.arguments[this.row[10]].map(readArgument);
  }

  /** The NaNs and infinities in its arguments once it has run; -1 if none was counted. */
  get specials() {
    let sum = -1;
    for (const [, , , , , , after, facts] of data.arguments[this.row[10]]) {
      const found = specialsOf(after, facts, true);
      if (found) sum = Math.max(sum, 0) + found.nan + found.inf;
    }
    return sum;
  }
}

export const launches = (data.launches ?? [])
  .map((row) => new Launch(row))
  .sort((a, b) => a.process - b.process || a.id - b.id);

/** @param {number} process @param {number} id */
export function findLaunch(process, id) {
  return launches.find((launch) => launch.id === id && launch.process === process);
}
