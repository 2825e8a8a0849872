// What the timeline and the viewer share: a canvas that the pointer and the keys zoom and pan.

/**
 * Places and distances are pixels of the canvas.
 * @typedef {object} Steered
 * @property {HTMLCanvasElement} canvas
 * @property {(factor: number, x?: number, y?: number) => void} zoom Above 1, it comes closer.
 * @property {(x: number, y: number) => void} pan
 * @property {(event?: MouseEvent) => void} hover Without an event, the pointer has left.
 * @property {(event: MouseEvent) => void} pick
 * @property {(x: number, y: number) => void} step For an arrow key.
 * @property {() => void} draw
 */

export const STEERING_HINT = 'Zoom: W, S, Ctrl+wheel. Pan: A, D, drag.';

/** @param {Steered} target @returns {Record<string, () => void>} */
function keysOf(target) {
  return {
    w: () => target.zoom(1.5),
    s: () => target.zoom(1 / 1.5),
    a: () => target.pan(-target.canvas.clientWidth / 8, 0),
    d: () => target.pan(target.canvas.clientWidth / 8, 0),
    '+': () => target.zoom(2),
    '=': () => target.zoom(2),
    '-': () => target.zoom(0.5),
    arrowleft: () => target.step(-1, 0),
    arrowright: () => target.step(1, 0),
    arrowup: () => target.step(0, -1),
    arrowdown: () => target.step(0, 1),
  };
}

/** @param {Steered} target */
export function steer(target) {
  const canvas = target.canvas;
  const keys = keysOf(target);
  let dragged = 0;
  canvas.tabIndex = 0;
  // A plain wheel belongs to the page. A pinch comes as a wheel with Ctrl.
  canvas.onwheel = (event) => {
    const unit = event.deltaMode ? 30 : 1;
    if (event.ctrlKey || event.metaKey) {
      target.zoom(1.004 ** (-event.deltaY * unit), event.offsetX, event.offsetY);
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      target.pan(event.deltaX * unit, 0);
    } else {
      return;
    }
    event.preventDefault();
  };
  canvas.onpointerdown = (event) => {
    dragged = 0;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!event.buttons) return target.hover(event);
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    target.pan(-event.movementX, -event.movementY);
  };
  canvas.onpointerleave = () => target.hover();
  canvas.onclick = (event) => {
    if (dragged < 4) target.pick(event);
  };
  canvas.onkeydown = (event) => {
    const action = keys[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
  new ResizeObserver(() => requestAnimationFrame(() => target.draw())).observe(canvas);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => target.draw());
}

/**
 * Clears the canvas, and gives a pen that counts in the page's pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '11px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  return pen;
}

/** @param {string} name Of a colour in the style sheet. */
export function themeColor(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}

/**
 * A label that does not fit loses its middle, and shows that it did.
 * @param {CanvasRenderingContext2D} pen @param {string} label @param {number} room
 */
export function fitted(pen, label, room) {
  if (label.length < room && pen.measureText(label).width <= room) return label;
  for (let kept = Math.min(label.length - 1, Math.floor(room / 4)); kept >= 3; kept--) {
    const tail = Math.floor(kept / 3);
    const shorter = `${label.slice(0, kept - tail)}…${label.slice(-tail)}`;
    if (pen.measureText(shorter).width <= room) return shorter;
  }
  return '';
}
