// Deciding on proposals by key or by pointer, and asking the server every second how things stand.

const POLL_MILLISECONDS = 1000;
const NOTICE_MILLISECONDS = 700;
const PAUSE_FACTOR = 4; // times the time that a page takes to make
const KEYS = { a: "accept", r: "reject", n: "never", c: "change" };

const desk = document.querySelector(".desk");
const server = new ReviewClient(location.href, "The review has ended. Run `linkcbr review` again.");
let lastAction = 0;
let pollFailed = false;

function say(message, failed = false) {
  Object.assign(document.getElementById("status"), { textContent: message, className: failed ? "failed" : "" });
}

// Resolves to the reason if the server refuses.
function act(path, body, waiting = []) {
  lastAction = Date.now();
  for (const id of waiting) pending.add(id);
  paint();
  return server.inTurn(async () => {
    const answer = await server.ask(path, body).catch((error) => ({ message: error.message, failed: true }));
    for (const id of waiting) pending.delete(id);
    outcomes = answer.outcomes ?? outcomes;
    say(answer.message, answer.failed);
    select(shownCards().find((card) => answer.reopened?.includes(idOf(card))));
    return answer.failed ? answer.message : null;
  });
}

function change(card) {
  const opened = server.inTurn(async () => openDialog(card, await server.ask(`choices/${idOf(card)}`)));
  opened.catch((error) => say(error.message, true));
}

// Only a key scrolls to the next card: under a pointer, the page stays still.
function decide(card, button, isByKey) {
  if (!button || button.hidden || button.disabled || !isOpen(card)) return;
  const action = button.dataset.do;
  selected = idOf(card);
  if (action === "change") return change(card);
  const ids = "all" in button.dataset ? alike()(card) : [selected];
  const samePhrase = all(".proposal").filter((other) => other.dataset.phrase === card.dataset.phrase && isOpen(other));
  act("decide", { action, ids }, action === "never" ? samePhrase.map(idOf) : ids);
  move(1, isUndecided, isByKey);
}

function decideByKey(action, isForAll) {
  const card = selectedCard();
  if (card && !isInView(card))
    select(card); // nobody decides on what they cannot see
  else if (card) decide(card, card.querySelector(`[data-do=${action}]${isForAll ? "[data-all]" : ""}`), true);
}

async function refresh() {
  const state = await server.ask("state");
  if (JSON.stringify(state.outcomes) !== JSON.stringify(outcomes)) {
    outcomes = state.outcomes;
    paint();
  }
  // Decisions wait while the server makes a page, so on a large site that is left to a pause in the work.
  const isPause = Date.now() - lastAction > PAUSE_FACTOR * state.seconds * 1000;
  const isOutdated = String(state.version) !== document.body.dataset.version;
  if (isOutdated && isPause) replaceContent(await (await server.fetch(".")).text());
  if (pollFailed) say("The page is up to date again.");
  pollFailed = false;
}

async function poll() {
  try {
    const isDue = () => !document.hidden && !dialog.open && Date.now() - lastAction > POLL_MILLISECONDS;
    await server.inTurn(() => isDue() && refresh());
  } catch (error) {
    pollFailed = true;
    say(error.message, true);
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

// The gesture was meant for a card that has just gone.
const isTooLate = () => Date.now() - replacedAt < NOTICE_MILLISECONDS;

document.addEventListener("drawn", paint);
document.addEventListener("click", (event) => {
  const [card, button] = [event.target.closest(".proposal"), event.target.closest("[data-do]")];
  if (isRepeatedClick(event)) return;
  if (event.target.closest("#undo")) act("undo", {});
  else if (event.target.closest("[data-mend]") && !isTooLate()) mend(event.target.closest("[data-mend]"));
  else if (button && !isTooLate()) decide(card, button, event.detail === 0);
  else if (event.target.closest(".more")) paint();
  else if (card) {
    selected = idOf(card);
    paint();
  }
});
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (isTyping(event) || dialog.open || !(["j", "k", "u"].includes(key) || key in KEYS)) return;
  event.preventDefault(); // or a filter that has the focus would take the letter
  if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (event.repeat)
    return; // a key that is held down decides once
  else if (key === "u") act("undo", {});
  else if (!isTooLate()) decideByKey(KEYS[key], event.shiftKey);
});

paint();
poll();
