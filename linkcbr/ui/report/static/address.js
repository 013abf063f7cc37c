// The address says what is shown: #proposals&q=cache&order=rank, #kind=broken, #page=NAME&sort=-in.
// Its keys are the names of the panel's controls. The history also keeps how far each view was scrolled and unfolded.

const PANEL_OF_KEY = { kind: "findings", page: "pages" };

const currentPanel = () => document.querySelector(".panel.current");
const controlsOf = (panel) => all(".controls [name]", panel);

function addressOf(panel, changes = {}) {
  const values = { ...Object.fromEntries(controlsOf(panel).map((each) => [each.name, each.value])), ...changes };
  const chosen = Object.entries(values).filter(([, value]) => value);
  const parts = chosen.map(([name, value]) => `${name}=${encodeURIComponent(value).replaceAll("%2F", "/")}`);
  return `#${(chosen.some(([name]) => name in PANEL_OF_KEY) ? parts : [panel.id, ...parts]).join("&")}`;
}

// Shows the panel that the address names and sets its controls. Returns what no control could be set to.
function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const ids = [...asked.keys()].map((key) => PANEL_OF_KEY[key] ?? key).concat(document.body.dataset.start);
  const panel = ids.map((id) => all(".panel").find((each) => each.id === id)).find(Boolean);
  for (const each of all(".panel")) each.classList.toggle("current", each === panel);
  const unknown = [];
  for (const each of controlsOf(panel)) {
    const value = asked.get(each.name) ?? "";
    each.value = value;
    if (each.value === value) continue;
    unknown.push(`${each.name} “${value}”`);
    each.value = "";
  }
  return unknown;
}

// The panel's tab leads back to the same view.
function writeAddress() {
  const [panel, address] = [currentPanel(), addressOf(currentPanel())];
  for (const tab of all(".tabs a")) tab.ariaCurrent = tab.dataset.panel === panel.id ? "page" : null;
  document.querySelector(".tabs [aria-current]").setAttribute("href", address);
  if (address !== location.hash) history.replaceState(history.state, "", address);
}

function savePlace() {
  const open = all("details", currentPanel()).map((group) => group.open);
  history.replaceState({ top: scrollY, limits, open }, "");
}

function restorePlace({ top, open }) {
  all("details", currentPanel()).forEach((group, at) => (group.open = open[at]));
  scrollTo(0, top);
}
