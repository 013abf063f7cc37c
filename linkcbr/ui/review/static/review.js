// Deciding on proposals, and keeping the page true to the files. Nothing moves under the reviewer's fingers:
// a decided proposal stays in its place, and the others keep their order.

const POLL_MILLISECONDS = 1000;
const NOTICE_MILLISECONDS = 700;
const KEYS = { a: "accept", r: "reject", n: "never" };

const outcomes = new Map(); // by id
let selected = null; // an id
let queue = Promise.resolve(); // requests go one at a time, in the order of the keys
let lastAction = 0;
let replacedAt = 0; // when the selected proposal went away, and another took its place
let pollFailed = false;

const shownProposals = () => all(".proposal", currentPanel()).filter((item) => !item.closest("[hidden]"));
const selectedProposal = () => shownProposals().find((item) => item.dataset.id === selected);
const isOpen = (item) => !outcomes.has(item.dataset.id);

function say(message, failed = false) {
  const status = document.getElementById("status");
  status.textContent = message[0].toUpperCase() + message.slice(1);
  status.className = failed ? "failed" : "";
}

function paint() {
  for (const item of all(".proposal")) {
    const outcome = outcomes.get(item.dataset.id);
    item.classList.toggle("selected", item.dataset.id === selected);
    if (!outcome && !item.dataset.state) continue;
    if (outcome) item.dataset.state = outcome.state;
    else delete item.dataset.state;
    item.querySelector(".outcome").textContent = outcome?.message ?? "";
  }
}

function select(item) {
  if (item) selected = item.dataset.id;
  paint();
  item?.focus({ preventScroll: true });
  item?.scrollIntoView({ block: "nearest" });
}

function move(step, isWanted = () => true) {
  const onward = () => {
    const items = step > 0 ? shownProposals() : shownProposals().reverse();
    return items.slice(items.findIndex((item) => item.dataset.id === selected) + 1).find(isWanted);
  };
  if (step > 0 && !onward()) currentPanel().querySelector("#proposal-list ~ .more:not([hidden])")?.click();
  select(onward());
}

async function ask(path, body) {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  if (!response || response.status === 403) throw new Error("the review has ended; run `linkcbr review` again.");
  if (response.ok) return response;
  throw new Error((await response.json().catch(() => ({ error: "linkcbr failed; its terminal says why." }))).error);
}

function act(path, body) {
  lastAction = Date.now();
  queue = queue.then(async () => {
    try {
      const outcome = await (await ask(path, body)).json();
      say(outcome.message);
      outcomes.set(outcome.id, outcome);
      if (outcome.state === "open") {
        outcomes.delete(outcome.id);
        select(shownProposals().find((item) => item.dataset.id === outcome.id));
      }
    } catch (error) {
      outcomes.delete(body.id);
      say(error.message, true);
    }
    paint();
  });
}

function decide(item, action) {
  if (!item || !isOpen(item) || !item.querySelector(`[data-do=${action}]`)) return;
  selected = item.dataset.id;
  outcomes.set(selected, { state: "pending", message: "…" });
  act("decide", { action, id: selected });
  move(1, isOpen);
}

function mergeProposals(fresh) {
  const list = document.getElementById("proposal-list");
  const incoming = new Map([...fresh.children].map((item) => [item.dataset.id, item]));
  let rank = [...list.children].reduce((most, item) => Math.max(most, Number(item.dataset.rank)), -1);
  for (const item of [...list.children]) {
    const later = incoming.get(item.dataset.id);
    incoming.delete(item.dataset.id);
    if (!isOpen(item)) continue;
    if (later) later.dataset.rank = item.dataset.rank;
    item.replaceWith(...(later ? [later] : []));
  }
  for (const item of incoming.values()) {
    item.dataset.rank = ++rank;
    list.append(item);
  }
}

async function refresh() {
  const { version } = await (await ask("version")).json();
  if (version === document.body.dataset.version) return;
  const fresh = new DOMParser().parseFromString(await (await ask(".")).text(), "text/html");
  const ids = shownProposals().map((item) => item.dataset.id);
  const hadFocus = Boolean(document.activeElement.closest(".proposal"));
  for (const part of all("[data-live]")) part.replaceChildren(...fresh.getElementById(part.id).childNodes);
  mergeProposals(fresh.getElementById("proposal-list"));
  document.body.dataset.version = fresh.body.dataset.version;
  graph = readGraph();
  sortProposals();
  sortPages();
  redraw();
  const left = new Set(shownProposals().map((item) => item.dataset.id));
  if (!left.has(selected) && ids.includes(selected)) {
    selected = ids.slice(ids.indexOf(selected)).find((id) => left.has(id)) ?? null;
    replacedAt = Date.now();
  }
  paint();
  if (hadFocus) selectedProposal()?.focus({ preventScroll: true });
}

function poll() {
  queue = queue.then(async () => {
    try {
      if (!document.hidden && Date.now() - lastAction > POLL_MILLISECONDS) {
        await refresh();
        if (pollFailed) say("The page is up to date again.");
        pollFailed = false;
      }
    } catch (error) {
      pollFailed = true;
      say(error.message, true);
    }
    setTimeout(poll, POLL_MILLISECONDS);
  });
}

document.addEventListener("click", (event) => {
  const item = event.target.closest(".proposal");
  if (event.target.closest("#undo")) act("undo", {});
  else if (event.target.closest("[data-do]")) decide(item, event.target.closest("[data-do]").dataset.do);
  else if (item) {
    selected = item.dataset.id;
    paint();
  }
});
document.addEventListener("keydown", (event) => {
  if (isTyping(event)) return;
  if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  else if (event.repeat) return; // a key that is held down decides once
  else if (event.key === "u") act("undo", {});
  else if (Date.now() - replacedAt < NOTICE_MILLISECONDS) return; // the key was meant for the one that went
  else if (event.key in KEYS && !selectedProposal()) move(1, isOpen);
  else if (event.key in KEYS) decide(selectedProposal(), KEYS[event.key]);
});

selected = shownProposals()[0]?.dataset.id ?? null;
paint();
poll();
