"use strict";
// A table is one tab stop. The arrow keys move among its links and buttons.

/** @param {Element} within */
const controlsOf = (within) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll("a, button")]);

/** @param {HTMLTableElement} table */
function makeOneTabStop(table) {
  controlsOf(table).forEach((control, nth) => (control.tabIndex = nth === 0 ? 0 : -1));
  table.addEventListener("focusin", (event) => {
    table.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    /** @type {HTMLElement} */ (event.target).tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    // Alt and an arrow is Back or Forward.
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const control = /** @type {HTMLElement} */ (event.target);
    const rows = [...table.rows].filter((row) => !row.hidden && row.querySelector("a, button"));
    const row = rows.indexOf(control.closest("tr"));
    const beside = controlsOf(rows[row]);
    const column = control.closest("td").cellIndex;
    /** @param {HTMLTableRowElement | undefined} other */
    const inRow = (other) => other && (controlsOf(other.cells[column])[0] ?? controlsOf(other)[0]);
    const moves = {
      ArrowLeft: beside[beside.indexOf(control) - 1],
      ArrowRight: beside[beside.indexOf(control) + 1],
      ArrowUp: inRow(rows[row - 1]),
      ArrowDown: inRow(rows[row + 1]),
      Home: inRow(rows[0]),
      End: inRow(rows.at(-1)),
    };
    // Past a row's last control, the key scrolls a table that is wider than the window.
    if (!moves[event.key]) return;
    event.preventDefault();
    moves[event.key].focus();
  });
}

document.querySelectorAll("table").forEach(makeOneTabStop);
