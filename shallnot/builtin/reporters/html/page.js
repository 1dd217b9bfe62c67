"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const filters = document.querySelector(".filters");
const [search, category] = all("input, select", filters);
const buttons = all("[aria-pressed]", filters);
const note = document.getElementById("the:filter");
const items = all(".item");
const boxes = all(".batch, .group, section");
const counts = new Map(all(".count").map((count) => [count, count.textContent]));
const texts = new Map();
const openedByFilter = new Set();
const MAX_OPENED = 50;

// What the project wrote, without the page's own labels, counts and line numbers.
function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.matches(".badge, small, dt")) return "";
  if (node.matches(".place")) return node.firstChild.data.replace(/:\d+ ?$/, " ");
  let text = "";
  for (let child = node.firstChild; child; child = child.nextSibling) text += textOf(child);
  return text;
}

function searchable(item) {
  if (!texts.has(item)) texts.set(item, textOf(item).toLowerCase());
  return texts.get(item);
}

// A number or the name of a state must stand alone, so that "covered" does not find the uncovered.
function testFor(term) {
  const state = buttons.find((button) => button.textContent.toLowerCase() === term)?.value;
  if (!state && !/^(?:\d+|covered)$/.test(term)) return (item) => searchable(item).includes(term);
  const alone = new RegExp(`(?<![\\w~-])${term}(?!\\w)`);
  const inId = /^\d/.test(term) && new RegExp(`-0*${term}~`);
  return (item) => item.dataset.state === state || alone.test(searchable(item)) || (inId && inId.test(searchable(item)));
}

function filter() {
  const terms = [...search.value.toLowerCase().matchAll(/["“]([^"”]+)["”]?|[^\s"“”]+/g)];
  const tests = terms.map((term) => testFor(term[1] ?? term[0]));
  const pressed = buttons.filter((button) => button.ariaPressed === "true");
  const states = pressed.map((button) => button.value);
  const fits = (item) =>
    (!states.length || states.includes(item.dataset.state)) &&
    (!category.value || item.dataset.categories.split(" ").includes(category.value)) &&
    tests.every((test) => test(item));
  for (const item of items) show(item, fits(item));
  for (const box of boxes) show(box, box.querySelector(".item:not([hidden])"));
  describe([search.value.trim(), ...pressed.map((button) => button.textContent), category.value].filter(Boolean));
}

function show(element, wanted) {
  if (element.hidden === Boolean(wanted)) element.hidden = !wanted;
}

// The note is printed too, so that a filtered page cannot pass for the whole report.
function describe(terms) {
  const share = (kind) => `${all(`${kind}:not([hidden])`).length} of ${all(kind).length}`;
  note.textContent = terms.length
    ? `Filtered by ${terms.join(", ")}: ${share(".row")} requirements, ${share(".finding")} findings.`
    : "";
  for (const [count, whole] of counts) {
    const box = count.closest(".group, section");
    if (box.hidden) continue;
    const text = terms.length ? `${all(".item:not([hidden])", box).length} of ${whole}` : whole;
    if (count.textContent !== text) count.textContent = text;
  }
  for (const group of openedByFilter) group.open = false;
  openedByFilter.clear();
  for (const group of terms.length ? all(".group:not([open], [hidden])") : []) {
    if (all(".item:not([hidden])", group).length > MAX_OPENED) continue;
    group.open = true;
    openedByFilter.add(group);
  }
}

function clear() {
  search.value = category.value = "";
  for (const button of buttons) button.ariaPressed = "false";
  filter();
}

function reveal() {
  const row = document.getElementById(location.hash.slice(1));
  if (!row?.matches(".row")) return;
  if (row.hidden) clear();
  row.open = row.closest(".group").open = true;
  row.scrollIntoView();
  row.firstElementChild.focus();
}

search.addEventListener("input", filter);
category.addEventListener("change", filter);
filters.querySelector("[type=reset]").addEventListener("click", clear);
for (const button of buttons) {
  button.addEventListener("click", () => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    filter();
  });
}
addEventListener("keydown", (event) => {
  if (event.key === "Escape") clear();
  if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("hashchange", reveal);
// A link to the place where the page already is changes nothing of its address.
addEventListener("click", (event) => event.target.matches("a") && event.target.hash === location.hash && reveal());
addEventListener("beforeprint", () => {
  const closed = all("details:not([open])");
  for (const each of closed) each.open = true;
  addEventListener("afterprint", () => closed.forEach((each) => (each.open = false)), { once: true });
});
filters.hidden = false;
// Whatever the browser scrolls to must come to rest below the bar, however many lines that has.
new ResizeObserver(() => {
  const sticks = getComputedStyle(filters).position === "sticky";
  document.documentElement.style.scrollPaddingTop = `${sticks ? filters.offsetHeight + 8 : 0}px`;
}).observe(filters);
// On a reload, a browser may fill the filters in again.
addEventListener("pageshow", () => {
  if (search.value || category.value) filter();
  reveal();
});
