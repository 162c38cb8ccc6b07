"use strict";
/** More are added on request, since a file may have tens of thousands of rows. */
const ROWS_AT_ONCE = 200;
const collator = new Intl.Collator("en", { numeric: true });

/** @param {string} cell @returns {number} NaN unless it is a number, or a percentage. */
const number = (cell) => (/^[-+]?[\d,]*\.?\d+%?$/.test(cell) ? parseFloat(cell.replaceAll(",", "")) : NaN);

/** Numbers come before text, and empty cells last in either direction.
 * @param {string} a @param {string} b @param {1 | -1} direction @returns {number} */
function order(a, b, direction) {
  const [x, y] = [number(a), number(b)];
  const byKind = Number(a === "") - Number(b === "") || Number(isNaN(x)) - Number(isNaN(y));
  return byKind || direction * (isNaN(x) ? collator.compare(a, b) : x - y);
}

/** @param {HTMLTableElement} table @param {(column: number, direction: 1 | -1) => void} sort */
function makeSortable(table, sort) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    if (heading.textContent === "") return;
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const direction = heading.ariaSort === "ascending" ? -1 : 1;
      headings.forEach((other) => (other.ariaSort = null));
      heading.ariaSort = direction === 1 ? "ascending" : "descending";
      sort(column, direction);
    });
  });
}

/** Turns a file's text into a table, with a filter. @param {HTMLDetailsElement} details */
function showRows(details) {
  const lines = details.querySelector("template").content.textContent.split("\n");
  const [names, ...rows] = lines.map((line) => line.split("\t"));
  const [filter, count, table, more] = ["input", "output", "table", "button"].map((tag) => document.createElement(tag));
  Object.assign(filter, { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
  more.textContent = "Show more";
  const sides = names.map((_, at) => (rows.some((row) => row[at] && isNaN(number(row[at]))) ? "left" : "right"));
  /** @param {string} tag @param {string[]} cells @returns {HTMLTableRowElement} */
  const line = (tag, cells) => {
    const row = document.createElement("tr");
    cells.forEach((text, at) => {
      const cell = row.appendChild(document.createElement(tag));
      [cell.textContent, cell.style.textAlign] = [text, sides[at]];
    });
    return row;
  };
  table.createTHead().append(line("th", names));
  const body = table.createTBody();
  let limit = ROWS_AT_ONCE;
  const draw = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const kept = rows.filter((row) => words.every((word) => row.some((cell) => cell.toLowerCase().includes(word))));
    body.replaceChildren(...kept.slice(0, limit).map((row) => line("td", row)));
    count.textContent = `${Math.min(limit, kept.length)} of ${kept.length} rows`;
    more.hidden = kept.length <= limit;
  };
  makeSortable(table, (column, direction) => {
    rows.sort((a, b) => order(a[column], b[column], direction));
    draw();
  });
  filter.addEventListener("input", draw);
  more.addEventListener("click", () => {
    limit += 5 * ROWS_AT_ONCE;
    draw();
  });
  draw();
  details.append(filter, count, table, more);
}

for (const table of document.querySelectorAll("table")) {
  makeSortable(table, (column, direction) => {
    const rows = [...table.tBodies[0].rows];
    rows.sort((a, b) => order(a.cells[column].textContent, b.cells[column].textContent, direction));
    rows.forEach((row) => table.tBodies[0].append(row));
  });
}
for (const details of document.querySelectorAll("details")) {
  details.addEventListener("toggle", () => showRows(details), { once: true });
}
