// The reports' tables, and the tables that CSV files become when they are opened.

/** More are added on request, since a file may have tens of thousands of rows. */
const ROWS_AT_ONCE = 200;
const MORE_ROWS = 1000;
/** Longer text wraps in a report's table. In a file's, its column is cut short and goes last. */
const LONGEST_TEXT = 40;
const HELP = "Each column has a filter. Numbers take 8, >1.05 or >=1 <2. Text matches any part of a cell, and =text all of it.";

/** @param {string} tag @param {object} properties @param {...(Node | string)} children @returns {HTMLElement} */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} name @returns {boolean} */
const isRatio = (name) => /(^|_)ratio($|_)/.test(name);

/** A file's columns in the order in which they are shown. Routines' rows start with their names and ratios.
 * @param {string} text @returns {(Column & {className: string})[]} */
function columnsOf(text) {
  const [names, ...rows] = text.split("\n").map((line) => line.split("\t"));
  const series = ["version", "series", "allocator"].find((name) => names.includes(name));
  const keys = names.includes("routine") ? ["program", "routine", series, "registers"] : [];
  const first = keys.length > 0 ? [...keys, ...names.filter(isRatio)] : [];
  const columns = names.map((name, at) => {
    const cells = rows.map((row) => row[at]);
    const isNumeric = cells.every((cell) => cell === "" || isNumber(cell));
    const isLong = !keys.includes(name) && cells.some((cell) => cell.length > LONGEST_TEXT);
    const place = first.includes(name) ? first.indexOf(name) : first.length + Number(isLong);
    const className = isNumeric ? "number" : isLong ? "long" : keys.includes(name) ? "key" : "text";
    return { name, cells, isNumeric, place, className };
  });
  return columns.sort((a, b) => a.place - b.place);
}

/** Of the rows that have a ratio. @param {Column} column @param {number[]} rows @returns {string} */
function describeMean({ name, cells }, rows) {
  const logs = rows.filter((row) => cells[row] > 0).map((row) => Math.log(cells[row]));
  const mean = Math.exp(logs.reduce((a, b) => a + b, 0) / logs.length);
  return logs.length > 0 ? ` Geometric mean of ${name}: ${mean.toFixed(3)}.` : "";
}

/** @param {HTMLDetailsElement} details */
function showRows(details) {
  const columns = columnsOf(details.querySelector("template").content.textContent);
  const averaged = details.dataset.file.endsWith("-routines.csv") ? columns.filter((it) => isRatio(it.name)) : [];
  const [summaries, filters] = [summariesOf(details), columns.map(filterFor)];
  const [status, body, more] = [element("output"), element("tbody"), element("button", {}, "Show more")];
  const headings = columns.map(({ name, className }) => element("th", { className }, name));
  const controls = filters.map(({ control }) => element("td", {}, control));
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...headings), element("tr", {}, ...controls)), body);
  const holder = element("div", { className: "table", tabIndex: -1 }, table);
  /** @param {number} row @returns {HTMLElement} */
  const line = (row) => {
    const cells = columns.map(({ cells, className }) => element("td", { className }, cells[row]));
    return element("tr", { className: summaries.has(row) ? "summary" : "" }, ...cells);
  };
  let order = [...columns[0].cells.keys()];
  let kept = order;
  /** @param {number} count */
  const addRows = (count) => {
    body.append(...kept.slice(body.rows.length, body.rows.length + count).map(line));
    more.hidden = body.rows.length === kept.length;
    const shown = more.hidden ? "" : `, of which ${body.rows.length} are shown`;
    status.value = `${kept.length} of ${order.length} rows${shown}.${averaged.map((it) => describeMean(it, kept)).join("")}`;
  };
  const draw = () => {
    kept = order;
    filters.forEach((filter, at) => {
      const test = filter.test();
      if (test) kept = kept.filter((row) => test(columns[at].cells[row]));
    });
    body.replaceChildren();
    addRows(ROWS_AT_ONCE);
  };
  makeSortable(table, (column, direction) => {
    order = sorted(columns[column].cells, direction, summaries);
    draw();
  });
  table.tHead.addEventListener("input", draw);
  more.addEventListener("click", () => {
    addRows(MORE_ROWS);
    if (more.hidden) holder.focus();
  });
  draw();
  const hasLongText = columns.some((column) => column.className === "long");
  const inFull = element("label", { hidden: !hasLongText }, element("input", { type: "checkbox" }), " Show long text in full");
  details.append(element("p", { className: "help" }, HELP), inFull, status, holder, more);
}

for (const holder of document.querySelectorAll(".table")) {
  const table = holder.querySelector("table");
  const [rows, summaries] = [[...table.querySelectorAll("tbody tr")], summariesOf(holder)];
  summaries.forEach((row) => rows[row].classList.add("summary"));
  table.querySelectorAll("td").forEach((cell) => cell.classList.toggle("prose", cell.textContent.length > LONGEST_TEXT));
  makeSortable(table, (column, direction) => {
    const cells = rows.map((row) => row.cells[column].textContent);
    sorted(cells, direction, summaries).forEach((row) => table.tBodies[0].append(rows[row]));
  });
}
for (const details of document.querySelectorAll("details.rows")) {
  details.addEventListener("toggle", () => showRows(details), { once: true });
}
