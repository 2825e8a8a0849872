// A table that sorts by any column and shows one page at a time, so its size does not matter.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string} value
 * @property {(value: number) => string} [format] Makes it a column of numbers.
 */

/** @template Row */
class Table {
  /**
   * @param {HTMLElement} parent @param {Column<Row>[]} columns @param {Row[]} rows
   * @param {(row: Row) => void} [onChoose]
   */
  constructor(parent, columns, rows, onChoose) {
    this.parent = parent;
    this.columns = columns;
    this.rows = rows;
    this.onChoose = onChoose;
    this.pageSize = 8;
    this.first = 0;
    /** @type {Column<Row> | undefined} */
    this.sortedBy = undefined;
    this.descending = false;
    /** @type {Row | undefined} */
    this.chosen = undefined;
    this.draw();
  }

  /** @param {Row[]} rows */
  setRows(rows) {
    const column = this.sortedBy;
    const sign = this.descending ? -1 : 1;
    this.rows = !column ? rows : [...rows].sort((a, b) => {
      const x = column.value(a), y = column.value(b);
      return x < y ? -sign : x > y ? sign : 0;
    });
    this.first = 0;
    this.draw();
  }

  /** @param {Row | undefined} row */
  reveal(row) {
    const at = row ? this.rows.indexOf(row) : -1;
    this.chosen = row;
    if (at >= 0) this.first = at - at % this.pageSize;
    this.draw();
  }

  /** @param {Column<Row>} column */
  heading(column) {
    const button = element('button', '', column.title);
    const cell = element('th', column.format ? 'num' : '', button);
    if (column === this.sortedBy) {
      cell.setAttribute('aria-sort', this.descending ? 'descending' : 'ascending');
    }
    button.onclick = () => {
      this.descending = column === this.sortedBy ? !this.descending : Boolean(column.format);
      this.sortedBy = column;
      this.setRows(this.rows);
      this.parent.querySelectorAll('button')[this.columns.indexOf(column)].focus();
    };
    return cell;
  }

  /** @param {Row} row */
  line(row) {
    const line = element('tr', row === this.chosen ? 'chosen' : '', ...this.columns.map(
      ({value, format}) => format ? element('td', 'num', format(Number(value(row))))
                                  : element('td', '', String(value(row)))));
    const choose = this.onChoose;
    if (choose) {
      line.tabIndex = 0;
      line.onclick = () => choose(row);
      line.onkeydown = event => { if (event.key === 'Enter') choose(row); };
    }
    return line;
  }

  /** @param {string} label @param {number} first */
  turn(label, first) {
    const button = element('button', '', label);
    button.disabled = first < 0 || first >= this.rows.length;
    button.onclick = () => {
      this.first = first;
      this.draw();
    };
    return button;
  }

  draw() {
    const page = this.rows.slice(this.first, this.first + this.pageSize);
    this.parent.replaceChildren(element('table', '',
      element('thead', '', element('tr', '', ...this.columns.map(column => this.heading(column)))),
      element('tbody', '', ...page.map(row => this.line(row)))));
    if (page.length === 0) this.parent.append(element('p', 'muted', 'None'));
    if (page.length === this.rows.length) return;
    const shown = `${count(this.first + 1)} to ${count(this.first + page.length)}`;
    this.parent.append(element('div', 'bar pager',
      element('span', 'muted', `${shown} of ${count(this.rows.length)}`),
      this.turn('Previous', this.first - this.pageSize),
      this.turn('Next', this.first + this.pageSize)));
  }
}
