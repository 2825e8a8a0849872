// The data that clinspect writes into the page, and small helpers. Text from the capture only ever
// reaches the page as a text node.
'use strict';

/**
 * @typedef {number | string} Name A number in `strings`, or the text itself.
 * @typedef {{name: string, count: number, timed: number, total_ns: number, mean_ns: number,
 *   min_ns: number, max_ns: number, bytes: number, device_ns: number,
 *   look_at: {process: number, id: number}}} Total
 * @typedef {{message: string, place: ?string, bytes: number, total_ns: number}} Finding
 * @typedef {{process: number, calls: number, launches: number, incomplete: ?string,
 *   first_failed_build: ?{error: string},
 *   in_progress: {launches: {id: number, last_id: number, kernel: string}[],
 *     calls: {function: string}[]}}} Process
 * @typedef {{name: string, process: number, order: number, device: boolean, overhead: boolean}} Track
 *
 * @typedef {object} Data
 * @property {{command: string[], ending: ?string, size_bytes: number, devices: string[],
 *   notes: string[], fault: ?{process: number, text: string}, processes: Process[]}} summary
 *   As `clinspect --json` prints it.
 * @property {{run_ns: number, device_busy_ns: number, device_idle_ns: number, waiting_ns: number,
 *   overhead_ns: number, kernels: Total[], functions: Total[], copies: Total[], operators: Total[],
 *   markers: Total[],
 *   untimed: number,
 *   device_callers: Total[], host_callers: Total[], idle_callers: Total[], waste: Finding[],
 *   host_functions: {name: string, self_ns: number, total_ns: number}[]}} stats
 *   As `clinspect stats --json` prints it.
 * @property {string[]} replay The start of each process's replay command.
 * @property {Name[]} events Five values for each: track, name, start, duration, launch id or -1.
 * @property {Track[]} tracks
 * @property {Name[][]} launches Process, id, duration or -1, source, kernel, shape, ranges, why it
 *   cannot be replayed; then for each argument: name, type, value, whether its memory changed, and
 *   its pictures before and after. The last three are -1 where there is none.
 * @property {number} events_left_out
 * @property {number} launches_left_out
 * @property {string[]} sources
 * @property {{png: string, low: number | string, high: number | string}[]} pictures
 * @property {string[]} strings
 *
 * @typedef {{process: number, id: number, ns: number, kernel: string, shape: string,
 *   origin: string, row: Name[]}} Launch
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Data} */
const data = JSON.parse(byId('data').textContent ?? '');

/** @param {Name} name */
function text(name) {
  return typeof name === 'number' ? data.strings[name] : name;
}

/** @type {Launch[]} */
const launches = data.launches.map(row => ({
  process: Number(row[0]), id: Number(row[1]), ns: Number(row[2]),
  kernel: text(row[4]), shape: text(row[5]), origin: text(row[8]), row,
})).sort((a, b) => a.process - b.process || a.id - b.id);

const severalProcesses = data.replay.length > 1;

/** @param {number} process @param {number} id */
function findLaunch(process, id) {
  return launches.find(launch => launch.id === id && launch.process === process);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {number} value @param {number} step @param {string[]} units */
function scaled(value, step, units) {
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; unit++) value /= step;
  const decimals = unit === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return `${value.toFixed(decimals)} ${units[unit]}`;
}

/** @param {number} ns */
function duration(ns) {
  if (ns === null) return '-';
  return ns < 0 ? '-' : scaled(ns, 1000, ['ns', '\u00b5s', 'ms', 's']);
}

/** @param {number} bytes */
function size(bytes) {
  return scaled(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
}

/** @param {number} value */
function count(value) {
  return value.toLocaleString('en');
}
