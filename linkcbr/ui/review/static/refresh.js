// Bringing the page up to date. Nothing moves under the reviewer's fingers: a decided proposal stays in its place,
// and the others keep their order.

let replacedAt = 0; // when the card that the reviewer was at went away, and another took its place

const holdsDecision = (item) => item.matches("[data-state]") || Boolean(item.querySelector("[data-state]"));

function merge(list, fresh) {
  const incoming = new Map([...(fresh?.children ?? [])].map((item) => [idOf(item), item]));
  let rank = [...list.children].reduce((most, item) => Math.max(most, Number(item.dataset.rank)), -1);
  for (const item of [...list.children]) {
    const later = incoming.get(idOf(item));
    incoming.delete(idOf(item));
    if (holdsDecision(item)) {
      for (const inner of all(".proposals, .uses", item)) merge(inner, later?.querySelector(".proposals, .uses"));
      if (!item.matches(".proposal")) item.dataset.size = later ? 1 : 0; // a finding that is gone is not counted
    } else if (later) {
      if (item.dataset.rank) later.dataset.rank = item.dataset.rank;
      later.querySelector("details")?.toggleAttribute("open", Boolean(item.querySelector("details[open]")));
      item.replaceWith(later);
    } else {
      item.remove();
    }
  }
  for (const item of incoming.values()) {
    if (item.dataset.rank) item.dataset.rank = ++rank;
    list.append(item);
  }
}

function keepingPlace(change) {
  const ids = shownCards().map(idOf);
  const [wasSelected, hadFocus] = [selected, Boolean(document.activeElement.closest(".proposal"))];
  const anchor = [document.querySelector(":is(.proposal, .choice):hover"), selectedCard()].find(
    (card) => card && isInView(card),
  );
  const top = anchor?.getBoundingClientRect().top;
  change();
  const left = new Map([...shownCards(), ...all(".choice")].map((card) => [idOf(card), card]));
  if (ids.includes(wasSelected)) selected = ids.slice(ids.indexOf(wasSelected)).find((id) => left.has(id)) ?? null;
  if (selected !== wasSelected || (anchor && !left.has(idOf(anchor)))) replacedAt = Date.now();
  paint();
  if (anchor && left.has(idOf(anchor))) scrollBy(0, left.get(idOf(anchor)).getBoundingClientRect().top - top);
  if (hadFocus) selectedCard()?.focus({ preventScroll: true });
}

function replaceContent(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  keepingPlace(() => {
    for (const part of all("[data-live]")) part.replaceChildren(...fresh.getElementById(part.id).childNodes);
    for (const list of all("[data-merged]")) merge(list, fresh.getElementById(list.id));
    document.body.dataset.version = fresh.body.dataset.version;
    graph = readGraph();
    draw();
  });
}
