"use strict";

// Searching, filtering and sorting the lists of one panel. A list says in `data-items` how many to show at first.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const searchable = new WeakMap();
const limits = new Map(); // by a list's id, once someone has asked for more of it

function wordsOf(item) {
  if (!searchable.has(item)) {
    const copy = item.cloneNode(true);
    for (const actions of all(".actions", copy)) actions.remove();
    searchable.set(item, folded(copy.textContent));
  }
  return searchable.get(item);
}

function filterOf(panel) {
  const words = folded(panel.querySelector("[type=search]").value).split(/\s+/).filter(Boolean);
  const chosen = (selector) => all(selector, panel).filter((select) => select.value);
  const [exact, least] = [chosen("[data-filter]"), chosen("[data-least]")];
  return (item) =>
    exact.every((select) => item.dataset[select.dataset.filter] === select.value) &&
    least.every((select) => Number(item.dataset[select.dataset.least]) >= Number(select.value)) &&
    words.every((word) => wordsOf(item).includes(word));
}

function filter(panel) {
  if (!panel.querySelector(".controls")) return;
  const isWanted = filterOf(panel);
  const isOneKind = Boolean(panel.querySelector("[data-filter=kind]")?.value);
  let [matches, total] = [0, 0];
  for (const list of all("[data-items]", panel)) {
    const limit = limits.get(list.id) ?? (isOneKind ? 50 : Number(list.dataset.items));
    let [count, previous] = [0, null];
    for (const item of list.children) {
      item.hidden = !isWanted(item) || ++count > limit;
      if (item.hidden) continue;
      item.classList.toggle("continues", Boolean(previous) && item.dataset.page === previous);
      previous = item.dataset.page;
    }
    offerMore(panel, list, limit, count);
    matches += count;
    total += list.children.length;
  }
  const some = matches < total ? `${matches.toLocaleString("en")} of ${total.toLocaleString("en")} match.` : "";
  panel.querySelector(".matches").textContent = total ? some : "There are none.";
}

function offerMore(panel, list, limit, count) {
  const group = list.closest("[data-group]");
  const button = group.querySelector(".more") ?? group.appendChild(element("button", { className: "more" }));
  group.hidden = !count;
  button.hidden = count <= limit;
  button.textContent = `Show more (${(count - limit).toLocaleString("en")} left)`;
  button.onclick = () => {
    limits.set(list.id, limit + 200);
    filter(panel);
    all(":scope > :not([hidden])", list)[limit]?.querySelector("a")?.focus();
  };
}

function sortBy(list, keyOf, direction = 1) {
  const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b, undefined, { numeric: true }) : a - b);
  const keyed = [...list.children].map((item) => [keyOf(item), item]);
  for (const [, item] of keyed.sort(([a], [b]) => direction * compare(a, b))) list.append(item);
}

// A page's or a target's proposals stand together, where the best of them would.
function sortProposals() {
  const list = document.getElementById("proposal-list");
  const by = document.querySelector("[data-order]").value;
  sortBy(list, (item) => Number(item.dataset.rank));
  const firsts = new Map([...list.children].map((item, at) => [item.dataset[by], at]).reverse());
  sortBy(list, (item) => firsts.get(item.dataset[by]));
}

function sortPages() {
  const heading = document.querySelector(".listing [aria-sort]");
  const keyOf = (row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return heading.cellIndex ? (text === "–" ? Number.MAX_VALUE : Number(text)) : text;
  };
  sortBy(document.getElementById("page-rows"), keyOf, heading.ariaSort === "ascending" ? 1 : -1);
}
