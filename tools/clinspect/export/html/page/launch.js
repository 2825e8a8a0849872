// The panel that shows one launch.

/**
 * @typedef {{index: number, name: string, type: string, value: string, changed: number,
 *   before: number, after: number}} Argument
 */

/** @param {Launch} launch */
function argumentsOf({row}) {
  /** @type {Argument[]} */
  const found = [];
  for (let at = 9; at < row.length; at += 6) {
    const [name, type, value] = row.slice(at, at + 3).map(text);
    const [changed, before, after] = row.slice(at + 3, at + 6).map(Number);
    found.push({index: found.length, name, type, value, changed, before, after});
  }
  return found;
}

/** @param {number} value */
function rounded(value) {
  return Number.isSafeInteger(value) ? value : Number(value.toPrecision(3));
}

/** @param {number} number @param {string} caption */
function picture(number, caption) {
  if (number < 0) return [];
  const {png, low, high} = data.pictures[number];
  const image = element('img', '');
  image.src = `data:image/png;base64,${png}`;
  image.alt = caption;
  const range = typeof low === 'number' && typeof high === 'number'
    ? `${rounded(low)} to ${rounded(high)}` : 'no finite value';
  return [element('figure', '', image,
    element('figcaption', '', caption, element('div', 'muted', range)))];
}

/** @param {Argument} argument */
function picturesOf({index, name, before, after}) {
  const label = name || `argument ${index}`;
  if (before === after) return picture(before, `${label}, unchanged`);
  return [...picture(before, `${label}, before`), ...picture(after, `${label}, after`)];
}

/** @param {Argument[]} list */
function argumentTable(list) {
  const titles = ['Argument', 'Type', 'Value', 'Memory'].map(title => element('th', '', title));
  return element('table', '', element('tr', '', ...titles), ...list.map(argument => element('tr', '',
    element('td', '', /^\d/.test(argument.name) ? argument.name
      : `${argument.index}\u00a0${argument.name}`),
    element('td', '', argument.type),
    element('td', '', argument.value),
    element('td', '', ['', 'same', 'changed'][argument.changed + 1]))));
}

/** @param {Launch} launch @param {() => void} onLocate */
function drawLaunch(launch, onLocate) {
  const list = argumentsOf(launch), pictures = list.flatMap(picturesOf);
  const ranges = text(launch.row[6]), reason = text(launch.row[7]);
  const locate = element('button', '', 'Show in timeline');
  locate.onclick = onLocate;
  const process = severalProcesses ? ` of process ${launch.process}` : '';
  const lacksPictures = list.some(({changed, before}) => changed >= 0 && before < 0);
  byId('launch').replaceChildren(
    element('div', 'bar', element('h2', '', `Launch ${launch.id}${process}: ${launch.origin || launch.kernel}`),
      locate),
    launch.origin ? element('p', 'muted', launch.kernel) : '',
    element('p', 'muted', `${launch.ns < 0 ? 'No device time' : duration(launch.ns)}, ` +
      `size ${launch.shape}${ranges ? `, in ${ranges}` : ''}`),
    reason ? element('p', '', `It cannot be replayed: ${reason}.`)
           : element('pre', '', `${data.replay[launch.process]} --kernel ${launch.id} --profile`),
    list.length ? argumentTable(list) : '',
    element('div', 'pictures', ...pictures),
    lacksPictures ? element('p', 'muted', 'Some pictures are missing. If the report had no ' +
      `room for them, export it with --kernel ${launch.id}.`) : '',
    element('details', '', element('summary', '', 'Source'),
      element('pre', '', data.sources[Number(launch.row[3])])));
}
