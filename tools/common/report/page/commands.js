// Shell commands that work from any folder, and buttons that copy them.
import {data, shortName} from './data.js';
import {button, element} from './dom.js';

/**
 * A word, or the number of the capture whose path stands there.
 * @typedef {string | number} Word
 */

/** @param {string} word */
export function quoted(word) {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The page knows the way from its folder. A ".." stays, since that folder may be a link. */
const capturePaths = data.captures.map(({path, name}) => {
  if (!path) return name;
  if (location.protocol !== 'file:') return path;
  const folder = location.pathname.replace(/[^/]*$/, '').replace(/%(?![\da-f]{2})/gi, '%25');
  try {
    return decodeURIComponent(folder) + path;
  } catch {
    return path;
  }
});

/**
 * Lets someone who was sent the page say where their copy of the capture is.
 * @param {number} number @param {string} label
 */
export function captureField(number, label) {
  const field = element('input', '');
  if (data.captures[number].path) field.value = capturePaths[number];
  field.placeholder = `Put the path of ${data.captures[number].name} here, for the commands below`;
  field.spellcheck = false;
  field.oninput = () => {
    capturePaths[number] = field.value.trim() || data.captures[number].name;
    for (const word of document.querySelectorAll(`.capture${number}`)) {
      word.textContent = pathWord(number);
    }
  };
  return element('label', 'path', element('span', 'muted', label), field);
}

/** @param {number} number */
function pathWord(number) {
  const [, home = '', rest] = /^(~\/)?(.*)$/s.exec(capturePaths[number]) ?? [];
  return home + quoted(rest.replace(/^-/, './-'));
}

/** @param {string} label @param {() => string} wanted */
export function copyButton(label, wanted) {
  const copy = button(label, async () => {
    try {
      await navigator.clipboard.writeText(wanted());
      copy.textContent = 'Copied';
      setTimeout(() => copy.replaceChildren(label), 1500);
    } catch {
      prompt('The browser does not let this page copy. Copy it from here:', wanted());
    }
  });
  return copy;
}

/** @param {Word[][]} steps Each runs if the one before it succeeded. */
export function command(...steps) {
  const code = element('code', '');
  steps.forEach((words, step) => {
    words.forEach((word, i) => {
      code.append(i ? ' ' : step ? ' && ' : '');
      if (typeof word === 'string') code.append(element('span', 'word', quoted(word)));
      else code.append(element('span', `capture${word}`, pathWord(word)));
    });
  });
  return element(
    'div',
    'command',
    code,
    copyButton('Copy', () => code.textContent ?? ''),
  );
}

/**
 * The words that name one launch of a capture.
 * @param {number} capture @param {number} process @param {number} id @returns {Word[]}
 */
export function launchWords(capture, process, id) {
  const several = data.captures[capture].processes > 1;
  return [capture, ...(several ? ['--process', String(process)] : []), '--kernel', String(id)];
}

/** The types that the page was made with. */
export const TYPE_WORDS = data.given_types.flatMap((type) => ['--type', type]);

/** @param {Word[]} launch From launchWords(). @param {number} id */
export function exportWords(launch, id) {
  return [
    'clinspect',
    'export',
    ...launch,
    ...TYPE_WORDS,
    '--format',
    'html',
    '-o',
    `launch${id}.html`,
  ];
}

/** @param {string[]} names Those of the options that are wanted. */
export function filterText(...names) {
  const given = names.filter((name) => name in data.filter);
  return given.map((name) => `--${name} ${quoted(String(data.filter[name]))}`).join(' ');
}

/**
 * Nothing for a name that is shown whole anyway.
 * @param {string} name
 */
export function wholeName(name) {
  if (shortName(name) === name && name.length < 72) return '';
  const whole = element(
    'div',
    'command',
    element('code', '', name),
    copyButton('Copy', () => name),
  );
  return element('details', 'whole', element('summary', '', 'Whole name'), whole);
}
