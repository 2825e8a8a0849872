// Leads from a value back to what wrote it. The data names the launch that last changed each part
// of an array; whether that changed this very element shows in its own memory.
import {coordinates, loadCells} from './cells.js';
import {data, findLaunch, Lack, text} from './data.js';
import {element, kernelName} from './dom.js';
import {launchPlace, link} from './place.js';
import {chosenType, lanesOf} from './scalars.js';

/**
 * Some bytes of an argument, counted from the first that is shown.
 * @typedef {{argument: import('./data.js').Argument, position: number, size: number}} Spot
 */

const MOST_HOPS = 200;
const UNWRITTEN = 'unwritten';

/** @param {MemoryFacts} facts @param {number} item @param {number} itemSize */
export function positionOf({axes, origin = 0}, item, itemSize) {
  if (!axes) return item * itemSize;
  const at = coordinates(
    item,
    axes.map(([size]) => size),
  );
  return at.reduce((position, steps, axis) => position + steps * axes[axis][1], origin);
}

/**
 * The item that holds a byte, or -1.
 * @param {MemoryFacts} facts @param {number} position @param {number} itemSize
 */
function itemAt({axes}, position, itemSize) {
  if (!axes) return Math.floor(position / itemSize);
  const at = axes.map(() => 0);
  let rest = position;
  for (const axis of [...axes.keys()].sort((a, b) => Math.abs(axes[b][1]) - Math.abs(axes[a][1]))) {
    const [size, stride] = axes[axis];
    const steps = stride ? Math.min(Math.floor(rest / Math.abs(stride)), size - 1) : 0;
    rest -= steps * Math.abs(stride);
    at[axis] = stride < 0 ? size - 1 - steps : steps;
  }
  return rest < itemSize ? at.reduce((item, steps, axis) => item * axes[axis][0] + steps, 0) : -1;
}

/**
 * The bytes as text, or nothing where the page does not have them.
 * @param {Spot} spot @param {ArrayNumber} number
 */
async function bytesAt({argument, position, size}, number) {
  if (number === Lack.unwritten) return UNWRITTEN;
  const cells = position < 0 ? undefined : await loadCells(number);
  if (!cells) return undefined;
  const item = itemAt(argument.facts, position, cells.type.size);
  if (item < 0 || item >= cells.items) return undefined;
  if (cells.cellOf(item) < 0) return cells.isUnwritten(item) ? UNWRITTEN : undefined;
  const inside = position - positionOf(argument.facts, item, cells.type.size);
  const start = cells.cellOf(item) * cells.type.size + inside;
  if (cells.picks && inside + size > cells.type.size) return undefined;
  return new Uint8Array(cells.bytes.buffer.slice(start, start + size)).join();
}

/** @param {Spot} spot @param {string} typeName @returns {Place} */
function viewOf({argument, position}, typeName) {
  const array = data.arrays[argument.after];
  if (!array || position < 0) return {};
  const type = array.picks ? data.types[array.type] : chosenType(data.types[array.type], typeName);
  const item = itemAt(argument.facts, position, type.size);
  const inside = position - positionOf(argument.facts, item, type.size);
  const lane = lanesOf(type)
    .filter(({offset}) => offset <= inside)
    .pop();
  const at = item < 0 || !lane ? '' : String(item * type.scalars + lane.index);
  return {
    arg: argument.id,
    show: 'after',
    at,
    type: type === data.types[array.type] ? '' : typeName,
  };
}

/** @param {number} process @param {number} id @param {Place} view */
function launchLink(process, id, view = {}) {
  const launch = findLaunch(process, id);
  const name = launch ? [' (', launch.origin || kernelName(launch.kernel), ')'] : [];
  return element('span', '', link({...launchPlace(process, id), ...view}, `launch ${id}`), ...name);
}

/** @param {string} by @param {number} call */
function commandWords(by, call) {
  if (by === 'nothing') return 'No command that this capture holds wrote it';
  const ways = {upload: 'an upload', fill: 'a fill', host: 'the host, through a mapping,'};
  return `Written by ${Reflect.get(ways, by)} in call ${call}`;
}

/**
 * A sentence on what last changed some bytes, before the launch or after it.
 * @param {number} process @param {Spot} start @param {boolean} after @param {string} typeName
 * @returns {Promise<Content[]>}
 */
export async function writerOf(process, start, after, typeName) {
  const {before, changed} = start.argument;
  const found = await bytesAt(start, before);
  const value = after ? await bytesAt(start, start.argument.after) : found;
  if (value === undefined || value === UNWRITTEN) return [];
  if (found === undefined && changed) return ['The report cannot tell if this launch changed it.'];
  if (found !== undefined && found !== value) return ['This launch wrote it.'];

  const opening = after ? 'This launch left it as it was. ' : '';
  let closing = '.';
  for (let spot = start, hops = 0; hops < MOST_HOPS; hops++) {
    const stretch = spot.argument.facts.writers?.find(([end]) => end > spot.position);
    if (!stretch) break;
    const [, by, id, copied, operand, shift] = stretch;
    if (copied) closing = ', and then copied here.';
    if (text(by) !== 'launch') return [opening, commandWords(text(by), id), closing];
    const argument = findLaunch(process, id)?.arguments[operand];
    const unsure = [opening, 'This part of the array was last changed by '];
    if (!argument) return [...unsure, launchLink(process, id), closing];
    spot = {
      argument,
      position: spot.position + shift + (argument.facts.pointer ?? 0),
      size: spot.size,
    };
    const [was, left] = await Promise.all(
      [argument.before, argument.after].map((n) => bytesAt(spot, n)),
    );
    const writer = launchLink(process, id, viewOf(spot, typeName));
    if (was === undefined || left === undefined) return [...unsure, writer, closing];
    if (left !== value)
      return [opening, 'It was changed after ', writer, ', which left another value.'];
    if (was !== left) return [opening, 'Written by ', writer, closing];
  }
  return [opening, 'The report cannot tell what wrote it.'];
}
