// The report's behaviour: it draws what the address names, and every control changes the address.

const SAVE_PLACE_MILLISECONDS = 200;

let placeTimer;

function draw() {
  const panel = currentPanel();
  if (panel.id === "proposals") sortProposals(panel);
  if (panel.id === "pages") {
    sortPages(panel);
    drawNeighbourhood(control(panel, "page").value);
  }
  filter(panel);
  document.dispatchEvent(new Event("drawn"));
}

function showControls(unknown = []) {
  const notice = document.getElementById("unknown");
  notice.hidden = !unknown.length;
  notice.textContent = `This report has no ${unknown.join(" and no ")}, so that part of the address was left out.`;
  writeAddress();
  draw();
  unfoldMatches(currentPanel());
}

function follow() {
  clearTimeout(placeTimer);
  const place = history.state;
  limits = place?.limits ?? {};
  showControls(readAddress());
  if (place) return restorePlace(place);
  scrollTo(0, 0);
  if (control(currentPanel(), "page")?.value) document.getElementById("neighbourhood").focus({ preventScroll: true });
}

// Among the pages, the table's search and order stay as they are.
function go(link) {
  const page = link.closest("#pages") && new URLSearchParams(link.hash.slice(1)).get("page");
  savePlace();
  history.pushState(null, "", page ? addressOf(currentPanel(), { page }) : link.hash);
  follow();
}

function sortByHeading(heading) {
  const wasAscending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.cellIndex > 0;
  control(currentPanel(), "sort").value = (wasAscending ? "-" : "") + heading.dataset.column;
  showControls();
}

function leaveSearch(box, keepsText) {
  if (!keepsText) box.value = "";
  box.blur();
  showControls();
}

function unfoldForPrinting() {
  const closed = all("details:not([open])");
  for (const group of closed) group.open = true;
  addEventListener("afterprint", () => closed.forEach((group) => (group.open = false)), { once: true });
}

const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;
const isTyping = (event) => event.target.matches("input") || hasModifier(event);

history.scrollRestoration = "manual";
addEventListener("popstate", follow);
addEventListener("beforeprint", unfoldForPrinting);
addEventListener("scroll", () => {
  clearTimeout(placeTimer);
  placeTimer = setTimeout(savePlace, SAVE_PLACE_MILLISECONDS);
});
document.addEventListener("input", (event) => event.target.closest(".panel .controls") && showControls());
document.addEventListener("click", (event) => {
  const [link, heading] = [event.target.closest("a[href^='#']"), event.target.closest(".listing th")];
  if (event.target.closest("#theme")) theme.toggle();
  else if (heading) sortByHeading(heading);
  else if (link && !hasModifier(event) && !event.shiftKey) {
    event.preventDefault();
    go(link);
  }
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches("[type=search]") && ["Escape", "Enter"].includes(event.key) && !event.isComposing) {
    event.preventDefault();
    leaveSearch(event.target, event.key === "Enter");
  } else if (event.key === "/" && !isTyping(event)) {
    event.preventDefault();
    control(currentPanel(), "q")?.focus();
  }
});

follow();
