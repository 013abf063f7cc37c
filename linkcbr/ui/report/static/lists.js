"use strict";

// Searching, filtering and sorting the lists of one panel. A list says in `data-items` how many to show at first.

const MORE_ITEMS = 200;
const ITEMS_OF_ONE_KIND = 50;

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const number = (count) => count.toLocaleString("en");
const control = (panel, name) => panel.querySelector(`.controls [name=${name}]`);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const searchable = new WeakMap();
let limits = {}; // by a list's id, once someone has asked for more of it

function textOf(item) {
  if (!searchable.has(item)) {
    const copy = item.cloneNode(true);
    for (const part of all(".unsearched", copy)) part.remove();
    searchable.set(item, folded(copy.textContent));
  }
  return searchable.get(item);
}

// What is counted: an entry of Findings has a row for each link, and any other item is its own row.
function rowsOf(item) {
  const rows = all(".uses > li", item);
  return rows.length ? rows : [item];
}

const sizeOf = (row) => Number(row.dataset.size ?? 1);

function filterOf(panel) {
  const words = folded(control(panel, "q").value).split(/\s+/).filter(Boolean);
  const chosen = (selector) => all(selector, panel).filter((select) => select.value);
  const [exact, least] = [chosen("[data-exact]"), chosen("[data-least]")];
  const hasWord = (item, row, word) =>
    textOf(row).includes(word) || (row !== item && textOf(item.querySelector(".subject")).includes(word));
  return (item, row) =>
    exact.every((select) => item.dataset[select.name] === select.value) &&
    least.every((select) => Number(item.dataset[select.name]) >= Number(select.value)) &&
    words.every((word) => hasWord(item, row, word));
}

// Items past the limit get a class rather than `hidden`, since they are still printed.
function filterList(list, isWanted, limit) {
  let [count, previous] = [0, null];
  for (const item of list.children) {
    const rows = rowsOf(item);
    for (const row of rows) row.hidden = !isWanted(item, row);
    item.hidden = rows.every((row) => row.hidden);
    if (item.hidden) continue;
    item.classList.toggle("beyond", ++count > limit);
    item.classList.toggle("continues", Boolean(previous) && item.dataset.page === previous);
    previous = item.dataset.page;
  }
  return count;
}

function filter(panel) {
  if (!panel.querySelector(".controls")) return;
  const [isWanted, kind] = [filterOf(panel), control(panel, "kind")?.value];
  let rows = [];
  for (const group of all("[data-group]", panel)) {
    const list = group.querySelector("[data-items]");
    group.hidden = Boolean(kind) && group.dataset.group !== kind;
    if (group.hidden) continue;
    const limit = limits[list.id] ?? (kind ? ITEMS_OF_ONE_KIND : Number(list.dataset.items));
    const count = filterList(list, isWanted, limit);
    group.hidden = !count;
    offerMore(panel, list, limit, count);
    rows = rows.concat([...list.children].flatMap(rowsOf));
  }
  const [total, matches] = [rows, rows.filter((row) => !row.hidden)].map((some) => sum(some.map(sizeOf)));
  const some = matches < total ? `${number(matches)} of ${number(total)} match.` : "";
  panel.querySelector(".matches").textContent = rows.length ? some : "There are none.";
}

// A match must not stay inside a closed group.
function unfoldMatches(panel) {
  const isSearching = Boolean(control(panel, "q")?.value.trim());
  for (const group of all("[data-items] details", panel)) group.open = isSearching;
}

function offerMore(panel, list, limit, count) {
  const group = list.closest("[data-group]");
  const button = group.querySelector(".more") ?? group.appendChild(element("button", { className: "more" }));
  button.hidden = count <= limit;
  button.textContent = `Show more (${number(count - limit)} left)`;
  button.onclick = () => {
    limits[list.id] = limit + MORE_ITEMS;
    filter(panel);
    all(":scope > :not([hidden])", list)[limit]?.querySelector("a[href]")?.focus();
  };
}

// Items without a key come last in either direction.
function sortBy(list, keyOf, direction = 1) {
  const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b, undefined, { numeric: true }) : a - b);
  const keyed = [...list.children].map((item) => [keyOf(item), item]);
  keyed.sort(([a], [b]) => Number.isNaN(a) - Number.isNaN(b) || direction * compare(a, b) || 0);
  if (keyed.some(([, item], at) => item !== list.children[at])) for (const [, item] of keyed) list.append(item);
}

// A page's or a target's proposals stand together, where the best of them would.
function sortProposals(panel) {
  const list = document.getElementById("proposal-list");
  const by = control(panel, "order").value || "page";
  const ranked = [...list.children].sort((a, b) => a.dataset.rank - b.dataset.rank);
  const firsts = new Map(ranked.map((item, at) => [item.dataset[by], at]).reverse());
  const places = new Map(ranked.map((item, at) => [item, firsts.get(item.dataset[by]) * ranked.length + at]));
  sortBy(list, (item) => places.get(item));
}

// The control holds a column's name, after a minus sign for the largest first.
function sortPages(panel) {
  const order = control(panel, "sort").value || "-pagerank";
  const isDescending = order.startsWith("-");
  const headings = all(".listing th", panel);
  const heading = headings.find((each) => each.dataset.column === order.replace(/^-/, ""));
  for (const each of headings) each.ariaSort = each !== heading ? null : isDescending ? "descending" : "ascending";
  const keyOf = (row) => (heading.cellIndex ? Number : String)(row.cells[heading.cellIndex].textContent);
  sortBy(document.getElementById("page-rows"), keyOf, isDescending ? -1 : 1);
}
