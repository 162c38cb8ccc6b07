"use strict";
// The order of cells, and the headings that sort a table. Rows are known by their positions.

const collator = new Intl.Collator("en", { numeric: true });

/** A number at the start of a cell, as in `<0.001`, `4.2%`, `0.05*` or `0.99-1.01`, but not `2mm`. */
const LEADING_NUMBER = /^([<>]?)([-+]?\d*\.?\d+)(?![\p{L}\d_]|\.[\p{L}\d])/u;

/** Each different cell's place in ascending order: numbers, and then text.
 * @param {string[]} cells @returns {Map<string, number>} */
function ranks(cells) {
  const keys = [...new Set(cells)].map((text) => {
    const [, bound, digits] = LEADING_NUMBER.exec(text) ?? [];
    return { text, isText: Number(!digits), value: Number(digits ?? 0), side: { "<": -1, ">": 1 }[bound] ?? 0 };
  });
  keys.sort((a, b) => a.isText - b.isText || a.value - b.value || a.side - b.side || collator.compare(a.text, b.text));
  return new Map(keys.map((key, rank) => [key.text, rank]));
}

/** The rows in the order of their cells. Empty cells come last in either direction, and the
 * summaries after them, in their own order. Direction 0 is the order of the file.
 * @param {string[]} cells @param {-1 | 0 | 1} direction @param {Set<number>} summaries @returns {number[]} */
function sorted(cells, direction, summaries) {
  const rows = [...cells.keys()];
  if (direction === 0) return rows;
  const rankOf = ranks(cells);
  const keys = cells.map((cell) => (cell === "" ? cells.length : direction * rankOf.get(cell)));
  return [...rows.filter((row) => !summaries.has(row)).sort((a, b) => keys[a] - keys[b]), ...summaries];
}

/** @param {HTMLElement} holder @returns {Set<number>} */
const summariesOf = (holder) => new Set(holder.dataset.summaries.match(/\d+/g)?.map(Number));

/** The headings are one tab stop, within which the arrow keys move.
 * @param {HTMLTableElement} table @param {(column: number, direction: -1 | 0 | 1) => void} sort */
function makeSortable(table, sort) {
  const headings = [...table.tHead.rows[0].cells];
  const buttons = [];
  headings.forEach((heading, column) => {
    if (heading.textContent === "") return;
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.tabIndex = buttons.length === 0 ? 0 : -1;
    const at = buttons.push(button) - 1;
    button.addEventListener("focus", () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1)));
    button.addEventListener("keydown", (event) => {
      const next = buttons[{ ArrowLeft: at - 1, ArrowRight: at + 1 }[event.key]];
      if (!next || event.altKey || event.metaKey) return;
      event.preventDefault();
      next.focus();
    });
    button.addEventListener("click", () => {
      const direction = { ascending: -1, descending: 0 }[heading.ariaSort] ?? 1;
      headings.forEach((other) => (other.ariaSort = null));
      if (direction !== 0) heading.ariaSort = direction === 1 ? "ascending" : "descending";
      sort(column, direction);
    });
  });
}
