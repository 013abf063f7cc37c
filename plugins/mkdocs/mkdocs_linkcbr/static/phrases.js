// Finding a proposal's phrase on the page, underlining it, and bringing it into view.

const CONTENT = ["article.md-content__inner", "[role=main]", "main", "article", "body"];
const UNREAD = "script, style, svg, math, button, select, textarea, noscript, pre, nav, #linkcbr-panel";

const squeezed = (text) => text.replace(/\s/g, "");

// The content without white space, and for each of its characters the node and offset.
function visibleText() {
  const content = CONTENT.map((selector) => document.querySelector(selector)).find(Boolean);
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  const places = [];
  let text = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(UNREAD)) continue;
    for (const found of node.data.matchAll(/\S/g)) places.push([node, found.index]);
    text += squeezed(node.data);
  }
  return { text, places };
}

// Returns the marks: one for each text node that the phrase runs through.
function underline(quote) {
  const { text, places } = visibleText();
  const [before, phrase, after] = [quote.before, quote.phrase, quote.after].map(squeezed);
  let at = -1;
  for (let seen = 0; seen <= (quote.repeat ?? 0); seen++) {
    at = text.indexOf(before + phrase + after, at + 1);
    if (at < 0) return [];
  }
  const ranges = new Map();
  for (const [node, offset] of places.slice(at + before.length, at + before.length + phrase.length)) {
    if (!ranges.has(node)) {
      ranges.set(node, new Range());
      ranges.get(node).setStart(node, offset);
    }
    ranges.get(node).setEnd(node, offset + 1);
  }
  return [...ranges.values()].map((range) => {
    const mark = Object.assign(document.createElement("span"), { className: "linkcbr-phrase" });
    range.surroundContents(mark);
    return mark;
  });
}

function removeUnderlines() {
  for (const mark of document.querySelectorAll(".linkcbr-phrase")) mark.replaceWith(...mark.childNodes);
}

// pymdownx.tabbed has two styles. In both, a set's radio buttons are in the order of its contents.
function chooseTab(content) {
  const set = content.closest(".tabbed-set");
  const isAlternate = set.classList.contains("tabbed-alternate");
  const contents = [...set.querySelectorAll(`:scope > .tabbed-content${isAlternate ? " > .tabbed-block" : ""}`)];
  set.querySelectorAll(":scope > input")[contents.indexOf(content)]?.click();
}

function reveal(target, block) {
  for (let box = target; box; box = box.parentElement) {
    if (box.matches("details")) box.open = true;
    if (box.matches(".tabbed-set :is(.tabbed-content, .tabbed-block)")) chooseTab(box);
  }
  target.scrollIntoView({ block, behavior: "instant" });
  target.animate({ backgroundColor: ["rgb(255 190 0 / 45%)", "transparent"] }, 1500);
}
