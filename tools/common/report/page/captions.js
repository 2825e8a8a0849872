// What the viewer says of its picture and of a value.
import {element} from './dom.js';
import {cssColor, INF_COLOR, NAN_COLOR, RAMP_STYLE} from './raster.js';
import {scalarText} from './scalars.js';
import {count, rangeEnds, rounded} from './words.js';

/**
 * @typedef {import('./cells.js').Cells} Cells
 * @typedef {import('./raster.js').Picture} Picture
 * @typedef {import('./viewer.js').Layer} Layer
 */

/** An error of this size stands for any smaller one, as between 0 and -0. */
const LEAST_ERROR = 2 ** -126;

/** @param {string} style @param {string} label */
function swatch(style, label) {
  const box = element('i', '');
  box.style.background = style;
  return element('span', '', box, label);
}

/** @param {Picture} picture */
export function colorKey({low, high, errors, choice, rgb, cells, nan, inf}) {
  const meanings = {
    length: 'Length',
    any: 'Largest error of a lane',
    colour: 'Black to full colour',
  };
  const meaning =
    Reflect.get(meanings, choice) ??
    [choice, errors ? 'Absolute error' : 'Value'].filter(Boolean).join(': ');
  const [from, to] = rangeEnds(low, high).map((end, i) =>
    errors && [low, high][i] <= LEAST_ERROR ? '0' : end,
  );
  const ramp = element('i', 'ramp');
  ramp.style.background = rgb.length ? 'linear-gradient(to right, #000, #fff)' : RAMP_STYLE;
  const scale =
    low < high
      ? [`${from} `, ramp, to]
      : [low > high ? 'none is finite' : `all ${cells.picks ? 'shown are ' : ''}${from}`];
  const counted = cells.picks ? cells.entry : {nan, inf};
  const untyped = cells.lanes[0].member.scalar === 'byte';
  return [
    element('span', 'scale', `${meaning}: `, ...scale),
    untyped ? '' : swatch(cssColor(NAN_COLOR), `${count(counted.nan)} NaN`),
    untyped ? '' : swatch(cssColor(INF_COLOR), `${count(counted.inf)} Inf`),
    errors ? swatch('var(--stripe)', 'agrees') : '',
    cells.entry.unwritten.length ? swatch('var(--stripe)', 'never written') : '',
  ];
}

/** @param {Cells} cells */
export function overviewNote({block, entry: {low, high}}) {
  const range = typeof low === 'number' && typeof high === 'number' ? rangeEnds(low, high) : [];
  return (
    `This is an overview: of each ${block[1]} by ${block[0]} items, it has one that differs, a NaN or the largest. ` +
    `The counts are of all items${range.length ? `, whose values run from ${range.join(' to ')}` : ''}.`
  );
}

/** @param {Layer} layer @param {number} item @param {number} laneNumber */
export function valueText({name, cells}, item, laneNumber) {
  const cell = cells.cellOf(item);
  const lane = cells.lanes[laneNumber];
  if (cell < 0) return cells.isUnwritten(item) ? 'never written' : 'not in the overview';
  if (name !== 'error') return scalarText(cells.scalar(cell, lane), lane.member);
  const error = cells.number(cell, lane);
  if (error === 0) return 'none';
  if (error === LEAST_ERROR) return 'only in its bits';
  return Number.isFinite(error) ? rounded(error, 3) : scalarText(error, lane.member);
}
