// A filter for each column: a choice among few values, comparisons for numbers, or else a search.

/** Enough for every allocator of the leaderboard. */
const MOST_NAMES_TO_CHOOSE = 30;
/** Enough for a study's register counts. */
const MOST_NUMBERS_TO_CHOOSE = 6;

const COMPARISONS = {
  "=": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** @typedef {{name: string, cells: string[], isNumeric: boolean}} Column */
/** @typedef {(cell: string) => boolean} Test */
/** `test` gives null while the control is empty or cannot be read.
 * @typedef {{control: HTMLInputElement | HTMLSelectElement, test: () => Test | null}} Filter */

/** @param {string} text @returns {boolean} */
const isNumber = (text) => /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text);

/** Of terms such as `8` or `>1 <= 1.5`, which must all hold. Null if one is no comparison.
 * @param {string} text @returns {Test | null} */
function comparing(text) {
  const terms = text.match(/[<>!=]*\s*[^\s<>!=]+|[<>!=]+/g).map((term) => {
    const [, sign, digits] = /^\s*([<>!=]*)\s*(.*)$/.exec(term);
    return isNumber(digits) ? { holds: COMPARISONS[sign || "="], value: Number(digits) } : {};
  });
  if (terms.some((term) => !term.holds)) return null;
  return (cell) => cell !== "" && terms.every((term) => term.holds(Number(cell), term.value));
}

/** For cells that contain the text, or that equal what follows `=`. Case is ignored.
 * @param {string} text @returns {Test} */
function searching(text) {
  const wanted = text.toLowerCase();
  const whole = wanted.startsWith("=") ? wanted.slice(1).trim() : null;
  return (cell) => (whole === null ? cell.toLowerCase().includes(wanted) : cell.toLowerCase() === whole);
}

/** @param {string[]} cells @returns {Filter} */
function choice(cells) {
  const values = [...ranks(cells).keys()];
  const control = document.createElement("select");
  control.append(new Option("any"), ...values.map((value) => new Option(value || "(empty)")));
  const test = () => {
    const chosen = values[control.selectedIndex - 1];
    return chosen === undefined ? null : (cell) => cell === chosen;
  };
  return { control, test };
}

/** @param {(text: string) => Test | null} read @returns {Filter} */
function typed(read) {
  const control = Object.assign(document.createElement("input"), { size: 1, spellcheck: false, autocapitalize: "off" });
  const test = () => {
    const text = control.value.trim();
    const test = text === "" ? null : read(text);
    control.ariaInvalid = String(text !== "" && !test);
    return test;
  };
  return { control, test };
}

/** @param {Column} column @returns {Filter} */
function filterFor({ name, cells, isNumeric }) {
  const values = [...new Set(cells)];
  const areFew = isNumeric
    ? values.length <= MOST_NUMBERS_TO_CHOOSE && !values.some((value) => value.includes("."))
    : values.length <= MOST_NAMES_TO_CHOOSE;
  const filter = areFew ? choice(values) : typed(isNumeric ? comparing : searching);
  filter.control.ariaLabel = `Filter ${name}`;
  return filter;
}
