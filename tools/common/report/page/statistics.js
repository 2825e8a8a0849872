// A run's totals and tables. Where the export was filtered, each says whether it is.
import {filterText} from './commands.js';
import {data} from './data.js';
import {addNote, byId, element} from './dom.js';
import {launchPlace, link} from './place.js';
import {Table} from './table.js';
import {count, duration, size} from './words.js';

/** @template Row @typedef {import('./table.js').Column<Row>} Column */

/** The options that bear on a total of any events, and on one that depends on the kernels. */
const ON_EVENTS = ['process', 'name', 'thread', 'from', 'to'];
export const ON_KERNELS = [...ON_EVENTS, 'kernel', 'range'];

/** @param {string[]} options */
export function filteredMark(options) {
  if (!filterText(...options)) return '';
  const mark = element('span', 'filtered', 'filtered');
  mark.title = `Only ${filterText(...options)}`;
  return mark;
}

export function drawFigures() {
  const {summary, stats} = data;
  const [launches, calls] = /** @type {const} */ (['launches', 'calls']).map((key) =>
    summary.processes.reduce((sum, process) => sum + process[key], 0),
  );
  const listed = data.launches.length + data.launches_left_out;
  const untimed = stats.untimed && !stats.device_busy_ns;
  /** @type {[string, string, string[]][]} */
  const figures = [
    [
      'launches',
      (filterText(...ON_KERNELS) && listed < launches ? `${count(listed)} of ` : '') +
        count(launches),
      ON_KERNELS,
    ],
    ['calls', count(calls), ['process']],
    ['run', duration(stats.run_ns), []],
    ['device busy', untimed ? 'unknown' : duration(stats.device_busy_ns), ON_KERNELS],
    ['device idle', untimed ? 'unknown' : duration(stats.device_idle_ns), ON_KERNELS],
    ['host waiting', duration(stats.waiting_ns), ON_KERNELS],
    ['capture overhead', duration(stats.overhead_ns), ON_EVENTS],
  ];
  for (const [label, value, options] of figures) {
    byId('figures').append(
      element(
        'div',
        '',
        element('b', '', value),
        element('span', 'muted', label),
        filteredMark(options),
      ),
    );
  }
  if (filterText(...ON_KERNELS)) {
    addNote(
      '',
      `This report has only ${filterText(...ON_KERNELS)}. What is marked`,
      filteredMark(ON_KERNELS),
      ' counts only that; the rest is of the whole run.',
    );
  }
}

/**
 * @param {string} name @param {string} counted @param {Total[]} totals
 * @returns {Column<Total>[]}
 */
export function totalColumns(
  name,
  counted,
  totals,
  whole = totals.reduce((sum, t) => sum + t.total_ns, 0),
) {
  return [
    {title: name, value: (total) => total.name},
    {title: counted, value: (total) => total.count, format: count},
    {title: 'Total', value: (total) => total.total_ns, format: duration},
    {
      title: 'Share',
      value: (total) => total.total_ns,
      format: (ns) => `${((100 * ns) / (whole || 1)).toFixed(1)}%`,
    },
    {title: 'Mean', value: (total) => total.mean_ns ?? -1, format: duration},
    {title: 'Max', value: (total) => total.max_ns ?? -1, format: duration},
  ];
}

/**
 * @template Row
 * @param {string} title @param {string[]} options @param {Column<Row>[]} columns
 * @param {Row[]} rows @param {(row: Row) => Place} [placeOf]
 */
function addTable(title, options, columns, rows, placeOf) {
  const parent = element('div', '');
  const heading = element('h2', '', title, filteredMark(options));
  if (rows.length) byId('more').append(element('section', 'card', heading, parent));
  return new Table(parent, columns, rows, placeOf);
}

/** @param {string} title @param {string[]} options @param {string} counted @param {Total[]} paths */
function addPaths(title, options, counted, paths) {
  addTable(title, options, totalColumns('Call path', counted, paths).slice(0, 4), paths);
}

function addWaste() {
  const {waste} = data.stats;
  /** @type {Column<Waste>[]} */
  const columns = [
    {title: 'Finding', value: ({place, message}) => (place ? `${place}: ${message}` : message)},
    {
      title: 'Launch',
      value: ({launch}) => launch ?? -1,
      format: String,
      draw: ({process, launch}) =>
        launch === undefined ? '' : link(launchPlace(process, launch), `${launch}`),
    },
    {title: 'Time', value: (finding) => finding.total_ns || -1, format: duration},
    {
      title: 'Bytes',
      value: (finding) => finding.bytes,
      format: (bytes) => (bytes ? size(bytes) : '-'),
    },
  ];
  return addTable('Waste', ON_KERNELS, columns, waste, (finding) => ({
    waste: String(waste.indexOf(finding) + 1),
  }));
}

/** @returns {Table<Waste>} Its rows are places too. */
export function drawTables() {
  const {stats} = data;
  const waste = addWaste();
  addTable(
    'Operators',
    ON_KERNELS,
    totalColumns('Operator', 'Launches', stats.operators),
    stats.operators,
    ({name, look_at}) => ({q: name, kernel: '', ...launchPlace(look_at.process, look_at.id)}),
  );
  addTable(
    'Markers',
    ON_KERNELS,
    [
      ...totalColumns('Marker', 'Count', stats.markers, stats.run_ns),
      {title: 'In kernels', value: (total) => total.device_ns, format: duration},
    ],
    stats.markers,
  );
  addTable(
    'Copies',
    ON_EVENTS,
    [
      ...totalColumns('Direction', 'Count', stats.copies),
      {title: 'Bytes', value: (total) => total.bytes, format: size},
    ],
    stats.copies,
  );
  addTable(
    'API functions',
    ON_EVENTS,
    totalColumns('Function', 'Calls', stats.functions),
    stats.functions,
  );
  addPaths('Device time by call path', ON_KERNELS, 'Count', stats.device_callers);
  addPaths('Host time by call path', ON_EVENTS, 'Samples', stats.host_callers);
  addPaths('Host time while the device was idle', ON_KERNELS, 'Samples', stats.idle_callers);
  addTable(
    'Host time by function',
    ON_EVENTS,
    [
      {title: 'Function', value: (time) => time.name},
      {title: 'Self', value: (time) => time.self_ns, format: duration},
      {title: 'Total', value: (time) => time.total_ns, format: duration},
    ],
    stats.host_functions,
  );
  return waste;
}
