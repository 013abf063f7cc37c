// What each card shows, and which one is selected. The server says how each decided proposal stands now.

let outcomes = {}; // by id
const pending = new Set(); // the ids of decisions that are on their way
let selected = null; // an id

const idOf = (card) => card.dataset.id;
const shownCards = () => all(".proposal", currentPanel()).filter((card) => !card.closest("[hidden], .beyond"));
const selectedCard = () => shownCards().find((card) => idOf(card) === selected);
const stateOf = (card) => (pending.has(idOf(card)) ? "pending" : outcomes[idOf(card)]?.state);
const isUndecided = (card) => !stateOf(card);
// A link that was accepted but not written can be tried again, or rejected after all.
const isOpen = (card) => isUndecided(card) || stateOf(card) === "accepted";

const kindOf = (card) => card.dataset.phrase && `${card.dataset.phrase}\n${card.dataset.link}`;

// The open proposals of the main list, by phrase and target.
function alike() {
  const groups = Map.groupBy(all("#proposal-list > [data-phrase]").filter(isOpen), kindOf);
  return (card) => [...new Set([card, ...(groups.get(kindOf(card)) ?? [])].map(idOf))];
}

function paintAlike(card, count) {
  const buttons = all("[data-all]", card);
  if (count < 2 && (!buttons.length || buttons[0].hidden)) return;
  for (const button of buttons) {
    button.hidden = false; // once it has been shown it keeps its room, so that no card moves
    button.disabled = count < 2;
    button.querySelector("span").textContent = count;
  }
}

function paintState(item) {
  const state = stateOf(item);
  if (!state && !item.dataset.state) return;
  if (state) item.dataset.state = state;
  else delete item.dataset.state;
  item.querySelector(".outcome").textContent = state === "pending" ? "…" : (outcomes[idOf(item)]?.message ?? "");
}

function paint() {
  const [idsAlike, shown] = [alike(), shownCards()];
  if (!shown.some((card) => idOf(card) === selected)) selected = shown.find(isUndecided)?.dataset.id ?? null;
  for (const card of all(".proposal")) {
    card.classList.toggle("selected", idOf(card) === selected);
    paintState(card);
  }
  for (const card of shown) paintAlike(card, idsAlike(card).length);
  paintMends();
}

function select(card, scrolls = true) {
  if (card) selected = idOf(card);
  paint();
  card?.focus({ preventScroll: true });
  if (scrolls) card?.scrollIntoView({ block: "nearest" });
}

function move(step, isWanted = () => true, scrolls = true) {
  const onward = () => {
    const cards = step > 0 ? shownCards() : shownCards().reverse();
    return cards.slice(cards.findIndex((card) => idOf(card) === selected) + 1).find(isWanted);
  };
  if (step > 0 && scrolls && !onward()) currentPanel().querySelector("#proposal-list ~ .more:not([hidden])")?.click();
  select(onward(), scrolls);
}

function isInView(card) {
  const { top, bottom } = card.getBoundingClientRect();
  return (
    bottom > document.querySelector(".tabs").getBoundingClientRect().bottom && top < desk.getBoundingClientRect().top
  );
}
