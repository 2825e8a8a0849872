// The details of one launch.
import {command, copyButton, exportWords, launchWords, TYPE_WORDS, wholeName} from './commands.js';
import {data, Lack, severalProcesses, specialsOf} from './data.js';
import {button, element, kernelName, plainTable, redraw} from './dom.js';
import {here, launchPlace, link, NO_VIEW} from './place.js';
import {sourceSection} from './source.js';
import {Viewer} from './viewer.js';
import {duration, specials} from './words.js';
import {positionOf, writerOf} from './writers.js';

/** @typedef {import('./data.js').Argument} Argument */

/** @param {Argument} argument */
function nameOf({id, name}) {
  return /^\D/.test(name) ? name : `arg${id}`;
}

/** @param {Argument} argument */
function hasValues({before, after}) {
  return Boolean(data.arrays[before]?.items || data.arrays[after]?.items);
}

/** @param {Argument} argument @param {boolean} after */
function specialsIn(argument, after) {
  const found = specialsOf(after ? argument.after : argument.before, argument.facts, after);
  return found ? specials(found) : '';
}

/** @param {Argument} argument */
function memoryCell(argument) {
  const [before, after] = [false, true].map((when) => specialsIn(argument, when));
  const found =
    before === after ? [after] : [before && `${before} before`, after && `${after} after`];
  const lines = found.filter(Boolean).map((line) => element('div', 'bad', line));
  return element('span', 'unbroken', ['', 'same', 'changed'][argument.changed + 1], ...lines);
}

/**
 * The one to show first: where NaN or Inf appear, or else an output.
 * @param {Argument[]} list
 */
function usualArgument(list) {
  const shown = list.filter(hasValues);
  const rank = (/** @type {Argument} */ argument) =>
    2 * Number(Boolean(specialsIn(argument, true))) + Number(argument.changed > 0);
  return shown.sort((a, b) => rank(b) - rank(a))[0];
}

export class LaunchPanel {
  /**
   * @param {HTMLElement} parent @param {import('./data.js').Launch} launch
   * @param {() => void} onLocate
   */
  constructor(parent, launch, onLocate) {
    const {source, within, reason} = launch.details;
    this.launch = launch;
    this.list = launch.arguments;
    this.words = launchWords(0, launch.process, launch.id);
    this.table = element('div', 'arguments');
    this.memory = element('div', '');
    /** @type {Argument | undefined} */
    this.argument = undefined;
    /** @type {Viewer | undefined} */
    this.viewer = undefined;
    const title = `Launch ${launch.id}${severalProcesses ? ` of process ${launch.process}` : ''}: `;
    const time = launch.ns < 0 ? 'No device time' : duration(launch.ns);
    const address = () => (here().launch ? location.href : link(this.place, '').href);
    redraw(
      parent,
      element(
        'div',
        'bar',
        element('h2', '', title, launch.origin || kernelName(launch.kernel)),
        button('Show in timeline', onLocate),
        copyButton('Copy link', address),
      ),
      launch.origin ? element('p', 'muted', kernelName(launch.kernel)) : '',
      wholeName(launch.kernel),
      element('p', 'muted', [time, `size ${launch.shape}`, within].filter(Boolean).join(', ')),
      reason
        ? element('p', '', `It cannot be replayed: ${reason}.`)
        : command(['clreplay', ...this.words, '--profile']),
      this.table,
      this.memory,
      element('div', 'advice', ...this.advice()),
      sourceSection(source, launch.kernel),
    );
  }

  get place() {
    return launchPlace(this.launch.process, this.launch.id);
  }

  /** How to see the memory that the page lacks. @returns {Content[]} */
  advice() {
    const {id, details} = this.launch;
    const numbers = this.list.flatMap(({before, after}) => [before, after]);
    const note = (/** @type {Content[]} */ ...content) => element('p', 'muted', ...content);
    const again = [
      'For its values, run the app again under ',
      element('code', '', `clcapture --kernel ${id}`),
      '.',
    ];
    if (numbers.includes(Lack.unreadable)) return [note('Some of its memory is damaged.')];
    if (numbers.some((n) => n === Lack.noRoom || (n >= 0 && !data.arrays[n].items))) {
      return [
        note('The report had no room for all its memory. This writes one that has:'),
        command(exportWords(this.words, id)),
      ];
    }
    if (!numbers.includes(Lack.notSaved) || details.kept === 'never') return [];
    if (details.kept === 'digests')
      return [note('This capture has digests, and no values. ', ...again)];
    if (details.kept === 'none' || details.kept === 'left out' || details.reason) {
      return [note('The capture does not have its memory. ', ...again)];
    }
    const why =
      details.kept === 'uploads'
        ? 'This capture has only what the host uploaded.'
        : 'The capture lacks some of its memory.';
    const copy = `launch${id}.capture`;
    return [
      note(`${why} A replay computes the rest:`),
      command(['clreplay', ...this.words, '-o', copy], exportWords([copy], id)),
    ];
  }

  /** @param {Argument} argument @param {import('./viewer.js').Layer} layer */
  typeWords(argument, {cells}) {
    const chosen = cells.type !== data.types[cells.entry.type];
    return [...TYPE_WORDS, ...(chosen ? ['--type', `${argument.id}=${cells.type.name}`] : [])];
  }

  /** @param {Argument} argument @returns {import('./viewer.js').Subject} */
  subjectOf(argument) {
    const {process, id} = this.launch;
    const words = [...this.words, '--arg', argument.id];
    const {before, after, facts} = argument;
    return {
      name: nameOf(argument),
      layers: {before, after},
      usual: 'after',
      place: {process: this.place.process, launch: String(id), arg: argument.id},
      firstIndex: 0,
      indexOf: ({layer, item, lane}) => {
        const {size, scalars} = layer.cells.type;
        const position = positionOf(facts, item, size) - (facts.pointer ?? 0);
        return Math.floor(position / size) * scalars + lane.index;
      },
      explain: async ({layer, item, lane}, index) => {
        const {type} = layer.cells;
        const spot = {
          argument,
          position: positionOf(facts, item, type.size) + lane.offset,
          size: lane.member.size,
        };
        const history = ['clinspect', 'history', ...words, ...this.typeWords(argument, layer)];
        return [
          element(
            'p',
            'writer',
            ...(await writerOf(process, spot, layer.name === 'after', type.name)),
          ),
          index < 0 ? '' : command([...history, '--index', String(index)]),
        ];
      },
      footer: (layer) => {
        const when = layer.name === 'after' ? 'post' : 'pre';
        const file = `launch${id}-${nameOf(argument)}-${when}.npy`;
        return [
          layer.cells.picks && data.launches.length > 1 ? command(exportWords(this.words, id)) : '',
          command([
            'clinspect',
            'dump',
            ...words,
            ...this.typeWords(argument, layer),
            `--${when}`,
            '-o',
            file,
          ]),
        ];
      },
    };
  }

  drawTable() {
    const rows = this.list.map((argument) => {
      const {id, name, type, value} = argument;
      const label = /^\D/.test(name) ? `${id}\u00a0${name}` : id;
      const anchor = link({...this.place, ...NO_VIEW, arg: id}, label);
      anchor.dataset.key = `argument ${id}`;
      return [hasValues(argument) ? anchor : label, type, value, memoryCell(argument)];
    });
    const table = plainTable(['Argument', 'Type', 'Value', 'Memory'], rows);
    if (this.argument) table.rows[this.list.indexOf(this.argument) + 1].className = 'chosen';
    redraw(this.table, rows.length ? table : '');
  }

  /** @param {Place} place */
  show(place) {
    const named = this.list.find((each) => each.id === place.arg && hasValues(each));
    const argument = named ?? usualArgument(this.list);
    if (argument !== this.argument || !this.table.firstChild) {
      this.argument = argument;
      this.viewer = argument && new Viewer(this.subjectOf(argument));
      this.drawTable();
      const unwritten =
        argument?.before === Lack.unwritten ? ', which nothing had written before' : '';
      const title = argument ? element('h3', '', `Memory of ${nameOf(argument)}${unwritten}`) : '';
      redraw(this.memory, title, this.viewer?.element ?? '');
    }
    this.viewer?.show();
  }
}
