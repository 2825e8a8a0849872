// Numbers as people read them, and what they mean by a search.

/** @param {number} value @param {number} step @param {string[]} units */
function scaled(value, step, units) {
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; unit++) value /= step;
  const decimals = unit === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return `${value.toFixed(decimals)} ${units[unit]}`;
}

export const TIME_UNITS = ['ns', 'µs', 'ms', 's'];

/** @param {number} ns Negative where it is not known. */
export function duration(ns) {
  return ns < 0 ? '-' : scaled(ns, 1000, TIME_UNITS);
}

/** @param {number} bytes */
export function size(bytes) {
  return scaled(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
}

/** @param {number} value */
export function count(value) {
  return value.toLocaleString('en');
}

/** @param {number} value @param {number} digits */
export function rounded(value, digits) {
  if (Number.isSafeInteger(value)) return String(value);
  const near = Number(value.toPrecision(digits));
  return Math.abs(near) >= 1e7 || Math.abs(near) < 1e-4 ? near.toExponential() : String(near);
}

/**
 * Both ends of a range, with enough digits to show how wide it is.
 * @param {number} low @param {number} high
 */
export function rangeEnds(low, high) {
  const magnitude = Math.max(Math.abs(low), Math.abs(high));
  const shared = low < high ? Math.ceil(Math.log10(magnitude / (high - low))) : 4;
  const digits = Math.min(Math.max(shared + 2, 3), 17);
  return [rounded(low, digits), rounded(high, digits)];
}

/** @param {{nan: number, inf: number}} found */
export function specials({nan, inf}) {
  return [nan && `${count(nan)} NaN`, inf && `${count(inf)} Inf`].filter(Boolean).join(', ');
}

/**
 * The least of 1, 2, 5, 10, 20 and so on that is `rough` or more.
 * @param {number} rough
 */
export function roundStep(rough) {
  const power = 10 ** Math.max(Math.floor(Math.log10(rough)), 0);
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}

/** "#700" is an id. "700" is an id or a word, and all the words must occur, in any letter case. */
export class Query {
  /** @param {string} typed */
  constructor(typed = '') {
    const [, hash, digits] = /^\s*(#?)\s*(\d[\d,]*)\s*$/.exec(typed) ?? [];
    this.id = digits ? Number(digits.replaceAll(',', '')) : undefined;
    this.words = hash ? undefined : typed.toLowerCase().split(/\s+/).filter(Boolean);
    /** @type {Map<string, string>} */
    this.lowered = new Map();
  }

  /** @param {string} name */
  lower(name) {
    if (!this.lowered.has(name)) this.lowered.set(name, name.toLowerCase());
    return this.lowered.get(name) ?? '';
  }

  /** @param {number | null} id @param {string[]} names */
  matches(id, ...names) {
    if (id === this.id) return true;
    return !!this.words?.every((word) => names.some((name) => this.lower(name).includes(word)));
  }
}
