// Makes elements, and keeps the reader's focus and view while they change.
import {shortName} from './data.js';

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {Content[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} action @param {string} title */
export function button(label, action, title = label) {
  const made = element('button', '', label);
  made.onclick = action;
  made.dataset.key = title;
  if (title !== label) made.title = made.ariaLabel = title;
  return made;
}

/** @param {string} className @param {Content[]} content */
export function addNote(className, ...content) {
  byId('notes').append(element('p', className, ...content));
}

/**
 * A table whose cells are given. A title that starts with a space is that of numbers.
 * @param {string[]} titles @param {Content[][]} rows
 */
export function plainTable(titles, rows) {
  /** @param {'th' | 'td'} tag @param {Content[]} cells */
  const line = (tag, cells) =>
    element(
      'tr',
      '',
      ...cells.map((cell, i) => element(tag, titles[i][0] === ' ' ? 'num' : '', cell)),
    );
  return element('table', '', line('th', titles), ...rows.map((cells) => line('td', cells)));
}

/**
 * Its short form, which shows the whole name to a pointer.
 * @param {string} name
 */
export function kernelName(name) {
  const parts = shortName(name).split(/(?<=[_<])/);
  const made = element('span', '', ...parts.flatMap((part) => [part, element('wbr', '')]));
  if (shortName(name) !== name) made.title = name;
  return made;
}

/**
 * Replaces the children. If one had the focus, the new one with its `data-key` gets it, or else the
 * parent.
 * @param {HTMLElement} parent @param {Content[]} children
 */
export function redraw(parent, ...children) {
  const active = /** @type {HTMLElement} */ (document.activeElement);
  const hadFocus = parent.contains(active);
  parent.replaceChildren(...children);
  if (!hadFocus) return;
  const keyed = /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll('[data-key]'));
  const heir = [...keyed].find((each) => each.dataset.key === active.dataset.key);
  if (!heir) parent.tabIndex = -1;
  (heir ?? parent).focus({preventScroll: true});
}

/**
 * Scrolls until the details can be read. Below their list, they leave that in view if it fits.
 * @param {boolean} alone They need the whole screen.
 */
export function revealDetails(alone = false) {
  const top = byId('details').getBoundingClientRect().top;
  const list = byId('list').getBoundingClientRect();
  const room = alone ? 8 : 0.55 * innerHeight;
  if (top >= 0 && top <= room) return;
  scrollBy(0, top - (list.bottom <= top ? Math.min(top - list.top, room) : 8));
}
