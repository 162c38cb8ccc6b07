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

/** @param {string} value */
function choose(value) {
  mentions[current]?.classList.remove("here");
  picker.value = value;
  rule.textContent =
    value &&
    `.${value} { background: #1b1f24 !important; color: #fff; fill: #1b1f24 !important; fill-opacity: 1 !important; }
     .bars { fill-opacity: .4; } .memory.${value} { display: inline; }`;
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
