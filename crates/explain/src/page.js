// Whatever shows a value has a class such as `v12`, so one rule highlights it everywhere.
const picker = /** @type {HTMLSelectElement} */ (document.getElementById("value"));
const listing = /** @type {HTMLElement} */ (document.getElementById("listing"));
const statusLine = /** @type {HTMLElement} */ (document.getElementById("status"));
const rule = /** @type {HTMLElement} */ (document.getElementById("chosen"));
const panel = /** @type {HTMLElement} */ (document.getElementById("rows"));
const bar = /** @type {HTMLElement} */ (document.querySelector("nav"));
const previous = /** @type {HTMLButtonElement} */ (document.getElementById("previous"));
const next = /** @type {HTMLButtonElement} */ (document.getElementById("next"));
const links = [...document.links];
const [heading, ...chunks] = /** @type {HTMLElement[]} */ ([...listing.children]);
/** In pixels, as `page.css` has it. */
const ROW_HEIGHT = 18;
const CHUNK_HEIGHT = parseInt(chunks[0].style.height);

let chosen = "";
/** @type {HTMLElement[]} The lines that name the chosen value, from the top. */
let mentions = [];
/** @type {HTMLElement | null} The line or heading that was last gone to. */
let place = null;

/** @param {HTMLElement} line */
function coordinates(line) {
  const chunk = /** @type {HTMLElement} */ (line.closest(".chunk"));
  return {
    column: [...chunk.querySelectorAll(":scope > .text")].indexOf(line.parentElement),
    row: (chunks.indexOf(chunk) * CHUNK_HEIGHT + parseInt(line.style.top)) / ROW_HEIGHT,
  };
}

/** Negative if line `a` is read before line `b`. @param {HTMLElement} a @param {HTMLElement} b */
function compareLines(a, b) {
  const [first, second] = [a, b].map(coordinates);
  return first.row - second.row || first.column - second.column;
}

/** Only added lines carry their name as an id, which keeps the page small. @param {HTMLElement} element */
function nameOf(element) {
  if (element.id) return element.id;
  const { column, row } = coordinates(element);
  return `line-${column}-${row}`;
}

/** @param {string} name @returns {HTMLElement | null} */
function placeNamed(name) {
  const [, column, row] = (/^line-(\d+)-(\d+)$/.exec(name) ?? []).map(Number);
  const top = row * ROW_HEIGHT;
  const text = chunks[Math.floor(top / CHUNK_HEIGHT)]?.querySelectorAll(":scope > .text")[column];
  return text?.querySelector(`[style="top:${top % CHUNK_HEIGHT}px"]`) ?? document.getElementById(name);
}

/** Fills each listing's last lane where the value is in memory. @param {string} value */
function drawMemory(value) {
  listing.querySelectorAll(".memory").forEach((stay) => stay.remove());
  heading.querySelectorAll("svg").forEach((lanes, nth) => {
    for (const [top, bottom, ...names] of lanes.dataset.memory.split(",").map((stay) => stay.split(" "))) {
      for (let at = Math.floor(top / CHUNK_HEIGHT); names.includes(value) && at * CHUNK_HEIGHT < bottom; at++) {
        const stay = document.createElementNS(lanes.namespaceURI, "rect");
        const shape = { x: lanes.width.baseVal.value - 16, width: 14, y: top - at * CHUNK_HEIGHT, height: bottom - top };
        Object.entries(shape).forEach(([key, size]) => stay.setAttribute(key, size));
        stay.classList.add("memory", value);
        chunks[at].querySelectorAll("svg")[nth].append(stay);
      }
    }
  });
}

/** Tells the style sheet how much of the window the bar and the panel cover. */
function measure() {
  document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`);
  document.documentElement.style.setProperty("--rows", `${panel.offsetHeight}px`);
}

/** Marks the value's row in each allocator's spills, and copies it into the panel. @param {string} value */
function showRows(value) {
  document.querySelectorAll("tr.chosen").forEach((row) => row.classList.remove("chosen"));
  const headings = document.querySelector(".spills thead tr");
  panel.hidden = !value || !headings;
  panel.replaceChildren();
  if (panel.hidden) return;
  const table = panel.appendChild(document.createElement("table"));
  table.createTHead().appendChild(headings.cloneNode(true)).prepend(document.createElement("td"));
  const body = table.createTBody();
  for (const section of document.querySelectorAll(".allocator")) {
    const label = section.querySelector("h3").textContent;
    const copy = body.insertRow();
    copy.append(Object.assign(document.createElement("th"), { className: "name", textContent: label, title: label }));
    const row = section.querySelector(`button.${value}`)?.closest("tr");
    if (!row) {
      const textContent = "It added no code for this value that runs.";
      Object.assign(copy.insertCell(), { className: "name", colSpan: headings.children.length, textContent });
      continue;
    }
    copy.append(...row.cloneNode(true).childNodes);
    copy.querySelector("button").replaceWith(row.querySelector("button").textContent);
    row.hidden = false;
    row.classList.add("chosen");
    // Only the table scrolls, and not under the pointer that chose the row.
    if (!row.contains(document.activeElement)) section.querySelector(".scroll").scrollTop = row.offsetTop - 2 * headings.offsetHeight;
  }
  makeOneTabStop(table);
}

/** @param {string} wanted */
function choose(wanted) {
  // The address may name a value that the routine does not have.
  picker.value = wanted;
  const value = (picker.value ||= "");
  if (value === chosen) return;
  chosen = value;
  rule.textContent =
    value &&
    `.${value} { background: #1b1f24 !important; color: #fff; fill: #1b1f24 !important; fill-opacity: 1 !important; }
     .bars { fill-opacity: .4; }`;
  drawMemory(value);
  showRows(value);
  const words = value ? [...listing.querySelectorAll(`b.${value}`)] : [];
  mentions = [...new Set(words.map((word) => word.parentElement))].sort(compareLines);
  previous.disabled = next.disabled = mentions.length === 0;
}

/** @param {HTMLElement | null} element */
function mark(element) {
  place?.classList.remove("here");
  place = element;
  place?.classList.add("here");
  const nth = mentions.indexOf(place) + 1;
  statusLine.textContent = chosen && (nth ? `${nth} of ${mentions.length}` : `${mentions.length} lines`);
  measure();
}

function isInCode() {
  return place?.parentElement.matches(".text") ?? false;
}

/** @param {{ takesFocus: boolean }} options */
function reveal({ takesFocus }) {
  if (!place) return;
  if (isInCode()) {
    place.scrollIntoView({ block: "center", inline: "nearest" });
    listing.scrollIntoView({ block: "nearest" });
  } else {
    place.scrollIntoView();
  }
  if (!takesFocus) return;
  if (place.tabIndex < 0) place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

/** As in `#line-1-30/v12`. */
function address() {
  return `#${place ? nameOf(place) : ""}${chosen && `/${chosen}`}`;
}

/** Brings the history's entry up to date. @param {HTMLAnchorElement} [link] The one by which it is being left. */
function record(link) {
  const state = { y: scrollY, top: listing.scrollTop, left: listing.scrollLeft, link: links.indexOf(link) };
  history.replaceState(state, "", address());
}

/** Goes where the address says, and scrolls as it was if the reader has been there. */
function restore() {
  const [name, value = ""] = location.hash.slice(1).split("/");
  const state = history.state;
  choose(value);
  mark(placeNamed(name));
  reveal({ takesFocus: true });
  if (!state) return;
  links[state.link]?.focus();
  listing.scrollTo(state.left, state.top);
  scrollTo(0, state.y);
}

/** Goes on from the place, and round at the ends. @param {1 | -1} step @param {{ takesFocus: boolean }} options */
function visit(step, options) {
  if (mentions.length === 0) return;
  const inOrder = step > 0 ? mentions : mentions.toReversed();
  mark(inOrder.find((line) => isInCode() && step * compareLines(line, place) > 0) ?? inOrder[0]);
  reveal(options);
  record();
}

/** @param {HTMLAnchorElement} link */
function follow(link) {
  record(link);
  const [name, value = chosen] = link.hash.slice(1).split("/");
  choose(value);
  mark(placeNamed(name));
  history.pushState(null, "", address());
  reveal({ takesFocus: true });
}

/** @param {string} value @param {HTMLElement | null} line Where `n` goes on from, if not from the top. */
function pick(value, line) {
  choose(value);
  mark(line);
  record();
}

picker.addEventListener("change", () => pick(picker.value, null));
// A button keeps the focus, so that it can be pressed again.
previous.addEventListener("click", () => visit(-1, { takesFocus: false }));
next.addEventListener("click", () => visit(1, { takesFocus: false }));
document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const link = target.closest("a");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    follow(link);
  }
  const value = [...target.classList].find((name) => /^v\d+$/.test(name));
  if (value) pick(value === chosen ? "" : value, target.closest(".text p"));
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") pick("", place);
  if (event.key === "n" || event.key === "p") {
    // Otherwise the list of values would take it as the start of a name.
    event.preventDefault();
    visit(event.key === "n" ? 1 : -1, { takesFocus: true });
  }
});
document.addEventListener("scrollend", () => record(), { capture: true });
addEventListener("popstate", restore);
addEventListener("resize", measure);

history.scrollRestoration = "manual";
restore();
