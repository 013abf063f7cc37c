// The dialog in which the author chooses other words, or another section, before a link is written.

const dialog = document.getElementById("change");
const [wordsBox, sectionList] = ["words", "fragment"].map((name) => dialog.querySelector(`[name=${name}]`));
const prose = dialog.querySelector(".prose");

let changing = null; // the card's id, and where in the page's text the words are meant

function paragraph({ start, text }, { words, near }) {
  const made = element("p", {}, text);
  made.dataset.start = start;
  const at = words && near >= start ? text.indexOf(words, near - start) : -1;
  if (at >= 0) made.replaceChildren(text.slice(0, at), element("mark", {}, words), text.slice(at + words.length));
  return made;
}

function openDialog(card, choices) {
  changing = { id: idOf(card), near: choices.near };
  wordsBox.value = choices.words;
  const options = choices.sections.map(({ fragment, title }) => new Option(title, fragment));
  sectionList.replaceChildren(...options);
  sectionList.value = choices.fragment;
  prose.replaceChildren(...choices.paragraphs.map((each) => paragraph(each, choices)));
  dialog.querySelector(".problem").textContent = "";
  dialog.showModal();
  wordsBox.select();
  prose.querySelector("mark")?.scrollIntoView({ block: "center", container: "nearest" });
}

// A selection within one paragraph becomes the link's words, widened to whole ones.
function takeSelection() {
  const range = getSelection().isCollapsed ? null : getSelection().getRangeAt(0);
  const shared = range?.commonAncestorContainer;
  const block = (shared?.closest ? shared : shared?.parentElement)?.closest(".prose p");
  if (!block) return;
  const before = new Range();
  before.setStart(block, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const [from, to] = [before.toString().length, before.toString().length + range.toString().length];
  const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(block.textContent);
  const [first, last] = [words.containing(from), words.containing(Math.max(from, to - 1))];
  if (!first) return;
  wordsBox.value = block.textContent.slice(first.index, last.index + last.segment.length).trim();
  changing.near = Number(block.dataset.start) + first.index;
}

async function writeChanged() {
  if (pending.has(changing.id)) return;
  const revision = { words: wordsBox.value, near: changing.near, fragment: sectionList.value };
  const problem = await act("decide", { action: "accept", ids: [changing.id], revision }, [changing.id]);
  dialog.querySelector(".problem").textContent = problem ?? "";
  if (problem) return;
  dialog.close();
  move(1, isUndecided, false);
}

document.addEventListener("selectionchange", takeSelection);
dialog.querySelector("[data-write]").addEventListener("click", writeChanged);
dialog.querySelector("[data-cancel]").addEventListener("click", () => dialog.close());
wordsBox.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && writeChanged());
