// The viewer's canvas: a picture between axes, which zooms and pans. Pairs are x, then y.
import {element} from './dom.js';
import {cssColor, INF_COLOR, NAN_COLOR} from './raster.js';
import {freshPen, steer, themeColor} from './steering.js';
import {roundStep} from './words.js';

/**
 * @typedef {object} Scene
 * @property {import('./raster.js').Picture} picture
 * @property {number} width Of a row, in items.
 * @property {((number: number) => string)[]} labels Of a column, and of a row.
 * @property {number} chosen An item, or -1.
 */

const AXIS_TOP = 20;
const TALLEST = 384;
const LARGEST_CELL = 48;
const RING = 8;
const MOST_RINGS = 100;

export class Plot {
  /** @param {(item: number) => void} onHover @param {(item: number) => void} onPick */
  constructor(onHover, onPick) {
    this.canvas = element('canvas', 'plot');
    this.canvas.ariaLabel = 'The values. W and S zoom, and the arrows choose an element';
    this.onHover = onHover;
    this.onPick = onPick;
    /** @type {Scene | undefined} */
    this.scene = undefined;
    this.magnified = 1;
    /** In items. */
    this.size = [1, 1];
    this.corner = [0, 0];
    /** In pixels: where the picture starts, the room that it has, and the size of an item. */
    this.start = [0, AXIS_TOP];
    this.room = [1, 1];
    this.scale = [1, 1];
    steer(this);
  }

  /** @param {Scene} scene */
  show(scene) {
    const size = [scene.width, Math.ceil(scene.picture.cells.items / scene.width)];
    const moved = scene.chosen !== this.scene?.chosen;
    if (String(size) !== String(this.size)) this.magnified = 1;
    this.scene = scene;
    this.size = size;
    this.layOut();
    if (moved) this.centreOnChosen(false);
    this.draw();
  }

  /** Items are square, unless the picture would be a mere line. */
  layOut() {
    const {size, scene} = this;
    if (!scene) return;
    this.start[0] = 12 + 7.2 * scene.labels[1](size[1] - 1).length;
    const width = Math.max(this.canvas.clientWidth - this.start[0] - 2, 1);
    const square = Math.min(width / size[0], TALLEST / size[1], LARGEST_CELL);
    const whole = size.map((items) => Math.max(square, Math.min(96 / items, LARGEST_CELL / 2)));
    this.magnified = Math.max(Math.min(this.magnified, LARGEST_CELL / Math.min(...whole)), 1);
    this.scale = whole.map((pixels) => Math.min(pixels * this.magnified, LARGEST_CELL));
    this.room = [Math.min(width, size[0] * this.scale[0]), size[1] * whole[1]];
    this.canvas.style.height = `${Math.ceil(AXIS_TOP + this.room[1] + RING)}px`;
    this.corner = this.corner.map((first, i) =>
      Math.max(Math.min(first, size[i] - this.room[i] / this.scale[i]), 0),
    );
  }

  /**
   * The pixel in the middle of an item.
   * @param {number} item
   */
  pixelOf(item) {
    return [item % this.size[0], Math.floor(item / this.size[0])].map(
      (at, i) => this.start[i] + (at + 0.5 - this.corner[i]) * this.scale[i],
    );
  }

  /** @param {number[]} pixel */
  holds(pixel) {
    return pixel.every((at, i) => at >= this.start[i] && at < this.start[i] + this.room[i]);
  }

  /** @param {boolean} always Also if it is in view. */
  centreOnChosen(always) {
    const pixel = this.pixelOf(this.scene?.chosen ?? -1);
    if (!this.scene || this.scene.chosen < 0 || (!always && this.holds(pixel))) return;
    this.corner = this.corner.map(
      (first, i) => first + (pixel[i] - this.start[i] - this.room[i] / 2) / this.scale[i],
    );
  }

  /**
   * Without a pixel to keep in place, it closes in on the chosen item.
   * @param {number} factor @param {number} [x] @param {number} [y]
   */
  zoom(factor, x, y) {
    const kept = [x, y].map((at, i) => (at === undefined ? this.room[i] / 2 : at - this.start[i]));
    const items = kept.map((pixels, i) => this.corner[i] + pixels / this.scale[i]);
    this.magnified *= factor;
    this.layOut();
    this.corner = items.map((at, i) => at - kept[i] / this.scale[i]);
    if (x === undefined) this.centreOnChosen(true);
    this.draw();
  }

  /** @param {number} x @param {number} y */
  pan(x, y) {
    this.corner = [x, y].map((pixels, i) => this.corner[i] + pixels / this.scale[i]);
    this.draw();
  }

  /** @param {number} x @param {number} y */
  step(x, y) {
    if (!this.scene) return;
    const {chosen, width, picture} = this.scene;
    const {block, items} = picture.cells;
    const item = chosen < 0 ? 0 : chosen + x * block[0] + y * block[1] * width;
    if (item >= 0 && item < items) this.onPick(item);
  }

  /** The cells that make up one pixel. */
  get bin() {
    const block = this.scene?.picture.cells.block ?? [1, 1];
    return this.scale.map((pixels, i) => Math.ceil(1 / (pixels * block[i]) - 1e-9));
  }

  /**
   * The item that a pixel shows, or a small marked one next to it; -1 if none.
   * @param {MouseEvent} event
   */
  itemUnder({offsetX, offsetY}) {
    const pixel = [offsetX + 0.5, offsetY + 0.5];
    if (!this.scene || !this.holds(pixel)) return -1;
    const {picture, width} = this.scene;
    const {cells} = picture;
    const ringed = this.rings().find((ring) =>
      ring.pixel.every((at, i) => Math.abs(at - pixel[i]) <= RING / 2),
    );
    if (ringed) return cells.itemOf(ringed.cell);
    const [x, y] = pixel.map((at, i) =>
      Math.floor(this.corner[i] + (at - this.start[i]) / this.scale[i]),
    );
    const bin = this.bin;
    const [left, top] = [x, y].map((at, i) => Math.floor(at / cells.block[i] / bin[i]) * bin[i]);
    const cell = picture.strongest(Math.ceil(width / cells.block[0]), left, top, bin[0], bin[1]);
    return cell >= 0 ? cells.itemOf(cell) : y * width + x < cells.items ? y * width + x : -1;
  }

  /** @param {MouseEvent} [event] */
  hover(event) {
    this.onHover(event ? this.itemUnder(event) : -1);
  }

  /** @param {MouseEvent} event */
  pick(event) {
    const item = this.itemUnder(event);
    if (item >= 0) this.onPick(item);
  }

  /** The marked cells that are too small and too lonely to be noticed. */
  rings() {
    if (!this.scene || Math.min(...this.scale) >= 2 * RING) return [];
    const {marks, cells} = this.scene.picture;
    /** @type {Map<number, {cell: number, pixel: number[], company: number}>} */
    const squares = new Map();
    for (const cell of marks.length > 1 << 18 ? [] : marks) {
      const pixel = this.pixelOf(cells.itemOf(cell));
      if (!this.holds(pixel)) continue;
      const key = Math.floor(pixel[0] / RING / 2) * 4096 + Math.floor(pixel[1] / RING / 2);
      const square = squares.get(key) ?? {cell, pixel, company: 0};
      square.company++;
      squares.set(key, square);
    }
    const lonely = [...squares.values()].filter(({company}) => company <= 4);
    return lonely.length <= MOST_RINGS ? lonely : [];
  }

  /** @param {CanvasRenderingContext2D} pen @param {Scene} scene */
  drawPicture(pen, {picture, width}) {
    const {start, room, corner, scale, bin} = this;
    const block = picture.cells.block;
    const items = bin.map((cells, i) => cells * block[i]);
    const first = corner.map((at, i) => Math.floor(at / items[i]));
    const size = first.map(
      (from, i) => Math.ceil((corner[i] + room[i] / scale[i]) / items[i]) - from,
    );
    const [x, y] = first.map((from, i) => start[i] + (from * items[i] - corner[i]) * scale[i]);
    const image = picture.paint(Math.ceil(width / block[0]), first, size, bin);
    pen.save();
    pen.rect(start[0], start[1], room[0], room[1]);
    pen.fillStyle = themeColor('stripe');
    pen.fill();
    pen.clip();
    pen.imageSmoothingEnabled = false;
    pen.drawImage(image, x, y, size[0] * items[0] * scale[0], size[1] * items[1] * scale[1]);
    pen.restore();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Scene} scene */
  drawAxes(pen, {labels}) {
    const {start, room, corner, scale, size} = this;
    pen.fillStyle = themeColor('muted');
    for (const axis of [0, 1]) {
      const spacing = axis ? 28 : 24 + 8 * labels[0](size[0]).length;
      const rough = spacing / scale[axis];
      const binary = Number.isInteger(Math.log2(size[axis]));
      const step = binary ? 2 ** Math.max(Math.ceil(Math.log2(rough)), 0) : roundStep(rough);
      pen.textAlign = axis ? 'right' : 'center';
      for (let tick = Math.ceil((corner[axis] - 0.5) / step) * step; ; tick += step) {
        const at = start[axis] + (tick + 0.5 - corner[axis]) * scale[axis];
        if (at >= start[axis] + room[axis]) break;
        const label = labels[axis](tick);
        if (axis) {
          pen.fillRect(start[0] - 4, at - 0.5, 4, 1);
          pen.fillText(label, start[0] - 7, at);
        } else if (at + pen.measureText(label).width / 2 <= this.canvas.clientWidth) {
          pen.fillRect(at - 0.5, start[1] - 4, 1, 4);
          pen.fillText(label, at, start[1] - 11);
        }
      }
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {string} color Over a wider white line. */
  outline(pen, color) {
    for (const [style, width] of /** @type {const} */ ([
      ['#fff', 4],
      [color, 2],
    ])) {
      pen.strokeStyle = style;
      pen.lineWidth = width;
      pen.stroke();
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {Scene} scene */
  drawMarks(pen, {picture, chosen}) {
    for (const {cell, pixel} of this.rings()) {
      const values = picture.cells.lanes.map((lane) => picture.cells.number(cell, lane));
      const special = values.some(Number.isNaN) ? NAN_COLOR : INF_COLOR;
      pen.beginPath();
      pen.arc(pixel[0], pixel[1], RING + Math.min(...this.scale) / 2, 0, 2 * Math.PI);
      this.outline(pen, values.every(Number.isFinite) ? '#e07000' : cssColor(special));
    }
    const pixel = this.pixelOf(chosen);
    if (chosen < 0 || !this.holds(pixel)) return;
    const [width, height] = this.scale.map((pixels) => Math.max(pixels, 3) + 4);
    pen.beginPath();
    pen.rect(pixel[0] - width / 2, pixel[1] - height / 2, width, height);
    this.outline(pen, '#000');
  }

  draw() {
    if (!this.scene || !this.canvas.clientWidth) return;
    this.layOut();
    const pen = freshPen(this.canvas);
    this.drawPicture(pen, this.scene);
    this.drawAxes(pen, this.scene);
    this.drawMarks(pen, this.scene);
    this.hover();
  }
}
