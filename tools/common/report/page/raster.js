// Turns cells into colours. Where many share a pixel, it shows the one that matters most.

/** @typedef {import('./cells.js').Cells} Cells */

/** Brightness rises all the way, so the scale also reads in grey and to the colour-blind. */
const RAMP = [
  [38, 44, 120],
  [40, 94, 160],
  [32, 148, 144],
  [120, 200, 88],
  [252, 236, 60],
];
export const NAN_COLOR = [255, 0, 255];
export const INF_COLOR = [255, 40, 20];

/** @param {number[]} color */
export function cssColor(color) {
  return `rgb(${color.join(' ')})`;
}

export const RAMP_STYLE = `linear-gradient(to right, ${RAMP.map(cssColor).join(', ')})`;

const SHADES = Array.from({length: 256}, (_, shade) => {
  const position = (shade / 255) * (RAMP.length - 1);
  const stop = Math.min(Math.floor(position), RAMP.length - 2);
  return RAMP[stop].map((from, i) =>
    Math.round(from + (RAMP[stop + 1][i] - from) * (position - stop)),
  );
});

/**
 * The ways to give an item of several lanes one colour, the usual one first.
 * @param {Cells} cells @param {boolean} errors
 */
export function laneChoices({lanes, entry}, errors) {
  const names = lanes.map((lane) => lane.name);
  if (lanes.length === 1) return names;
  if (errors) return ['any', ...names];
  if (entry.channels?.includes('b') && lanes.length >= 3) return ['colour', ...names];
  return lanes[0].member.name ? names : ['length', ...names];
}

/** An array as one choice of lane shows it. */
export class Picture {
  /** @param {Cells} cells @param {string} choice @param {boolean} errors Then 0 is no value. */
  constructor(cells, choice, errors) {
    const own = cells.lanes.filter((lane) => lane.name === choice);
    const channels = choice === 'colour' ? (cells.entry.channels ?? '') : '';
    this.cells = cells;
    this.choice = choice;
    this.errors = errors;
    this.rgb = channels ? [...'rgb'].map((letter) => cells.lanes[channels.indexOf(letter)]) : [];
    this.values = new Float64Array(cells.length);
    this.blank = cells.absent.slice();
    /**
     * The cells that differ, or that have a NaN or an infinity in any lane.
     * @type {number[]}
     */
    this.marks = [];
    this.nan = 0;
    this.inf = 0;
    this.low = Infinity;
    this.high = -Infinity;
    const shown = own.length ? own : channels ? this.rgb : cells.lanes;
    for (let cell = 0; cell < cells.length; cell++) {
      if (!cells.absent[cell]) this.measure(cell, shown);
    }
    if (channels && this.low >= 0 && this.high <= 1) [this.low, this.high] = [0, 1];
  }

  /** @param {number} value */
  widen(value) {
    if (!Number.isFinite(value)) return;
    this.low = Math.min(this.low, value);
    this.high = Math.max(this.high, value);
  }

  /** @param {number} cell @param {import('./scalars.js').Lane[]} shown */
  measure(cell, shown) {
    let marked = false;
    for (const lane of this.cells.lanes) {
      const scalar = this.cells.number(cell, lane);
      marked ||= this.errors ? scalar !== 0 : !Number.isFinite(scalar);
      if (Number.isNaN(scalar)) this.nan++;
      else if (!Number.isFinite(scalar)) this.inf++;
    }
    if (marked) this.marks.push(cell);
    let value = this.choice === 'length' ? 0 : -Infinity;
    for (const lane of shown) {
      const scalar = this.cells.number(cell, lane);
      if (this.rgb.length) this.widen(scalar);
      const combines = this.choice === 'length' && Number.isFinite(value + scalar);
      value = combines
        ? Math.hypot(value, scalar)
        : Math.max(value, shown.length > 1 ? Math.abs(scalar) : scalar);
    }
    this.values[cell] = value;
    if (this.errors && value === 0) this.blank[cell] = 1;
    else if (!this.rgb.length) this.widen(value);
  }

  /**
   * From 0 to 255. Halved, two large doubles cannot overflow.
   * @param {number} value
   */
  shade(value) {
    const span = this.high / 2 - this.low / 2;
    return span > 0 ? Math.round((255 * (value / 2 - this.low / 2)) / span) : 128;
  }

  /** @param {number} cell */
  color(cell) {
    const value = this.values[cell];
    if (!Number.isFinite(value)) return Number.isNaN(value) ? NAN_COLOR : INF_COLOR;
    if (!this.rgb.length) return SHADES[this.shade(value)];
    return this.rgb.map((lane) => this.shade(this.cells.number(cell, lane)));
  }

  /**
   * The cell to show of a box: a NaN, or else the largest; -1 if all are blank.
   * @param {number} columns Of the whole array.
   * @param {number} x @param {number} y @param {number} width @param {number} height
   */
  strongest(columns, x, y, width, height) {
    let best = -1;
    let largest = -1;
    for (let row = y; row < y + height; row++) {
      const end = Math.min(row * columns + Math.min(x + width, columns), this.values.length);
      for (let cell = row * columns + x; cell < end; cell++) {
        const magnitude = Math.abs(this.values[cell]);
        if (this.blank[cell] || magnitude <= largest) continue;
        if (Number.isNaN(magnitude)) return cell;
        best = cell;
        largest = magnitude;
      }
    }
    return best;
  }

  /**
   * A pixel for each box of `bin` cells, from the box numbered `first` on. Each is x, then y.
   * @param {number} columns @param {number[]} first @param {number[]} size @param {number[]} bin
   */
  paint(columns, first, size, bin) {
    const image = new ImageData(size[0], size[1]);
    for (let y = 0, at = 0; y < size[1]; y++) {
      for (let x = 0; x < size[0]; x++, at += 4) {
        const cell = this.strongest(
          columns,
          (first[0] + x) * bin[0],
          (first[1] + y) * bin[1],
          bin[0],
          bin[1],
        );
        if (cell < 0) continue;
        image.data.set(this.color(cell), at);
        image.data[at + 3] = 255;
      }
    }
    const canvas = document.createElement('canvas');
    [canvas.width, canvas.height] = size;
    canvas.getContext('2d')?.putImageData(image, 0, 0);
    return canvas;
  }
}
