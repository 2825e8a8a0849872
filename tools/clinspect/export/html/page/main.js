// Fills the page, and ties the timeline, the tables and the launch panel together.

/** @param {string} className @param {string} message */
function addNote(className, message) {
  byId('notes').append(element('p', className, message));
}

/** @param {Process} process */
function drawTrouble({process, incomplete, first_failed_build, in_progress: {launches: running, calls}}) {
  const unfinished = [
    ...running.map(({id, last_id, kernel}) =>
      `launch ${id} (${kernel})${last_id > id ? ` or a later one up to ${last_id}` : ''}`),
    ...calls.map(call => call.function),
  ];
  if (incomplete) addNote('bad', `Process ${process} is incomplete: ${incomplete}.`);
  if (first_failed_build) addNote('bad', `A build failed in process ${process}. ${first_failed_build.error}`);
  if (unfinished.length) addNote('bad', `In progress in process ${process}: ${unfinished.join(', ')}.`);
}

function drawSummary() {
  const {summary, stats} = data;
  byId('command').textContent = summary.command.join(' ');
  byId('facts').textContent =
    [...summary.devices, summary.ending, size(summary.size_bytes)].filter(Boolean).join(' \u00b7 ');
  if (summary.fault) addNote('bad', `In process ${summary.fault.process}, ${summary.fault.text}.`);
  summary.processes.forEach(drawTrouble);
  summary.notes.forEach(note => addNote('muted', note));
  const untimed = stats.untimed && !stats.device_busy_ns;
  const figures = {
    'launches': count(summary.processes.reduce((sum, process) => sum + process.launches, 0)),
    'calls': count(summary.processes.reduce((sum, process) => sum + process.calls, 0)),
    'run': duration(stats.run_ns),
    'device busy': untimed ? 'unknown' : duration(stats.device_busy_ns),
    'device idle': untimed ? 'unknown' : duration(stats.device_idle_ns),
    'host waiting': duration(stats.waiting_ns),
    'capture overhead': duration(stats.overhead_ns),
  };
  for (const [label, value] of Object.entries(figures)) {
    byId('figures').append(element('div', '', element('b', '', value), element('span', 'muted', label)));
  }
}

/**
 * @param {string} name @param {string} counted @param {Total[]} totals
 * @returns {Column<Total>[]}
 */
function totalColumns(name, counted, totals, whole = totals.reduce((sum, t) => sum + t.total_ns, 0)) {
  return [
    {title: name, value: total => total.name},
    {title: counted, value: total => total.count, format: count},
    {title: 'Total', value: total => total.total_ns, format: duration},
    {title: 'Share', value: total => total.total_ns, format: ns => `${(100 * ns / (whole || 1)).toFixed(1)}%`},
    {title: 'Mean', value: total => total.mean_ns, format: duration},
    {title: 'Max', value: total => total.max_ns, format: duration},
  ];
}

/** @template Row @param {string} title @param {Column<Row>[]} columns @param {Row[]} rows */
function addTable(title, columns, rows) {
  if (rows.length === 0) return;
  const place = element('div', '');
  byId('more').append(element('section', 'card', element('h2', '', title), place));
  new Table(place, columns, rows);
}

/** @param {string} title @param {string} counted @param {Total[]} paths */
function addPaths(title, counted, paths) {
  addTable(title, totalColumns('Call path', counted, paths).slice(0, 4), paths);
}

function drawStatistics() {
  const {stats} = data;
  addTable('Waste', [
    {title: 'Finding', value: ({place, message}) => place ? `${place}: ${message}` : message},
    {title: 'Time', value: finding => finding.total_ns || -1, format: duration},
    {title: 'Bytes', value: finding => finding.bytes, format: bytes => bytes ? size(bytes) : '-'},
  ], stats.waste);
  addTable('Operators', totalColumns('Operator', 'Launches', stats.operators), stats.operators);
  addTable('Markers', [
    ...totalColumns('Marker', 'Count', stats.markers, stats.run_ns),
    {title: 'In kernels', value: total => total.device_ns, format: duration},
  ], stats.markers);
  addTable('Copies', [
    ...totalColumns('Direction', 'Count', stats.copies),
    {title: 'Bytes', value: total => total.bytes, format: size},
  ], stats.copies);
  addTable('API functions', totalColumns('Function', 'Calls', stats.functions), stats.functions);
  addPaths('Device time by call path', 'Count', stats.device_callers);
  addPaths('Host time by call path', 'Samples', stats.host_callers);
  addPaths('Host time while the device was idle', 'Samples', stats.idle_callers);
  addTable('Host time by function', [
    {title: 'Function', value: time => time.name},
    {title: 'Self', value: time => time.self_ns, format: duration},
    {title: 'Total', value: time => time.total_ns, format: duration},
  ], stats.host_functions);
}

/** @param {number} process @param {number} id */
function chooseLaunch(process, id) {
  const launch = findLaunch(process, id);
  launchTable.reveal(launch);
  kernelTable.reveal(data.stats.kernels.find(kernel => kernel.name === launch?.kernel));
  timeline.chosen = launch;
  timeline.draw();
  if (launch) drawLaunch(launch, () => timeline.showLaunch(launch));
  else byId('launch').replaceChildren(`Launch ${id} is not in this report. Export it with --kernel ${id}.`);
}

/** @param {Total} kernel */
function chooseKernel({name, look_at: {process, id}}) {
  search.value = name;
  launchTable.setRows(launches.filter(launch => launch.kernel === name));
  chooseLaunch(process, id);
}

/** @type {Column<Launch>[]} */
const launchColumns = [
  {title: 'Process', value: launch => launch.process, format: String},
  {title: 'Id', value: launch => launch.id, format: String},
  ...launches.some(launch => launch.origin)
    ? [{title: 'From', value: (/** @type {Launch} */ launch) => launch.origin}] : [],
  {title: 'Kernel', value: launch => launch.kernel},
  {title: 'Global / local', value: launch => launch.shape},
  {title: 'Time', value: launch => launch.ns, format: duration},
];

const search = /** @type {HTMLInputElement} */ (byId('search'));
const timeline = new Timeline(chooseLaunch);
const kernelTable = new Table(byId('kernels'), totalColumns('Kernel', 'Launches', data.stats.kernels),
  data.stats.kernels, chooseKernel);
const launchTable = new Table(byId('launches'), launchColumns.slice(severalProcesses ? 0 : 1),
  launches, launch => chooseLaunch(launch.process, launch.id));

search.oninput = () => launchTable.setRows(launches.filter(
  launch => launch.kernel.includes(search.value) || launch.origin.includes(search.value) ||
    String(launch.id) === search.value));

drawSummary();
drawStatistics();
if (data.launches_left_out || data.events_left_out || timeline.lanesLeftOut) {
  addNote('muted', 'This run is too large to show in full. ' +
    'Export a part of it with --process, --kernel, or --from and --to.');
}
timeline.showDeviceWork();
if (data.stats.kernels.length) {
  chooseLaunch(data.stats.kernels[0].look_at.process, data.stats.kernels[0].look_at.id);
} else {
  byId('launch').append(element('p', 'muted', 'No kernel was launched.'));
}
