// What the page shows is what its address says, so that every view has a link and Back works.
import {severalProcesses} from './data.js';
import {element} from './dom.js';

/** The keys that say what the viewer shows, cleared. */
export const NO_VIEW = {arg: '', show: '', at: '', lane: '', shape: '', type: ''};

/** @type {(place: Place) => void} */
let showPlace = () => {};

/** @returns {Place} */
export function here() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Place} changes An empty value removes its key. */
function addressOf(changes) {
  const entries = Object.entries({...here(), ...changes}).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

/** @param {Place} changes */
export function go(changes) {
  if (addressOf(changes) !== addressOf({})) history.pushState(null, '', addressOf(changes));
  showPlace(here());
}

/**
 * For a step too small for Back.
 * @param {Place} changes
 */
export function amend(changes) {
  history.replaceState(null, '', addressOf(changes));
  showPlace(here());
}

/** @param {Place} changes @param {Content[]} content */
export function link(changes, ...content) {
  const made = element('a', '', ...content);
  made.href = addressOf(changes);
  made.onclick = (event) => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  };
  return made;
}

/** @param {number} process @param {number} id @returns {Place} */
export function launchPlace(process, id) {
  return {
    process: severalProcesses ? String(process) : '',
    launch: String(id),
    ...NO_VIEW,
    waste: '',
  };
}

/**
 * Ties the search box to the key `q`.
 * @param {HTMLInputElement} box @param {() => void} onEnter
 */
export function followSearch(box, onEnter) {
  let typing = false;
  box.oninput = () => {
    (typing ? amend : go)({q: box.value, kernel: ''});
    typing = true;
  };
  box.onblur = () => {
    typing = false;
  };
  box.onkeydown = ({key}) => {
    if (key !== 'Enter') return;
    typing = false;
    onEnter();
  };
}

/** @param {(place: Place) => void} show Is called now, and whenever the place changes. */
export function followPlace(show) {
  showPlace = show;
  addEventListener('hashchange', () => show(here()));
  show(here());
}
