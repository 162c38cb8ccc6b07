"use strict";
// Whatever shows a value has a class such as `v12`, so one rule highlights it everywhere.
const picker = /** @type {HTMLSelectElement} */ (document.getElementById("value"));
const listing = /** @type {HTMLElement} */ (document.getElementById("listing"));
const statusLine = /** @type {HTMLElement} */ (document.getElementById("status"));
const rule = /** @type {HTMLElement} */ (document.getElementById("chosen"));
/** @type {HTMLElement[]} The lines that name the chosen value, from the top. */
let mentions = [];
let current = -1;

// A chunk that is out of sight has no width of its own.
listing.style.setProperty("--width", `${listing.children[0].getBoundingClientRect().width}px`);

/** Fills each listing's last lane where the value is in memory. @param {string} value */
function drawMemory(value) {
  listing.querySelectorAll(".memory").forEach((bar) => bar.remove());
  const [heading, ...chunks] = listing.children;
  const step = parseInt(chunks[0].style.height);
  heading.querySelectorAll("svg").forEach((lanes, nth) => {
    for (const [top, bottom, ...names] of lanes.dataset.memory.split(",").map((stay) => stay.split(" "))) {
      for (let at = Math.floor(top / step); names.includes(value) && at * step < bottom; at++) {
        const bar = document.createElementNS(lanes.namespaceURI, "rect");
        const shape = { x: lanes.width.baseVal.value - 16, width: 14, y: top - at * step, height: bottom - top };
        Object.entries(shape).forEach(([key, size]) => bar.setAttribute(key, size));
        bar.classList.add("memory", value);
        chunks[at].querySelectorAll("svg")[nth].append(bar);
      }
    }
  });
}

/** @param {string} value */
function choose(value) {
  mentions[current]?.classList.remove("here");
  picker.value = value;
  rule.textContent =
    value &&
    `.${value} { background: #1b1f24 !important; color: #fff; fill: #1b1f24 !important; fill-opacity: 1 !important; }
     .bars { fill-opacity: .4; }`;
  drawMemory(value);
  const chunks = value ? [...listing.children] : [];
  mentions = chunks.flatMap((chunk) => {
    const lines = new Set([...chunk.querySelectorAll(`b.${value}`)].map((word) => word.parentElement));
    return [...lines].sort((a, b) => parseInt(a.style.top) - parseInt(b.style.top));
  });
  current = -1;
  statusLine.textContent = value && `${mentions.length} lines`;
}

/** @param {1 | -1} step */
function visit(step) {
  if (mentions.length === 0) return;
  mentions[current]?.classList.remove("here");
  current = (Math.max(current + step, -1) + mentions.length) % mentions.length;
  mentions[current].classList.add("here");
  listing.scrollIntoView({ block: "nearest" });
  mentions[current].scrollIntoView({ block: "center", inline: "nearest" });
  statusLine.textContent = `line ${current + 1} of ${mentions.length}`;
}

picker.addEventListener("change", () => choose(picker.value));
document.addEventListener("click", (event) => {
  const value = [.../** @type {Element} */ (event.target).classList].find((name) => /^v\d+$/.test(name));
  if (value) choose(value === picker.value ? "" : value);
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") choose("");
  if (event.key === "n" || event.key === "p") {
    // Otherwise the list of values would take it as the start of a name.
    event.preventDefault();
    visit(event.key === "n" ? 1 : -1);
  }
});
