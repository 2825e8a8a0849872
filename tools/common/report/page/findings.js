// The page of a comparison: its findings, and the details of one.
import {captureField, command, copyButton, filterText, launchWords, wholeName} from './commands.js';
import {data, Lack, text} from './data.js';
import {addNote, byId, element, plainTable, redraw, revealDetails} from './dom.js';
import {followPlace, followSearch, go, here, link, NO_VIEW} from './place.js';
import {sourceSection} from './source.js';
import {Table} from './table.js';
import {Viewer} from './viewer.js';
import {count, Query} from './words.js';

const [EXPECTED, ACTUAL] = [0, 1];

/** @param {Finding} finding @returns {Place} */
function findingPlace(finding) {
  return {finding: String(data.findings.indexOf(finding) + 1), ...NO_VIEW};
}

/**
 * The lines of a diff are those that are indented further.
 * @param {string} lines
 */
function circumstances(lines) {
  const spans = lines
    .trimEnd()
    .split('\n')
    .map((line) => {
      const className = line.startsWith('    +') ? 'good' : line.startsWith('    -') ? 'bad' : '';
      return element('span', className, `${line.replace(/^ {2}/, '')}\n`);
    });
  return lines ? element('pre', 'circumstances', ...spans) : '';
}

class FindingPanel {
  /** @param {HTMLElement} parent @param {Finding} finding */
  constructor(parent, finding) {
    const {kernel, source, replayable} = finding;
    this.finding = finding;
    this.table = element('div', 'arguments');
    this.memory = element('div', '');
    /** @type {Difference | undefined} */
    this.difference = undefined;
    /** @type {Viewer | undefined} */
    this.viewer = undefined;
    const address = () => (here().finding ? location.href : link(findingPlace(finding), '').href);
    redraw(
      parent,
      element(
        'div',
        'bar',
        element('h2', 'sentence', text(finding.title)),
        copyButton('Copy link', address),
      ),
      wholeName(text(kernel)),
      element('p', `sentence ${finding.culprit ? 'bad' : ''}`, text(finding.verdict)),
      circumstances(text(finding.circumstances)),
      this.table,
      this.memory,
      replayable ? command(['clreplay', ...this.wordsOf(ACTUAL), '--check']) : '',
      source === undefined ? '' : sourceSection(source, text(kernel), 'Source in the actual run'),
    );
  }

  /** @param {number} side */
  wordsOf(side) {
    const {process, actual_process = process, id, actual_id} = this.finding;
    return launchWords(side, [process, actual_process][side], [id, actual_id][side] ?? 0);
  }

  /** @param {Difference} difference @returns {Place} */
  placeOf(difference) {
    return {
      finding: findingPlace(this.finding).finding,
      arg: String(this.finding.differences.indexOf(difference) + 1),
    };
  }

  /**
   * What wrote its first element, with a link if that launch is a finding too.
   * @param {Difference} difference
   */
  writerNote({writer, writer_id}) {
    const cause = data.findings.find(
      (other) => other.actual_id === writer_id && other.process === this.finding.process,
    );
    if (!cause && writer === undefined) return '';
    const words = writer === undefined ? `launch ${writer_id}` : text(writer);
    return element(
      'p',
      'writer',
      'In the actual run, the first element that differs was written by ',
      cause ? link(findingPlace(cause), words) : words,
      '.',
    );
  }

  /** @param {Difference} difference @returns {import('./viewer.js').Subject} */
  subjectOf(difference) {
    const {arg, input, errors, expected, actual} = difference;
    const name = text(difference.name);
    // An index counts in the type that was compared, which a rule or --type may have given.
    const wordsFor = (/** @type {import('./viewer.js').Layer} */ layer) => {
      const type = layer.cells.type.name;
      const known = /^(u?(char|short|int|long)|half|float|double)\d*$|^(bfloat16|float8_)/.test(
        type,
      );
      return [
        ...this.wordsOf(layer.name === 'expected' ? EXPECTED : ACTUAL),
        '--arg',
        String(arg),
        ...(known && data.retyped ? ['--type', `${arg}=${type}`] : []),
      ];
    };
    return {
      name: /^[a-z_]\w*$/i.test(name) ? name : arg ? `arg${arg}` : 'item',
      layers: {error: errors, expected, actual},
      usual: 'error',
      place: this.placeOf(difference),
      firstIndex: difference.first_index ?? 0,
      explain: async ({layer}, index) =>
        arg && index >= 0
          ? [command(['clinspect', 'history', ...wordsFor(layer), '--index', String(index)])]
          : [],
      footer: (layer) =>
        arg && layer.name !== 'error'
          ? [
              command([
                'clinspect',
                'dump',
                ...wordsFor(layer),
                input ? '--pre' : '--post',
                '-o',
                `${layer.name}.npy`,
              ]),
            ]
          : [],
    };
  }

  /** @param {Difference} difference */
  sampleTable(difference) {
    const rows = difference.samples.map(([index, at, member, expected, actual]) => {
      const more = `${at.length ? `[${at}]` : ''}${member ? `.${member}` : ''}`;
      const name = more ? `${index}: ${more}` : String(index);
      return [
        this.viewer ? link({...this.placeOf(difference), at: String(index)}, name) : name,
        expected,
        actual,
      ];
    });
    return rows.length
      ? element('div', 'samples', plainTable([' Index', ' Expected', ' Actual'], rows))
      : '';
  }

  /**
   * Why it has no picture.
   * @param {Difference} difference @returns {Content[]}
   */
  advice({by_hash, errors = Lack.noMemory}) {
    const {id, process} = this.finding;
    const note = (/** @type {string} */ words) => element('p', 'muted', words);
    if (by_hash) {
      return [
        note(
          `For the values, capture both runs with --memory full${id === null ? '' : ` --kernel ${id}`}.`,
        ),
      ];
    }
    if (errors === Lack.noMemory || id === null) return [];
    const [, ...selection] = launchWords(EXPECTED, process, id);
    return [
      note('The report had no room for its picture. Add your rules to this, for one that has:'),
      command(['cldiff', EXPECTED, ACTUAL, ...selection, '--html', `launch${id}.html`]),
    ];
  }

  drawTable() {
    const {differences} = this.finding;
    const rows = differences.map((difference) => {
      const anchor = link({...NO_VIEW, ...this.placeOf(difference)}, text(difference.text));
      anchor.dataset.key = `difference ${differences.indexOf(difference)}`;
      const when = this.finding.id === null ? 'result' : difference.input ? 'input' : 'output';
      return [element('span', 'unbroken', when), anchor];
    });
    const table = plainTable(['As', 'What differs'], rows);
    if (this.difference) table.rows[differences.indexOf(this.difference) + 1].className = 'chosen';
    redraw(this.table, table);
  }

  /** @param {Place} place */
  show(place) {
    const {differences} = this.finding;
    const difference = differences[Number(place.arg) - 1] ?? differences[0];
    if (difference !== this.difference) {
      this.difference = difference;
      this.viewer =
        data.arrays[difference.errors ?? -1]?.items && new Viewer(this.subjectOf(difference));
      this.drawTable();
      redraw(
        this.memory,
        element('p', 'muted sentence', text(difference.largest)),
        this.writerNote(difference),
        ...(this.viewer ? [this.viewer.element] : this.advice(difference)),
        this.sampleTable(difference),
      );
    }
    this.viewer?.show();
  }
}

function drawOutcome() {
  const [expected, actual] = data.captures;
  document.title = actual ? `${actual.name} compared with ${expected.name}` : 'cldiff';
  byId('title').textContent = document.title;
  addNote(`sentence ${data.same ? 'good' : 'bad'}`, text(data.outcome));
  if (actual)
    byId('paths').append(captureField(EXPECTED, 'Expected'), captureField(ACTUAL, 'Actual'));
  const filter = filterText('process', 'kernel', 'range');
  if (filter) addNote('', `Only ${filter} was compared, and all counts are of that.`);
  if (data.findings_left_out) {
    addNote(
      'muted',
      `${count(data.findings_left_out)} more findings are left out; cldiff --json lists them.`,
    );
  }
}

export class DiffPage {
  constructor() {
    drawOutcome();
    byId('list-title').textContent = 'Findings';
    byId('columns').hidden = !data.findings.length;
    const order = new Map(data.findings.map((finding, i) => [finding, i]));
    /** @type {import('./table.js').Column<Finding>[]} */
    const columns = [
      {title: 'Where', value: (finding) => order.get(finding) ?? 0, draw: ({title}) => text(title)},
      {
        title: 'Finding',
        value: ({verdict}) => text(verdict),
        draw: ({verdict, culprit}) => element('span', culprit ? 'bad' : '', text(verdict)),
      },
    ];
    this.list = new Table(byId('rows'), columns, data.findings, findingPlace);
    this.search = /** @type {HTMLInputElement} */ (byId('search'));
    this.query = '';
    /** @type {FindingPanel | undefined} */
    this.panel = undefined;
  }

  start() {
    if (!data.findings.length) return;
    followSearch(this.search, () => {
      const {id} = new Query(this.query);
      const found = this.list.rows.find((finding) => finding.id === id) ?? this.list.rows[0];
      if (found) go(findingPlace(found));
      revealDetails();
    });
    followPlace((place) => this.show(place));
  }

  /** @param {string} typed */
  filter(typed) {
    const query = new Query(typed);
    const isListed = (/** @type {Finding} */ {id, title, kernel, verdict, differences}) =>
      query.matches(
        id,
        ...[title, kernel, verdict, ...differences.map(({name}) => name)].map(text),
      );
    this.query = typed;
    if (this.search.value !== typed) this.search.value = typed;
    this.list.setRows(data.findings.filter(isListed));
  }

  /** @param {Place} place */
  show(place) {
    const {findings} = data;
    const finding =
      findings[Number(place.finding) - 1] ?? findings.find(({culprit}) => culprit) ?? findings[0];
    if ((place.q ?? '') !== this.query) this.filter(place.q ?? '');
    const opens = finding !== this.panel?.finding;
    if (opens) {
      this.panel = new FindingPanel(byId('details'), finding);
      this.list.choose(finding);
    }
    this.panel?.show(place);
    if (place.finding && (opens || !place.arg)) revealDetails(Boolean(place.at));
  }
}
