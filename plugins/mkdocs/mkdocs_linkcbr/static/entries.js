// The panel's entries. All that comes from the site is set as text, never as markup.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const note = (...parts) => element("div", { className: "linkcbr-note" }, ...parts);

function button(label, act) {
  const onclick = (event) => isRepeatedClick(event) || act();
  return element("button", { type: "button", className: "linkcbr-button", onclick }, label);
}

// `decide` is null for a browser that cannot reach the review's server, which gets commands in place of buttons.
function actions({ proposal, byHand, commands }, outcome, decide) {
  const hint = byHand && note(`${byHand[0].toUpperCase()}${byHand.slice(1)}.`);
  if (!decide) {
    const copyable = (command) => note(element("samp", {}, command));
    return [hint || copyable(commands.apply), copyable(commands.reject)];
  }
  const buttons = [
    !byHand && button("Accept", () => decide("accept", proposal.id)),
    button("Reject", () => decide("reject", proposal.id)),
  ];
  const isOpen = !outcome || outcome.state === "accepted";
  return [
    hint,
    element("div", { className: "linkcbr-actions" }, ...(isOpen ? buttons : []), outcome && note(outcome.message)),
  ];
}

function item(entry, isOutward, outcome, decide) {
  const { proposal, chance, title, href, place } = entry;
  const marks = isOutward && proposal.quote && !outcome ? underline(proposal.quote) : [];
  const words = proposal.phrase ? `“${proposal.phrase}”` : "see also";
  const onclick = () => reveal(marks[0], "center");
  const phrase = marks.length
    ? element("button", { type: "button", title: "Show on the page", onclick }, words)
    : words;
  const link = element("a", { href: new URL(href, siteRoot).href }, title);
  const verdict = proposal.verdict === "unknown" ? "" : ` (${proposal.verdict})`;
  const made = element(
    "li",
    { id: `linkcbr-${proposal.id}`, tabIndex: -1, className: outcome ? `linkcbr-${outcome.state}` : "" },
    element("span", { className: "linkcbr-chance" }, chance),
    element("div", {}, ...(isOutward ? [phrase, " → ", link] : [link, ": ", phrase]), verdict),
    Object.assign(note(proposal.reasons[0]), { title: proposal.reasons.join("\n") }),
    note(place, " ", decide && element("samp", { title: "Its id" }, proposal.id)),
    ...actions(entry, outcome, decide),
  );
  for (const mark of marks) {
    mark.title = `${title} (${chance})`;
    mark.onclick = () => reveal(made, "nearest");
  }
  return made;
}

// The entries that were shown keep their order, and the decided ones their place. New ones follow.
function merged(shown, fresh, outcomes) {
  const incoming = new Map(fresh.map((entry) => [entry.proposal.id, entry]));
  const kept = shown.map((entry) => incoming.get(entry.proposal.id) ?? (outcomes[entry.proposal.id] && entry));
  return [...new Set([...kept.filter(Boolean), ...fresh])];
}
