// The zoomable timeline. The events of a row are sorted and apart, so drawing it takes one search
// for each pixel, however many events it has.

/**
 * @typedef {{name: Name, start: number, end: number, launch: number}} Slice
 * @typedef {{track: Track, label: string, slices: Slice[]}} Lane
 */

const LABEL_WIDTH = 210, LANE_HEIGHT = 20, AXIS_HEIGHT = 20;
const MOST_LANES = 500, DEEPEST_NESTING = 12, NARROWEST_NS = 100;

/**
 * Puts each slice on the first lane where it fits.
 * @param {Track} track @param {Slice[]} slices
 */
function stack(track, slices) {
  const label = severalProcesses ? `[${track.process}] ${track.name}` : track.name;
  /** @type {Lane[]} */
  const lanes = [];
  for (const slice of slices.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const free = lanes.find(lane => lane.slices[lane.slices.length - 1].end <= slice.start);
    if (free) free.slices.push(slice);
    else if (lanes.length < DEEPEST_NESTING) {
      lanes.push({track, label: lanes.length ? '' : label, slices: [slice]});
    }
  }
  return lanes;
}

function makeLanes() {
  const tracks = data.tracks.map(track => ({track, slices: /** @type {Slice[]} */ ([])}));
  for (let at = 0, values = data.events; at < values.length; at += 5) {
    const start = Number(values[at + 2]), end = start + Number(values[at + 3]);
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
  for (let high = slices.length; low < high;) {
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

class Timeline {
  /** @param {(process: number, id: number) => void} onChoose */
  constructor(onChoose) {
    const lanes = makeLanes();
    this.lanes = lanes.slice(0, MOST_LANES);
    this.lanesLeftOut = lanes.length - this.lanes.length;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    this.canvas.style.height = `${AXIS_HEIGHT + this.lanes.length * LANE_HEIGHT}px`;
    this.length = Math.max(data.stats.run_ns, NARROWEST_NS);
    this.from = 0;
    this.span = this.length;
    /** @type {Launch | undefined} */
    this.chosen = undefined;
    this.listen(onChoose);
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

  /** @param {number} factor @param {number} fixed The part of the width that stays in place. */
  zoom(factor, fixed = 0.5) {
    const span = Math.max(this.span * factor, NARROWEST_NS);
    this.show(this.from + (this.span - span) * fixed, span);
  }

  showDeviceWork() {
    const lanes = this.lanes.filter(lane => lane.track.device);
    const from = Math.min(...lanes.map(({slices}) => slices[0].start));
    const to = Math.max(...lanes.map(({slices}) => slices[slices.length - 1].end));
    if (lanes.length) this.show(from - (to - from) * 0.02, (to - from) * 1.04);
    else this.show(0, this.length);
  }

  /** @param {Launch} launch */
  showLaunch(launch) {
    for (const {track, slices} of this.lanes) {
      const slice = track.process === launch.process && slices.find(s => s.launch === launch.id);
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
    const pixel = this.span / this.width, time = this.from + (event.offsetX - LABEL_WIDTH) * pixel;
    const slice = [time, time - 2 * pixel]
      .map(from => lane.slices[firstEnding(lane.slices, from, 0)])
      .find(near => near && near.start <= time + 2 * pixel);
    return {lane, slice};
  }

  /** @param {MouseEvent} event */
  hover(event) {
    const {lane, slice} = this.hit(event), tip = byId('tip');
    tip.hidden = !slice && !(lane && event.offsetX < LABEL_WIDTH);
    tip.textContent = !slice ? lane?.track.name ?? '' :
      `${text(slice.name)}${slice.launch < 0 ? '' : `, launch ${slice.launch}`}\n` +
      `${duration(slice.end - slice.start)}, at ${duration(slice.start)}`;
    tip.style.left = `${Math.min(event.clientX + 12, innerWidth - 260)}px`;
    tip.style.top = `${event.clientY + 16}px`;
  }

  /** @param {(process: number, id: number) => void} onChoose */
  listen(onChoose) {
    const canvas = this.canvas;
    let dragged = 0;
    canvas.onwheel = event => {
      if (event.offsetX < LABEL_WIDTH) return;
      event.preventDefault();
      this.from += event.deltaX * this.span / this.width;
      const factor = 1.003 ** (event.deltaY * (event.deltaMode ? 30 : 1));
      this.zoom(factor, (event.offsetX - LABEL_WIDTH) / this.width);
    };
    canvas.onpointerdown = event => {
      dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = event => {
      if (!event.buttons) return this.hover(event);
      dragged += Math.abs(event.movementX);
      this.show(this.from - event.movementX * this.span / this.width, this.span);
    };
    canvas.onpointerleave = () => { byId('tip').hidden = true; };
    canvas.onclick = event => {
      const {lane, slice} = this.hit(event);
      if (dragged < 4 && slice && slice.launch >= 0) onChoose(lane.track.process, slice.launch);
    };
    canvas.onkeydown = ({key}) => {
      if (key === '+' || key === '=' || key === '-') this.zoom(key === '-' ? 2 : 0.5);
      if (key === 'ArrowLeft') this.show(this.from - this.span / 5, this.span);
      if (key === 'ArrowRight') this.show(this.from + this.span / 5, this.span);
    };
    byId('zoom-in').onclick = () => this.zoom(0.5);
    byId('zoom-out').onclick = () => this.zoom(2);
    byId('zoom-device').onclick = () => this.showDeviceWork();
    byId('zoom-all').onclick = () => this.show(0, this.length);
    addEventListener('resize', () => this.draw());
    matchMedia('(prefers-color-scheme: dark)').onchange = () => this.draw();
  }

  /** @param {string} label @param {number} x @param {number} y @param {number} room */
  write(label, x, y, room) {
    let fitting = label.slice(0, room / 4);
    while (fitting && this.pen.measureText(fitting).width > room) fitting = fitting.slice(0, -1);
    this.pen.fillText(fitting, x, y + LANE_HEIGHT / 2);
  }

  /** @param {(name: string) => string} color */
  drawAxis(color) {
    const rough = this.span * 110 / this.width, power = 10 ** Math.floor(Math.log10(rough));
    const step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
    const exponent = Math.min(Math.floor(Math.log10(this.from + this.span) / 3), 3);
    const decimals = Math.max(3 * exponent - Math.floor(Math.log10(step)), 0);
    const unit = ['ns', '\u00b5s', 'ms', 's'][exponent];
    for (let tick = Math.ceil(this.from / step); tick * step < this.from + this.span; tick++) {
      const x = LABEL_WIDTH + (tick * step - this.from) * this.width / this.span;
      this.pen.fillStyle = color('--line');
      this.pen.fillRect(Math.round(x), 0, 1, this.canvas.clientHeight);
      this.pen.fillStyle = color('--muted');
      this.write(`${(tick * step / 1000 ** exponent).toFixed(decimals)} ${unit}`, x + 4, 0, 105);
    }
  }

  /** @param {Lane} lane @param {number} y @param {number} width @param {string} outline */
  drawLane({track, slices}, y, width, outline) {
    const pen = this.pen, scale = width / this.span, to = this.from + this.span;
    for (let i = firstEnding(slices, this.from, 0); i < slices.length && slices[i].start < to;) {
      const slice = slices[i], name = text(slice.name);
      const left = Math.max((slice.start - this.from) * scale, 0);
      const right = Math.max(Math.min((slice.end - this.from) * scale, width), left + 1);
      pen.fillStyle = sliceColor(track, name);
      pen.fillRect(LABEL_WIDTH + left, y + 2, right - left - Number(right - left > 4), LANE_HEIGHT - 4);
      pen.fillStyle = '#11151b';
      if (right - left > 30) this.write(name, LABEL_WIDTH + left + 3, y, right - left - 6);
      if (slice.launch === this.chosen?.id && track.process === this.chosen.process) {
        pen.strokeStyle = outline;
        pen.strokeRect(LABEL_WIDTH + left, y + 1.5, right - left, LANE_HEIGHT - 3);
      }
      i = firstEnding(slices, this.from + right / scale, i + 1);
    }
  }

  draw() {
    const {canvas, pen, width} = this, style = getComputedStyle(canvas);
    const color = (/** @type {string} */ name) => style.getPropertyValue(name);
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '11px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    pen.lineWidth = 2;
    this.drawAxis(color);
    this.lanes.forEach((lane, index) => {
      const y = AXIS_HEIGHT + index * LANE_HEIGHT;
      pen.fillStyle = color('--line');
      if (lane.label) pen.fillRect(0, y, LABEL_WIDTH + width, 1);
      pen.fillStyle = color('--text');
      this.write(lane.label, 0, y, LABEL_WIDTH - 8);
      this.drawLane(lane, y, width, color('--text'));
    });
  }
}
