// Reads the scalars of an item from its bytes.
import {rounded} from './words.js';

/** @typedef {(bytes: DataView, at: number, member: Member) => number | bigint} ScalarReader */

/**
 * One scalar of an item. `index` is its number there, as element indices count.
 * @typedef {{name: string, index: number, offset: number, member: Member}} Lane
 */

/**
 * @param {number} exponentBits @param {number} mantissaBits
 * @param {boolean} finite It has no infinity, and one NaN.
 * @returns {ScalarReader}
 */
function smallFloat(exponentBits, mantissaBits, finite = false) {
  const top = 2 ** exponentBits - 1;
  const one = 2 ** mantissaBits;
  return (bytes, at, {size}) => {
    const bits = size === 1 ? bytes.getUint8(at) : bytes.getUint16(at, true);
    const sign = bits >> (exponentBits + mantissaBits) ? -1 : 1;
    const exponent = (bits >> mantissaBits) & top;
    const mantissa = bits % one;
    if (exponent === top && (finite ? mantissa === one - 1 : mantissa)) return Number.NaN;
    if (exponent === top && !finite) return sign * Infinity;
    return sign * (mantissa / one + (exponent ? 1 : 0)) * 2 ** (Math.max(exponent, 1) - (top >> 1));
  };
}

/** @type {Record<string, ScalarReader>} */
const READERS = {
  byte: (bytes, at) => bytes.getUint8(at),
  char: (bytes, at) => bytes.getInt8(at),
  uchar: (bytes, at) => bytes.getUint8(at),
  short: (bytes, at) => bytes.getInt16(at, true),
  ushort: (bytes, at) => bytes.getUint16(at, true),
  int: (bytes, at) => bytes.getInt32(at, true),
  uint: (bytes, at) => bytes.getUint32(at, true),
  long: (bytes, at) => bytes.getBigInt64(at, true),
  ulong: (bytes, at) => bytes.getBigUint64(at, true),
  pointer: (bytes, at) => bytes.getBigUint64(at, true),
  float: (bytes, at) => bytes.getFloat32(at, true),
  double: (bytes, at) => bytes.getFloat64(at, true),
  half: smallFloat(5, 10),
  bfloat16: smallFloat(8, 7),
  float8_e4m3fn: smallFloat(4, 3, true),
  float8_e5m2: smallFloat(5, 2),
  snorm8: (bytes, at) => Math.max(bytes.getInt8(at) / 127, -1),
  unorm8: (bytes, at) => bytes.getUint8(at) / 255,
  snorm16: (bytes, at) => Math.max(bytes.getInt16(at, true) / 32767, -1),
  unorm16: (bytes, at) => bytes.getUint16(at, true) / 65535,
  unorm: (bytes, at, {size, shift, bits}) => {
    const word = size === 2 ? bytes.getUint16(at, true) : bytes.getUint32(at, true);
    return ((word >>> shift) % 2 ** bits) / (2 ** bits - 1);
  },
};

/**
 * What memory of no known type can be read as, with the sizes.
 * @type {Record<string, number>}
 */
export const PLAIN_TYPES = {float: 4, double: 8, half: 2, bfloat16: 2, int: 4, uint: 4, long: 8};

/** @param {ItemType} type @param {string} [wanted] Counts only where the type is not known. */
export function chosenType(type, wanted = '') {
  const [member] = type.members;
  if (member.scalar !== 'byte' || !Object.hasOwn(PLAIN_TYPES, wanted)) return type;
  const size = PLAIN_TYPES[wanted];
  return {name: wanted, size, scalars: 1, members: [{...member, scalar: wanted, size}]};
}

/** @param {ItemType} type @returns {Lane[]} */
export function lanesOf({members}) {
  return members.flatMap((member) =>
    Array.from({length: member.count}, (_, i) => {
      const part = member.name ? `[${i}]` : `s${i.toString(16)}`;
      const name = member.name + (member.count > 1 ? part : '');
      return {name, index: member.first + i, offset: member.offset + i * member.size, member};
    }),
  );
}

/** @param {DataView} bytes @param {number} start Of the item. @param {Lane} lane */
export function readScalar(bytes, start, {offset, member}) {
  return READERS[member.scalar](bytes, start + offset, member);
}

/**
 * With the fewest digits that tell it from its neighbours.
 * @param {number | bigint} value @param {Member} member
 */
export function scalarText(value, {scalar}) {
  if (typeof value === 'bigint')
    return scalar === 'pointer' ? `0x${value.toString(16)}` : `${value}`;
  if (Object.is(value, -0)) return '-0';
  if (!Number.isFinite(value)) return String(value).replace('inity', '');
  if (scalar === 'double') return String(value);
  if (scalar !== 'float') return rounded(value, 5);
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return rounded(value, digits);
}
