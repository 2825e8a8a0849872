// Shows one array in its versions, with the controls, the colour key and the chosen element.
import {colorKey, overviewNote, valueText} from './captions.js';
import {coordinates, loadCells, product} from './cells.js';
import {data} from './data.js';
import {button, element, redraw} from './dom.js';
import {amend, here} from './place.js';
import {Plot} from './plot.js';
import {laneChoices, Picture} from './raster.js';
import {PLAIN_TYPES} from './scalars.js';
import {STEERING_HINT} from './steering.js';
import {count} from './words.js';

/**
 * @typedef {import('./cells.js').Cells} Cells
 * @typedef {import('./scalars.js').Lane} Lane
 * @typedef {{name: string, cells: Cells}} Layer The one named "error" has errors, and not values.
 * @typedef {{layer: Layer, item: number, lane: Lane}} Choice
 *
 * @typedef {object} Subject
 * @property {string} name
 * @property {Record<string, ArrayNumber | undefined>} layers Of one shape, by their names.
 * @property {string} usual The layer that is shown at first.
 * @property {Place} place What leads to it.
 * @property {number} firstIndex Of the first element.
 * @property {(choice: Choice) => number} [indexOf] Where indices do not follow the items' order.
 * @property {(choice: Choice, index: number) => Promise<Content[]>} explain
 * @property {(layer: Layer) => Content[]} footer
 */

/**
 * Reads "64,512", "64x-1" or the length of a row. Nothing if that does not hold the items.
 * @param {string} typed @param {number} items
 */
function parseShape(typed, items) {
  const sizes = typed
    .split(/[\s,x×()[\]]+/i)
    .filter(Boolean)
    .map(Number);
  if (sizes.length === 1) sizes.unshift(-1);
  const open = sizes.indexOf(-1);
  if (open >= 0) sizes[open] = Math.ceil(items / -product(sizes));
  const spare = product(sizes) - items;
  const fits = spare === 0 || (open === 0 && spare < items);
  return fits && sizes.length && sizes.every((size) => Number.isInteger(size) && size > 0)
    ? sizes
    : undefined;
}

/**
 * @param {string} label @param {string} key @param {string[]} names @param {string} current
 * @param {(changes: Place) => void} change
 */
function chooser(label, key, names, current, change) {
  const select = element('select', '', ...names.map((name) => new Option(name)));
  select.value = current;
  select.dataset.key = key;
  select.onchange = () => change({[key]: select.value});
  return element('label', '', `${label} `, select);
}

export class Viewer {
  /** @param {Subject} subject */
  constructor(subject) {
    this.subject = subject;
    this.plot = new Plot(
      (item) => this.hover(item),
      (item) => this.choose(item),
    );
    this.controls = element('div', 'bar controls');
    this.key = element('div', 'key');
    this.readout = element('p', 'readout muted');
    this.chosen = element('div', 'element');
    this.footer = element('div', '');
    this.element = element(
      'div',
      'viewer',
      this.controls,
      this.key,
      this.readout,
      this.plot.canvas,
      this.chosen,
      this.footer,
    );
    /** @type {Layer[]} */
    this.layers = [];
    /** @type {Picture | undefined} */
    this.picture = undefined;
    /** @type {Layer | undefined} */
    this.layer = undefined;
    this.shape = [1];
    /** Counts the places asked for, so that a slow answer does not replace a later one. */
    this.turn = 0;
  }

  /** @param {Place} changes */
  change(changes) {
    amend({...this.subject.place, ...changes});
  }

  /** @param {string} typeName */
  async load(typeName) {
    const layers = Object.entries(this.subject.layers).map(async ([name, number]) => {
      const cells = await loadCells(number ?? -1, name === 'error' ? '' : typeName);
      return cells?.length ? [{name, cells}] : [];
    });
    return (await Promise.all(layers)).flat();
  }

  /**
   * The lane of an item that the picture is about.
   * @param {number} item
   */
  laneOf(item) {
    const picture = /** @type {Picture} */ (this.picture);
    const {cells, errors} = picture;
    const own = cells.lanes.findIndex((lane) => lane.name === picture.choice);
    const cell = cells.cellOf(item);
    const values = cell < 0 ? [] : cells.lanes.map((lane) => cells.number(cell, lane));
    const marked = values.findIndex((value) => (errors ? value !== 0 : !Number.isFinite(value)));
    return own >= 0 && (marked < 0 || !Number.isFinite(values[own]) || (errors && values[own]))
      ? own
      : Math.max(marked, 0);
  }

  /** @param {number} item @param {number} laneNumber */
  elementName(item, laneNumber) {
    const {type, lanes} = this.layers[0].cells;
    const first = this.shape.length > 1 ? 0 : this.subject.firstIndex / type.scalars;
    const lane = lanes[laneNumber]?.name;
    return `${this.subject.name}[${coordinates(first + item, this.shape)}]${lane ? `.${lane}` : ''}`;
  }

  /** @param {number} item @param {number} laneNumber */
  valuesText(item, laneNumber) {
    return this.layers
      .map((layer) => `${layer.name} ${valueText(layer, item, laneNumber)}`)
      .join(', ');
  }

  /** @param {number} item */
  hover(item) {
    const layer = this.layer;
    if (item < 0 || !layer) {
      const [x, y] = this.plot.bin;
      const crowded = x * y > 1 ? ` A pixel shows the largest of ${y} by ${x} values.` : '';
      this.readout.textContent = `${STEERING_HINT} Choose: click, arrows.${crowded}`;
    } else if (
      this.picture?.errors ||
      layer.cells.lanes.some(({name}) => name === this.picture?.choice)
    ) {
      const lane = this.laneOf(item);
      this.readout.textContent = `${this.elementName(item, lane)}: ${this.valuesText(item, lane)}`;
    } else {
      const values = layer.cells.lanes.map((_, lane) => valueText(layer, item, lane));
      this.readout.textContent = `${this.elementName(item, -1)}: ${layer.name} (${values.join(', ')})`;
    }
  }

  /** @param {number} item @param {number} laneNumber */
  indexOf(item, laneNumber) {
    const {type, lanes} = this.layers[0].cells;
    return this.subject.firstIndex + item * type.scalars + lanes[laneNumber].index;
  }

  /** @param {number} item */
  choose(item) {
    this.change({at: String(this.indexOf(item, this.laneOf(item)))});
  }

  /** @param {Picture} picture @param {number} item Goes round, from this one on. */
  chooseNextMark({marks, cells}, item) {
    const from = item < 0 ? -1 : cells.cellOver(item);
    this.choose(cells.itemOf(marks.find((cell) => cell > from) ?? marks[0]));
  }

  /** @param {Place} place @param {boolean} fits */
  shapeField(place, fits) {
    const field = element('input', 'shape');
    const {cells} = /** @type {Picture} */ (this.picture);
    field.value = place.shape ?? '';
    field.placeholder = cells.shape.join(',');
    field.title = 'Sizes such as 64,512, or the length of a row';
    field.dataset.key = 'shape';
    field.onchange = () => setTimeout(() => this.change({shape: field.value.trim()}));
    const complaint = fits
      ? ''
      : element('span', 'bad', ` does not hold ${count(cells.items)} items`);
    return element('label', '', 'Shape ', field, complaint);
  }

  /** @param {Place} place @param {Layer} layer @param {boolean} fits @param {number[]} chosen */
  drawControls(place, layer, fits, [item, laneNumber]) {
    const picture = /** @type {Picture} */ (this.picture);
    const {cells} = layer;
    const change = (/** @type {Place} */ changes) => this.change(changes);
    const at = item < 0 ? '' : String(this.indexOf(item, laneNumber));
    const tabs = this.layers.map(({name}) => {
      const tab = button(name, () => change({show: name, at}));
      tab.ariaPressed = String(name === layer.name);
      return tab;
    });
    const lanes = laneChoices(cells, picture.errors);
    const untyped =
      data.types[cells.entry.type].members[0].scalar === 'byte' &&
      !cells.picks &&
      !('error' in this.subject.layers);
    const types = ['byte', ...Object.keys(PLAIN_TYPES)];
    const next = picture.errors ? 'Next difference' : 'Next NaN or Inf';
    redraw(
      this.controls,
      element('span', 'tabs', ...tabs),
      untyped
        ? chooser('Read as', 'type', types, cells.type.name, (type) =>
            change({...type, at: '', shape: ''}),
          )
        : '',
      lanes.length > 1 ? chooser('Lane', 'lane', lanes, picture.choice, change) : '',
      cells.picks ? '' : this.shapeField(place, fits),
      picture.marks.length ? button(next, () => this.chooseNextMark(picture, item)) : '',
      button('+', () => this.plot.zoom(2), 'Zoom in'),
      button('−', () => this.plot.zoom(0.5), 'Zoom out'),
      button('Fit', () => this.plot.zoom(0)),
    );
  }

  /** @param {Picture} picture @param {number} chosen */
  drawPlot(picture, chosen) {
    const {shape} = this;
    const flat = shape.length === 1;
    const width = flat ? picture.cells.width : shape[shape.length - 1];
    const first = this.subject.firstIndex / picture.cells.type.scalars;
    /** @type {((number: number) => string)[]} */
    const labels = flat
      ? [(x) => `+${x}`, (y) => String(first + y * width)]
      : [String, (y) => coordinates(y, shape.slice(0, -1)).join(',')];
    this.plot.show({picture, width, labels, chosen});
  }

  /**
   * The element that the place names, or else the first marked one.
   * @param {Place} place
   */
  chosenIn(place) {
    const {cells, marks} = /** @type {Picture} */ (this.picture);
    const at = Number(place.at) - this.subject.firstIndex;
    const item = Math.floor(at / cells.type.scalars);
    const lane = cells.lanes.findIndex(({index}) => index === at % cells.type.scalars);
    if (lane >= 0 && item >= 0 && item < cells.items) return [item, lane];
    return marks.length ? [cells.itemOf(marks[0]), this.laneOf(cells.itemOf(marks[0]))] : [-1, 0];
  }

  /** @param {Layer} layer @param {number} item @param {number} laneNumber */
  async describe(layer, item, laneNumber) {
    if (item < 0) return [];
    const choice = {layer, item, lane: layer.cells.lanes[laneNumber]};
    const index = this.subject.indexOf?.(choice) ?? this.indexOf(item, laneNumber);
    const name = this.elementName(item, laneNumber);
    const also = name.endsWith(`[${index}]`) ? '' : ` (index ${index})`;
    const values = element(
      'p',
      '',
      element('b', '', name),
      `${also}: ${this.valuesText(item, laneNumber)}`,
    );
    return [values, ...(await this.subject.explain(choice, index))];
  }

  async show() {
    const place = here();
    const turn = ++this.turn;
    const typeName = 'error' in this.subject.layers ? '' : (place.type ?? '');
    this.element.ariaBusy = 'true';
    const layers = await this.load(typeName);
    if (turn !== this.turn) return;
    this.layers = layers;
    const named = (/** @type {string} */ wanted) => layers.find(({name}) => name === wanted);
    const layer = named(place.show) ?? named(this.subject.usual) ?? layers[0];
    if (!layer) return this.change({type: ''});
    this.layer = layer;
    const {cells} = layer;
    const choices = laneChoices(cells, layer.name === 'error');
    const lane = choices.includes(place.lane) ? place.lane : choices[0];
    if (this.picture?.cells !== cells || this.picture.choice !== lane) {
      this.picture = new Picture(cells, lane, layer.name === 'error');
    }
    const shape = place.shape && !cells.picks ? parseShape(place.shape, cells.items) : cells.shape;
    this.shape = shape ?? cells.shape;
    const [item, laneNumber] = this.chosenIn(place);
    this.drawControls(place, layer, Boolean(shape), [item, laneNumber]);
    this.key.replaceChildren(...colorKey(this.picture));
    this.drawPlot(this.picture, item);
    redraw(
      this.footer,
      cells.picks ? element('p', 'muted', overviewNote(cells)) : '',
      ...this.subject.footer(layer),
    );
    const description = await this.describe(layer, item, laneNumber);
    if (turn !== this.turn) return;
    redraw(this.chosen, ...description);
    this.element.ariaBusy = 'false';
  }
}
