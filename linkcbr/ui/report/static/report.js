// The tabs, which follow the address: #proposals, #kind=broken, #page=NAME.

let graph = readGraph();
let centred = graph.first;

const currentPanel = () => document.querySelector(".panel.current");

function redraw() {
  drawNeighbourhood(graph.pages.get(centred) ?? graph.pages.get(graph.first));
  filter(currentPanel());
}

function follow() {
  const [[key, value] = []] = new URLSearchParams(location.hash.slice(1));
  const id = { kind: "findings", page: "pages" }[key] ?? key;
  const panel = all(".panel").find((each) => each.id === id) ?? document.getElementById(document.body.dataset.start);
  for (const each of all(".panel")) each.classList.toggle("current", each === panel);
  for (const tab of all(".tabs a")) tab.ariaCurrent = tab.hash === `#${panel.id}` ? "page" : null;
  if (key === "page") centred = value;
  if (id === "findings") panel.querySelector("[data-filter=kind]").value = value;
  if (key === "kind") panel.querySelector("[type=search]").value = "";
  redraw();
  if (key === "page") document.getElementById("neighbourhood").focus();
  else if (key) scrollTo(0, 0);
}

const isTyping = (event) => event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey;

addEventListener("hashchange", follow);
addEventListener("beforeprint", () => all(".panel").forEach(filter));
document.addEventListener("input", (event) => {
  if (event.target.matches("[data-order]")) sortProposals();
  filter(currentPanel());
});
document.addEventListener("keydown", (event) => {
  if (["Escape", "Enter"].includes(event.key) && event.target.matches("input")) event.target.blur();
  if (event.key !== "/" || isTyping(event)) return;
  event.preventDefault();
  currentPanel().querySelector("[type=search]")?.focus();
});
for (const heading of all(".listing th")) {
  heading.addEventListener("click", () => {
    const wasAscending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.cellIndex > 0;
    for (const other of all(".listing th")) other.ariaSort = null;
    heading.ariaSort = wasAscending ? "descending" : "ascending";
    sortPages();
    filter(currentPanel());
  });
}
document.getElementById("theme").addEventListener("click", () => {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const root = document.documentElement;
  root.dataset.theme = (root.dataset.theme ?? usual) === "dark" ? "light" : "dark";
});

sortProposals();
follow();
