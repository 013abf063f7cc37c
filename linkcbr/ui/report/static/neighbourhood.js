// One page between the pages that link to it and those that it links to.

const ROW_PIXELS = 32; // as in pictures.css
const MAX_LINKED = 8;
const MAX_PROPOSED = 5;

function readGraph() {
  const { pages: rows, proposed, first } = JSON.parse(document.getElementById("graph").textContent);
  const pages = rows.map(([name, title, url, rank]) => ({
    name, title: title || name, url, rank, inward: [], outward: [],
  }));
  const join = (from, to, probability) => {
    pages[from].outward.push({ page: pages[to], probability });
    pages[to].inward.push({ page: pages[from], probability });
  };
  rows.forEach((row, to) => row[4].forEach((from) => join(from, to, null)));
  for (const link of proposed) join(...link);
  return { pages: new Map(pages.map((page) => [page.name, page])), first };
}

function linkTo({ page, probability }) {
  const isProposed = probability !== null;
  return element("a", {
    href: `#page=${encodeURIComponent(page.name)}`,
    title: isProposed ? `Proposed: ${page.name}` : page.name,
    className: isProposed ? "proposed" : "",
    textContent: isProposed ? `${Math.round(100 * probability)}% · ${page.title}` : page.title,
  });
}

const existing = (links) => links.filter((link) => link.probability === null).sort((a, b) => b.page.rank - a.page.rank);

// A column of pages, and the lines from them to the centre, which is at `centre` on a scale of 0 to 100.
function side(links, centre, none) {
  const linked = existing(links);
  const proposed = links.filter((link) => link.probability !== null).sort((a, b) => b.probability - a.probability);
  const shown = [...proposed.slice(0, MAX_PROPOSED), ...linked.slice(0, MAX_LINKED)];
  const rows = shown.map(linkTo);
  const note = linked.length > MAX_LINKED ? `and ${linked.length - MAX_LINKED} more` : shown.length ? "" : none;
  if (note) rows.push(element("span", { className: "quiet" }, note));

  const svg = (tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const height = rows.length * ROW_PIXELS;
  const lines = svg("svg", { viewBox: `0 0 100 ${height}`, height, preserveAspectRatio: "none", "aria-hidden": true });
  shown.forEach((_, at) => {
    const y = (at + 0.5) * ROW_PIXELS;
    const end = height / 2 + (y - height / 2) / 10;
    lines.append(svg("path", { d: `M${100 - centre},${y} C50,${y} 50,${end} ${centre},${end}`, class: rows[at].className }));
  });
  const label = centre ? "Pages that link here" : "Pages that this links to";
  return [element("ul", { ariaLabel: label }, ...rows.map((row) => element("li", {}, row))), lines];
}

function drawNeighbourhood(page) {
  const figure = document.getElementById("neighbourhood");
  figure.hidden = !page;
  if (!page) return;
  const centre = element("div", { className: "centre" }, element("b", {}, page.title), element("code", {}, page.name));
  if (page.url) centre.append(element("a", { href: page.url, target: "_blank", rel: "noreferrer" }, "Open the page"));
  const inward = side(page.inward, 100, "No page's content links here");
  const outward = side(page.outward, 0, "It links to no other page").reverse();
  figure.querySelector(".drawing").replaceChildren(...inward, centre, ...outward);

  const backlinks = existing(page.inward);
  figure.querySelector("details").hidden = backlinks.length <= MAX_LINKED;
  figure.querySelector("summary").textContent = `All ${backlinks.length} backlinks`;
  figure.querySelector(".backlinks").replaceChildren(...backlinks.map((link) => element("li", {}, linkTo(link))));
}
