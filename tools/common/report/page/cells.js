// An array's bytes as values. A whole array has a cell for each item, and an overview one for each
// block.
import {data} from './data.js';
import {chosenType, lanesOf, readScalar} from './scalars.js';

/** @typedef {import('./scalars.js').Lane} Lane */

/** @param {number} number */
async function inflate(number) {
  const base64 = atob(data.blobs[number]);
  const packed = new Uint8Array(base64.length).map((_, i) => base64.charCodeAt(i));
  const stream = new Response(packed).body?.pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {number[]} numbers */
async function joinBlobs(numbers) {
  const parts = await Promise.all(numbers.map(inflate));
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.forEach((part, i) => void bytes.set(part, i * parts[0].length));
  return bytes.buffer;
}

/** @param {number[]} sizes */
export function product(sizes) {
  return sizes.reduce((all, size) => all * size, 1);
}

/** @param {number} item @param {number[]} shape */
export function coordinates(item, shape) {
  return shape.map((size, axis) => {
    const steps = Math.floor(item / product(shape.slice(axis + 1)));
    return axis ? steps % size : steps;
  });
}

export class Cells {
  /**
   * @param {ArrayEntry} entry @param {string} typeName
   * @param {ArrayBuffer} bytes @param {Float64Array} [picks] The item of each cell of an overview.
   */
  constructor(entry, typeName, bytes, picks) {
    const own = data.types[entry.type];
    this.entry = entry;
    this.type = picks ? own : chosenType(own, typeName);
    this.lanes = lanesOf(this.type);
    this.bytes = new DataView(bytes);
    this.picks = picks;
    this.block = entry.block ?? [1, 1];
    this.length = Math.floor(bytes.byteLength / this.type.size);
    this.shape = this.type === own ? entry.shape : [this.length];
    this.items = product(this.shape);
    this.width = this.type === own ? entry.width : 2 ** Math.ceil(Math.log2(this.length) / 2);
    /** 1 for a cell that nothing wrote. */
    this.absent = new Uint8Array(this.length).map((_, cell) => Number(this.itemOf(cell) < 0));
    for (let i = 0; !picks && i < entry.unwritten.length; i += 2) {
      const [first, count] = entry.unwritten
        .slice(i, i + 2)
        .map((n) => (n * own.size) / this.type.size);
      this.absent.fill(1, Math.floor(first), Math.ceil(first + count));
    }
  }

  /** @param {number} cell */
  itemOf(cell) {
    return this.picks ? this.picks[cell] : cell;
  }

  /**
   * The cell that stands for an item.
   * @param {number} item
   */
  cellOver(item) {
    if (!this.picks) return item;
    const [x, y] = [item % this.width, Math.floor(item / this.width)];
    const columns = Math.ceil(this.width / this.block[0]);
    return Math.floor(y / this.block[1]) * columns + Math.floor(x / this.block[0]);
  }

  /**
   * The cell that holds it, or -1.
   * @param {number} item
   */
  cellOf(item) {
    const cell = this.cellOver(item);
    return this.absent[cell] === 0 && this.itemOf(cell) === item ? cell : -1;
  }

  /** @param {number} item */
  isUnwritten(item) {
    return this.absent[this.cellOver(item)] === 1;
  }

  /** @param {number} cell @param {Lane} lane */
  scalar(cell, lane) {
    return readScalar(this.bytes, cell * this.type.size, lane);
  }

  /** @param {number} cell @param {Lane} lane */
  number(cell, lane) {
    return Number(this.scalar(cell, lane));
  }
}

/** @param {ArrayEntry} entry @param {string} typeName */
async function readCells(entry, typeName) {
  const picks = entry.picks && new Float64Array(await joinBlobs(entry.picks));
  return new Cells(entry, typeName, await joinBlobs(entry.items ?? []), picks);
}

const MOST_KEPT = 8;

/**
 * The latest last.
 * @type {Map<string, Promise<Cells>>}
 */
const kept = new Map();

/**
 * Nothing where the page does not have the array's values.
 * @param {ArrayNumber} number @param {string} typeName As for chosenType().
 */
export async function loadCells(number, typeName = '') {
  const entry = data.arrays[number];
  if (!entry?.items) return undefined;
  const key = `${number} ${typeName}`;
  const cells = kept.get(key) ?? readCells(entry, typeName);
  kept.delete(key);
  kept.set(key, cells);
  if (kept.size > MOST_KEPT) kept.delete([...kept.keys()][0]);
  return cells;
}
