// The buttons that give a broken link one of the addresses that it may have meant.

// The first choices, of an entry's links, that linkcbr is sure of and that are not written yet.
const sureChoices = (entry) => all(".uses > li:not(:has([data-state])) [data-sure]", entry);

function paintMends() {
  all(".choice:has(.outcome)").forEach(paintState);
  for (const button of all("[data-mend=all]")) {
    const count = sureChoices(button.closest("li")).length;
    button.disabled = count < 2;
    button.querySelector("span").textContent = count;
  }
}

function mend(button) {
  const item = button.closest("li");
  const ids = (button.dataset.mend === "all" ? sureChoices(item) : [item]).map(idOf);
  act("decide", { action: "mend", ids }, ids);
}
