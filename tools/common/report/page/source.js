// A program's source, with line numbers, opened at its kernel.
import {data} from './data.js';
import {element} from './dom.js';

/**
 * Where the kernel is defined, or else first named; -1 if nowhere.
 * @param {string} source @param {string} kernel
 */
function findKernel(source, kernel) {
  if (!/^\w+$/.test(kernel)) return -1;
  const code = source.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (comment) => ' '.repeat(comment.length));
  const name = `\\b${kernel}\\b`;
  const ways = [`void\\s+(?=${name}\\s*\\([^;{]*\\{)`, `(?=${name}\\s*\\()`, `(?=${name})`];
  const found = ways.map((way) => new RegExp(way).exec(code)).find(Boolean);
  return found ? found.index + found[0].length : -1;
}

/** @param {string} source @param {string} kernel */
function listing(source, kernel) {
  const lines = source.replace(/\r?\n$/, '').split(/\r\n?|\n/);
  const whole = lines.join('\n');
  const at = findKernel(whole, kernel);
  const code = element('pre', '', whole);
  const numbers = element('pre', 'numbers', lines.map((_, i) => i + 1).join('\n'));
  const box = element('div', 'source', numbers, code);
  box.tabIndex = 0;
  if (at >= 0) {
    const start = whole.lastIndexOf('\n', at) + 1;
    const end = `${whole}\n`.indexOf('\n', at);
    const line = element('mark', '', whole.slice(start, end));
    code.replaceChildren(whole.slice(0, start), line, whole.slice(end));
    // It can scroll only once it is on the page.
    const watcher = new ResizeObserver(() => {
      box.scrollTop = line.offsetTop - 2.5 * line.offsetHeight;
      watcher.disconnect();
    });
    watcher.observe(box);
  }
  return box;
}

/** @param {number} number @param {string} kernel @param {string} title */
export function sourceSection(number, kernel, title = 'Source') {
  const {lacking, units} = data.sources[number];
  const parts = units.flatMap(({options, text}) => [
    options ? element('p', 'muted', `Built with ${options}`) : '',
    text === null
      ? element('p', 'muted', "It is too long for the report; 'clinspect source' prints it.")
      : listing(text, kernel),
  ]);
  return element(
    'div',
    '',
    element('h3', '', title),
    lacking ? element('p', 'muted', lacking) : '',
    ...parts,
  );
}
