// A table that sorts by any column and shows one page at a time, so its size does not matter.
import {button, element, redraw} from './dom.js';
import {go, link} from './place.js';
import {count} from './words.js';

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string} value
 * @property {(value: number) => string} [format] Makes it a column of numbers.
 * @property {(row: Row) => Content} [draw] What a cell shows, if not its value.
 */

const PAGE_SIZE = 10;

/** @type {Record<string, number>} */
const ROW_STEPS = {ArrowUp: -1, ArrowDown: 1, PageUp: -PAGE_SIZE, PageDown: PAGE_SIZE};

/** @template Row */
export class Table {
  /**
   * @param {HTMLElement} parent @param {Column<Row>[]} columns @param {Row[]} rows
   * @param {(row: Row) => Place} [placeOf] Makes each row a link.
   */
  constructor(parent, columns, rows, placeOf) {
    this.parent = parent;
    this.columns = columns;
    this.rows = rows;
    this.placeOf = placeOf;
    this.page = 0;
    /** @type {Column<Row> | undefined} */
    this.sortedBy = undefined;
    this.descending = false;
    /** @type {Row | undefined} */
    this.chosen = undefined;
    this.draw();
  }

  get pages() {
    return Math.ceil(this.rows.length / PAGE_SIZE);
  }

  /** @param {Row[]} rows */
  setRows(rows) {
    const column = this.sortedBy;
    const sign = this.descending ? -1 : 1;
    this.rows = !column
      ? rows
      : rows
          .map((row) => ({row, key: column.value(row)}))
          .sort((a, b) => (a.key < b.key ? -sign : a.key > b.key ? sign : 0))
          .map(({row}) => row);
    this.turnTo(0);
  }

  /** @param {number} page */
  turnTo(page) {
    this.page = Math.max(Math.min(page, this.pages - 1), 0);
    this.draw();
  }

  /** @param {Row | undefined} row */
  choose(row) {
    const at = row ? this.rows.indexOf(row) : -1;
    this.chosen = row;
    this.turnTo(at < 0 ? this.page : Math.floor(at / PAGE_SIZE));
  }

  /** @param {number} wanted The number of a row, which may be on another page. */
  focusRow(wanted) {
    const at = Math.max(Math.min(wanted, this.rows.length - 1), 0);
    this.turnTo(Math.floor(at / PAGE_SIZE));
    /** @type {HTMLElement} */ (this.parent.querySelector(`[data-key="row ${at}"]`)).focus();
  }

  /** @param {Column<Row>} column */
  heading(column) {
    const sort = button(column.title, () => {
      this.descending = column === this.sortedBy ? !this.descending : Boolean(column.format);
      this.sortedBy = column;
      this.setRows(this.rows);
    });
    const cell = element('th', column.format ? 'num' : '', sort);
    if (column === this.sortedBy) cell.ariaSort = this.descending ? 'descending' : 'ascending';
    return cell;
  }

  /** @param {Row} row @param {number} at */
  line(row, at) {
    const cells = this.columns.map(({value, format, draw}) =>
      element(
        'td',
        format ? 'num' : '',
        draw?.(row) ?? format?.(Number(value(row))) ?? String(value(row)),
      ),
    );
    const line = element('tr', row === this.chosen ? 'chosen' : '', ...cells);
    const place = this.placeOf?.(row);
    if (!place) return line;
    const anchor = link(place, ...cells[0].childNodes);
    anchor.dataset.key = `row ${at}`;
    anchor.onkeydown = (event) => {
      if (!(event.key in ROW_STEPS)) return;
      event.preventDefault();
      this.focusRow(at + ROW_STEPS[event.key]);
    };
    cells[0].append(anchor);
    line.classList.add('linked');
    line.onclick = () => {
      anchor.focus({preventScroll: true});
      go(place);
    };
    return line;
  }

  /** A button with nowhere to go is not disabled, because it would lose the focus. */
  pager() {
    const last = this.pages - 1;
    const targets = {First: 0, Previous: this.page - 1, Next: this.page + 1, Last: last};
    const turns = Object.entries(targets).map(([label, page]) => {
      const turn = button(label, () => this.turnTo(page));
      turn.ariaDisabled = String(page < 0 || page > last || page === this.page);
      return turn;
    });
    const where = `Page ${count(this.page + 1)} of ${count(this.pages)}, ${count(this.rows.length)} rows`;
    return element('div', 'bar pager', element('span', 'muted', where), ...turns);
  }

  draw() {
    const first = this.page * PAGE_SIZE;
    const lines = this.rows
      .slice(first, first + PAGE_SIZE)
      .map((row, i) => this.line(row, first + i));
    const headings = element('tr', '', ...this.columns.map((column) => this.heading(column)));
    redraw(
      this.parent,
      element('table', '', element('thead', '', headings), element('tbody', '', ...lines)),
      lines.length ? '' : element('p', 'muted', 'None'),
      this.pages > 1 ? this.pager() : '',
    );
  }
}
