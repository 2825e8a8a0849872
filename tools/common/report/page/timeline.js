// The zoomable timeline. The events of a row are sorted and apart, so drawing it takes one search
// for each pixel, however many events it has.
import {data, severalProcesses, shortName, text} from './data.js';
import {byId} from './dom.js';
import {go, launchPlace} from './place.js';
import {fitted, freshPen, STEERING_HINT, steer, themeColor} from './steering.js';
import {duration, roundStep, TIME_UNITS} from './words.js';

/**
 * @typedef {{name: Name, start: number, end: number, launch: number}} Slice
 * @typedef {{track: Track, label: string, slices: Slice[]}} Row
 * @typedef {import('./data.js').Launch} Launch
 */

const LABEL_WIDTH = 210;
const LANE_HEIGHT = 20;
const AXIS_HEIGHT = 20;
const MOST_LANES = 500;
const DEEPEST_NESTING = 12;
const NARROWEST_NS = 100;

/**
 * Puts each slice on the first lane where it fits.
 * @param {Track} track @param {Slice[]} slices
 */
function stack(track, slices) {
  const label = severalProcesses ? `[${track.process}] ${track.name}` : track.name;
  /** @type {Row[]} */
  const lanes = [];
  for (const slice of slices.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const free = lanes.find((lane) => lane.slices[lane.slices.length - 1].end <= slice.start);
    if (free) free.slices.push(slice);
    else if (lanes.length < DEEPEST_NESTING) {
      lanes.push({track, label: lanes.length ? '' : label, slices: [slice]});
    }
  }
  return lanes;
}

function makeLanes() {
  const tracks = data.tracks.map((track) => ({track, slices: /** @type {Slice[]} */ ([])}));
  for (let at = 0, values = data.events; at < values.length; at += 5) {
    const start = Number(values[at + 2]);
    const end = start + Number(values[at + 3]);
    const slice = {name: values[at + 1], start, end, launch: Number(values[at + 4])};
    tracks[Number(values[at])].slices.push(slice);
  }
  return tracks
    .sort((a, b) => a.track.process - b.track.process || a.track.order - b.track.order)
    .flatMap(({track, slices}) => stack(track, slices));
}

/**
 * The first slice from `low` on that ends at `time` or later.
 * @param {Slice[]} slices @param {number} time @param {number} low
 */
function firstEnding(slices, time, low) {
  for (let high = slices.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (slices[middle].end < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {Track} track @param {string} name */
function sliceColor(track, name) {
  if (track.overhead) return 'hsl(220 8% 68%)';
  let hash = 0;
  for (let i = 0; i < name.length && i < 80; i++) hash = (hash * 31 + name.charCodeAt(i)) % 3607;
  return `hsl(${(hash * 137) % 360} ${track.device ? '70% 68%' : '38% 74%'})`;
}

export class Timeline {
  constructor() {
    const lanes = makeLanes();
    this.lanes = lanes.slice(0, MOST_LANES);
    this.lanesLeftOut = lanes.length - this.lanes.length;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
    this.canvas.style.height = `${AXIS_HEIGHT + this.lanes.length * LANE_HEIGHT}px`;
    this.length = Math.max(data.stats.run_ns, NARROWEST_NS);
    this.from = 0;
    this.span = this.length;
    /** @type {Launch | undefined} */
    this.chosen = undefined;
    steer(this);
    byId('hint').textContent = STEERING_HINT;
    byId('zoom-in').onclick = () => this.zoom(2);
    byId('zoom-out').onclick = () => this.zoom(0.5);
    byId('zoom-device').onclick = () => this.showDeviceWork();
    byId('zoom-all').onclick = () => this.show(0, this.length);
  }

  get width() {
    return Math.max(this.canvas.clientWidth - LABEL_WIDTH, 1);
  }

  /** @param {number} from @param {number} span */
  show(from, span) {
    this.span = Math.min(Math.max(span, NARROWEST_NS), this.length);
    this.from = Math.min(Math.max(from, 0), this.length - this.span);
    this.draw();
  }

  /** @param {number} factor @param {number} x The pixel that stays in place. */
  zoom(factor, x = LABEL_WIDTH + this.width / 2) {
    const span = Math.max(this.span / factor, NARROWEST_NS);
    this.show(this.from + ((this.span - span) * Math.max(x - LABEL_WIDTH, 0)) / this.width, span);
  }

  /** @param {number} x */
  pan(x) {
    this.show(this.from + (x * this.span) / this.width, this.span);
  }

  /** @param {number} x @param {number} y */
  step(x, y) {
    this.pan((x * this.width) / 5);
    byId('scroller').scrollBy(0, y * LANE_HEIGHT);
  }

  showDeviceWork() {
    const lanes = this.lanes.filter((lane) => lane.track.device);
    const from = Math.min(...lanes.map(({slices}) => slices[0].start));
    const to = Math.max(...lanes.map(({slices}) => slices[slices.length - 1].end));
    if (lanes.length) this.show(from - (to - from) * 0.02, (to - from) * 1.04);
    else this.show(0, this.length);
  }

  /** @param {Launch} launch */
  showLaunch(launch) {
    for (const {track, slices} of this.lanes) {
      const slice = track.process === launch.process && slices.find((s) => s.launch === launch.id);
      if (slice) {
        const length = slice.end - slice.start;
        this.show(slice.start - 5 * length, 11 * length);
      }
    }
  }

  /** @param {MouseEvent} event */
  hit(event) {
    const lane = this.lanes[Math.floor((event.offsetY - AXIS_HEIGHT) / LANE_HEIGHT)];
    if (!lane || event.offsetX < LABEL_WIDTH) return {lane};
    const pixel = this.span / this.width;
    const time = this.from + (event.offsetX - LABEL_WIDTH) * pixel;
    const slice = [time, time - 2 * pixel]
      .map((from) => lane.slices[firstEnding(lane.slices, from, 0)])
      .find((near) => near && near.start <= time + 2 * pixel);
    return {lane, slice};
  }

  /** @param {MouseEvent} [event] */
  hover(event) {
    const tip = byId('tip');
    tip.hidden = true;
    if (!event) return;
    const {lane, slice} = this.hit(event);
    tip.hidden = !slice && !(lane && event.offsetX < LABEL_WIDTH);
    tip.textContent = !slice
      ? (lane?.track.name ?? '')
      : `${shortName(text(slice.name))}${slice.launch < 0 ? '' : `, launch ${slice.launch}`}\n` +
        `${duration(slice.end - slice.start)}, at ${duration(slice.start)}`;
    tip.style.left = `${Math.max(Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 24), 0)}px`;
    tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight)}px`;
  }

  /** @param {MouseEvent} event */
  pick(event) {
    const {lane, slice} = this.hit(event);
    if (slice && slice.launch >= 0) go(launchPlace(lane.track.process, slice.launch));
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawAxis(pen) {
    const step = roundStep((this.span * 110) / this.width);
    const exponent = Math.min(Math.floor(Math.log10(this.from + this.span) / 3), 3);
    const decimals = Math.max(3 * exponent - Math.floor(Math.log10(step)), 0);
    for (let tick = Math.ceil(this.from / step); tick * step < this.from + this.span; tick++) {
      const x = LABEL_WIDTH + ((tick * step - this.from) * this.width) / this.span;
      const label = `${((tick * step) / 1000 ** exponent).toFixed(decimals)} ${TIME_UNITS[exponent]}`;
      pen.fillStyle = themeColor('line');
      pen.fillRect(Math.round(x), 0, 1, this.canvas.clientHeight);
      pen.fillStyle = themeColor('muted');
      if (x + 4 + pen.measureText(label).width <= this.canvas.clientWidth) {
        pen.fillText(label, x + 4, AXIS_HEIGHT / 2);
      }
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {Row} lane @param {number} y */
  drawLane(pen, {track, slices}, y) {
    const width = this.width;
    const scale = width / this.span;
    const to = this.from + this.span;
    for (let i = firstEnding(slices, this.from, 0); i < slices.length && slices[i].start < to; ) {
      const slice = slices[i];
      const name = shortName(text(slice.name));
      const left = Math.max((slice.start - this.from) * scale, 0);
      const right = Math.max(Math.min((slice.end - this.from) * scale, width), left + 1);
      pen.fillStyle = sliceColor(track, name);
      pen.fillRect(
        LABEL_WIDTH + left,
        y + 2,
        right - left - Number(right - left > 4),
        LANE_HEIGHT - 4,
      );
      pen.fillStyle = '#11151b';
      if (right - left > 30) {
        pen.fillText(
          fitted(pen, name, right - left - 6),
          LABEL_WIDTH + left + 3,
          y + LANE_HEIGHT / 2,
        );
      }
      if (slice.launch === this.chosen?.id && track.process === this.chosen.process) {
        pen.strokeRect(LABEL_WIDTH + left, y + 1.5, right - left, LANE_HEIGHT - 3);
      }
      i = firstEnding(slices, this.from + right / scale, i + 1);
    }
  }

  draw() {
    const pen = freshPen(this.canvas);
    pen.lineWidth = 2;
    pen.strokeStyle = themeColor('text');
    this.drawAxis(pen);
    this.lanes.forEach((lane, index) => {
      const y = AXIS_HEIGHT + index * LANE_HEIGHT;
      pen.fillStyle = themeColor('line');
      if (lane.label) pen.fillRect(0, y, LABEL_WIDTH + this.width, 1);
      pen.fillStyle = themeColor('text');
      pen.fillText(fitted(pen, lane.label, LABEL_WIDTH - 8), 0, y + LANE_HEIGHT / 2);
      this.drawLane(pen, lane, y);
    });
  }
}
