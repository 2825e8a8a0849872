// The page of one run: ties its timeline, its tables and a launch's details together.
import {captureField, command, exportWords, launchWords} from './commands.js';
import {data, findLaunch, launches, severalProcesses, shortName} from './data.js';
import {addNote, button, byId, element, kernelName, redraw, revealDetails} from './dom.js';
import {LaunchPanel} from './launch.js';
import {followPlace, followSearch, go, here, launchPlace, link} from './place.js';
import {drawFigures, drawTables, filteredMark, ON_KERNELS, totalColumns} from './statistics.js';
import {Table} from './table.js';
import {Timeline} from './timeline.js';
import {count, duration, Query, size} from './words.js';

/** @typedef {import('./data.js').Launch} Launch */

/** @param {Process} process */
function noteTrouble({process, incomplete, first_failed_build, in_progress, kept, stopped}) {
  const who = severalProcesses ? `Process ${process}` : 'The run';
  const toLaunch = (/** @type {number} */ id) => link(launchPlace(process, id), `launch ${id}`);
  if (incomplete) addNote('bad', `${who} is incomplete: ${incomplete}.`);
  if (first_failed_build) addNote('bad', `${who} had a build fail. ${first_failed_build.error}`);
  for (const {id, last_id, kernel} of in_progress.launches) {
    const later = last_id > id ? ` or a later one up to ${last_id}` : '';
    addNote('bad', `${who} did not finish `, toLaunch(id), ' (', kernelName(kernel), `)${later}.`);
  }
  for (const call of in_progress.calls)
    addNote('bad', `${who} did not return from ${call.function}.`);
  if (kept) {
    addNote(
      '',
      `${who} was captured with --keep-last ${kept.launches}: all that is shown and counted is from `,
      toLaunch(kept.first_launch),
      ' on.',
    );
  }
  if (stopped) {
    addNote(
      '',
      `${who} saved no memory after `,
      toLaunch(stopped.id),
      `, which made ${stopped.value === 'nan' ? 'a NaN' : 'an Inf'}.`,
    );
  }
}

function drawSummary() {
  const {
    command: words,
    devices,
    ending,
    size_bytes,
    fault,
    processes,
    notes,
    numbers,
    numbers_launch,
  } = data.summary;
  document.title = data.captures[0].name;
  byId('title').textContent = words.join(' ') || document.title;
  byId('facts').textContent = [...devices, ending, size(size_bytes)].filter(Boolean).join(' · ');
  byId('paths').append(captureField(0, 'Capture'));
  if (fault) {
    const where = severalProcesses ? `Process ${fault.process}: ` : '';
    const suspect =
      fault.id === null
        ? ''
        : link(launchPlace(fault.process, fault.id), `Open launch ${fault.id}`);
    addNote('bad', `${where}${fault.text}. `, suspect);
  }
  processes.forEach(noteTrouble);
  if (numbers && numbers_launch) addNote('bad', link(launchPlace(...numbers_launch), numbers));
  else if (numbers)
    addNote('muted', `Numbers: ${numbers}`, filteredMark(['process', 'kernel', 'range']));
  for (const note of notes) addNote('muted', note);
  drawFigures();
}

function launchColumns() {
  /** @type {(import('./table.js').Column<Launch> | false)[]} */
  const columns = [
    {title: 'Id', value: (launch) => launch.id, format: String},
    severalProcesses && {title: 'Process', value: (launch) => launch.process, format: String},
    {title: 'Kernel', value: (launch) => launch.origin || launch.kernel, draw: launchName},
    {title: 'Size', value: (launch) => launch.shape, draw: (launch) => launchSize(launch.shape)},
    {title: 'Time', value: (launch) => launch.ns, format: duration},
    launches.some((launch) => launch.specials > 0) && {
      title: 'NaN, Inf',
      value: (launch) => launch.specials,
      format: count,
      draw: ({specials}) =>
        specials > 0 ? element('b', 'bad', count(specials)) : specials ? '?' : '0',
    },
  ];
  return columns.flatMap((column) => column || []);
}

/** @param {Launch} launch */
function launchName({origin, kernel}) {
  if (!origin) return kernelName(kernel);
  return element('div', '', origin, element('div', 'muted small', kernelName(kernel)));
}

/**
 * It may break only between the global and the local size.
 * @param {string} shape
 */
function launchSize(shape) {
  const parts = shape.split(/ (?=\/)/).flatMap((part) => [element('span', 'unbroken', part), ' ']);
  return element('span', '', ...parts);
}

function makeKernelTable() {
  const {kernels} = data.stats;
  const columns = totalColumns('Kernel', 'Launches', kernels);
  columns[0].draw = ({name}) => kernelName(name);
  return new Table(byId('kernels'), columns, kernels, ({name, look_at}) => ({
    q: '',
    kernel: shortName(name),
    ...launchPlace(look_at.process, look_at.id),
  }));
}

/** Where the trouble is, or else the launch that took longest. */
function usualLaunch() {
  const {fault, numbers_launch} = data.summary;
  const slowest = data.stats.kernels[0]?.look_at;
  return (
    (fault && findLaunch(fault.process, fault.id ?? -1)) ??
    (numbers_launch && findLaunch(...numbers_launch)) ??
    (slowest && findLaunch(slowest.process, slowest.id))
  );
}

/** @param {Place} place @returns {Content[]} */
function absentLaunch({process = '0', launch}) {
  if (!launch) return [element('p', 'muted', 'There is no launch to show.')];
  const own = data.summary.processes.find((each) => each.process === Number(process));
  const first = own?.kept?.first_launch ?? 0;
  const id = Number(launch);
  if (id < first) return [element('p', '', `Launch ${id} is gone: --keep-last dropped it.`)];
  if (!Number.isInteger(id)) return [element('p', '', `There is no launch ${launch}.`)];
  return [
    element('p', '', `Launch ${id} is not in this report. If the capture has it, this writes one:`),
    command(exportWords(launchWords(0, Number(process), id), id)),
  ];
}

export class RunPage {
  constructor() {
    drawSummary();
    byId('run').hidden = byId('kernel-card').hidden = false;
    byId('list-title').append('Launches', filteredMark(ON_KERNELS));
    for (const title of document.querySelectorAll('#run h2, #kernel-card h2'))
      title.append(filteredMark(ON_KERNELS));
    this.timeline = new Timeline();
    this.kernels = makeKernelTable();
    this.list = new Table(byId('rows'), launchColumns(), launches, ({process, id}) =>
      launchPlace(process, id),
    );
    this.waste = drawTables();
    this.search = /** @type {HTMLInputElement} */ (byId('search'));
    /** @type {LaunchPanel | undefined} */
    this.panel = undefined;
    /** @type {Place | undefined} */
    this.place = undefined;
    if (data.launches_left_out || data.events_left_out || this.timeline.lanesLeftOut) {
      addNote(
        'muted',
        'This run is too large to show in full. Export a part of it with --process, --kernel, or --from and --to.',
      );
    }
  }

  start() {
    this.timeline.showDeviceWork();
    followSearch(this.search, () => this.openFound());
    followPlace((place) => this.show(place));
  }

  openFound() {
    const {id} = new Query(here().q);
    const found = this.list.rows.find((launch) => launch.id === id) ?? this.list.rows[0];
    if (found) go(launchPlace(found.process, found.id));
    else if (id !== undefined) go(launchPlace(0, id));
    revealDetails();
  }

  /** @param {Place} place */
  filter({q = '', kernel}) {
    const query = new Query(q);
    const isListed = (/** @type {Launch} */ launch) =>
      (!kernel || shortName(launch.kernel) === kernel) &&
      query.matches(launch.id, launch.kernel, shortName(launch.kernel), launch.origin);
    if (this.search.value !== q) this.search.value = q;
    this.list.setRows(q || kernel ? launches.filter(isListed) : launches);
    const all = button('Show all', () => go({kernel: ''}));
    this.kernels.choose(data.stats.kernels.find(({name}) => shortName(name) === kernel));
    redraw(byId('only'), ...(kernel ? [element('span', 'muted', `Only ${kernel}`), all] : []));
  }

  /** @param {Place} place */
  open(place) {
    const launch = place.launch
      ? findLaunch(Number(place.process ?? 0), Number(place.launch))
      : usualLaunch();
    const locate = () => {
      if (launch) this.timeline.showLaunch(launch);
      this.timeline.canvas.focus();
    };
    this.panel = launch && new LaunchPanel(byId('details'), launch, locate);
    if (!launch) redraw(byId('details'), ...absentLaunch(place));
    this.timeline.chosen = launch;
    this.timeline.draw();
  }

  /** @param {Place} place */
  show(place) {
    const last = this.place;
    const changed = (/** @type {string[]} */ ...keys) =>
      !last || keys.some((key) => last[key] !== place[key]);
    const shown = this.panel?.launch;
    const stays =
      shown && String(shown.id) === place.launch && shown.process === Number(place.process ?? 0);
    const opens = changed('launch', 'process') && !stays;
    this.place = place;
    if (changed('q', 'kernel')) this.filter(place);
    if (opens) this.open(place);
    if (changed('launch', 'process', 'kernel')) this.list.choose(this.panel?.launch);
    this.panel?.show(place);
    if (place.launch && (opens || (changed('launch') && !place.arg)))
      revealDetails(Boolean(place.at));
    if (changed('waste')) this.waste.choose(data.stats.waste[Number(place.waste) - 1]);
    if (changed('waste') && place.waste) this.waste.parent.scrollIntoView({block: 'nearest'});
  }
}
