// One page between the pages that link to it and those that it links to, and below it the links that they lack.

const ROW_PIXELS = 32; // as in pictures.css
const MAX_LINKED = 8;
const MAX_PROPOSED = 5;

let graph = readGraph();
let drawnPage = null;

function readGraph() {
  const { pages: rows, first } = JSON.parse(document.getElementById("graph").textContent);
  const pages = rows.map(([name, title, url, rank]) => ({ name, title: title || name, url, rank, in: [], out: [] }));
  for (const [to, row] of rows.entries()) {
    for (const from of row[4]) {
      pages[from].out.push(pages[to]);
      pages[to].in.push(pages[from]);
    }
  }
  return { pages: new Map(pages.map((page) => [page.name, page])), first };
}

// Copies of the cards, from all over the report, whose `end` ("page" or "target") is this page. The likeliest first.
function cardsOf(page, end) {
  const cards = all(".proposal:not(#neighbourhood *)").filter((card) => card.dataset[end] === page.name);
  const copies = [...new Map(cards.map((card) => [card.dataset.id, card])).values()].map((card) =>
    card.cloneNode(true),
  );
  for (const copy of copies) Object.assign(copy, { className: "proposal", hidden: false });
  return copies.sort((a, b) => b.dataset.probability - a.dataset.probability);
}

function linkTo(page, card) {
  const form = card?.dataset.form === "see-also" ? " see also" : "";
  const chance = card ? `${card.querySelector(".chance").textContent}${form} · ` : "";
  return element("a", {
    href: `#page=${encodeURIComponent(page.name)}`,
    title: card ? `Proposed: ${page.name}` : page.name,
    className: card ? "proposed" : "",
    textContent: chance + page.title,
  });
}

function svg(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

const weightiestFirst = (pages) => pages.toSorted((a, b) => b.rank - a.rank);

// The rows of one side of the drawing. `farEnd` is the end of each card at which the other page stands.
function rowsOfSide(linked, cards, farEnd, none) {
  const open = cards.filter((card) => graph.pages.has(card.dataset[farEnd]) && !card.dataset.state);
  const some = (links, most, what) => {
    const rest = element("span", { className: "quiet" }, `and ${links.length - most} more${what}`);
    return links.length > most ? [...links.slice(0, most), rest] : links;
  };
  const proposed = open.map((card) => linkTo(graph.pages.get(card.dataset[farEnd]), card));
  const existing = weightiestFirst(linked).map((page) => linkTo(page));
  const rows = [...some(proposed, MAX_PROPOSED, " proposed, listed below"), ...some(existing, MAX_LINKED, "")];
  return rows.length ? rows : [element("span", { className: "quiet" }, none)];
}

// A column of rows, and the lines from its links to the centre, which is at `centre` on a scale of 0 to 100.
function side(rows, centre, label) {
  const height = rows.length * ROW_PIXELS;
  const lines = svg("svg", { viewBox: `0 0 100 ${height}`, height, preserveAspectRatio: "none", "aria-hidden": true });
  for (const [at, row] of rows.entries()) {
    const y = (at + 0.5) * ROW_PIXELS;
    const end = height / 2 + (y - height / 2) / 10;
    const d = `M${100 - centre},${y} C50,${y} 50,${end} ${centre},${end}`;
    if (row.href) lines.append(svg("path", { d, class: row.className }));
  }
  return [element("ul", { ariaLabel: label }, ...rows.map((row) => element("li", {}, row))), lines];
}

function listCards(id, cards) {
  const section = document.getElementById(id);
  section.hidden = !cards.length;
  section.querySelector(".count").textContent = cards.length;
  section.querySelector("ol").replaceChildren(...cards);
}

function drawNeighbourhood(name) {
  const page = graph.pages.get(name || graph.first);
  const [figure, notice] = [document.getElementById("neighbourhood"), document.getElementById("no-such-page")];
  figure.hidden = !page;
  notice.hidden = Boolean(page) || !name;
  notice.querySelector("code").textContent = name;
  if (!page || page === drawnPage) return;
  drawnPage = page;

  const [inbound, outbound] = [cardsOf(page, "target"), cardsOf(page, "page")];
  const centre = element("div", { className: "centre" }, element("b", {}, page.title), element("code", {}, page.name));
  if (page.url) centre.append(element("a", { href: page.url, target: "_blank", rel: "noreferrer" }, "Open the page"));
  const left = side(rowsOfSide(page.in, inbound, "page", "No page's content links here"), 100, "Pages that link here");
  const right = side(
    rowsOfSide(page.out, outbound, "target", "It links to no other page"),
    0,
    "Pages that this links to",
  );
  figure.querySelector(".drawing").replaceChildren(...left, centre, ...right.reverse());

  const backlinks = weightiestFirst(page.in).map((other) => element("li", {}, linkTo(other)));
  figure.querySelector("details").hidden = backlinks.length <= MAX_LINKED;
  figure.querySelector("summary").textContent = `All ${backlinks.length} backlinks`;
  figure.querySelector(".backlinks").replaceChildren(...backlinks);
  listCards("inbound", inbound);
  listCards("outbound", outbound);
}
