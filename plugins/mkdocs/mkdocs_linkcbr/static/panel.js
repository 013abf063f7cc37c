// The panel of `mkdocs serve`. All that comes from the site is set as text, never as markup.
(() => {
  "use strict";
  if (window.linkcbrPanel) return; // instant navigation runs the next page's scripts too
  window.linkcbrPanel = true;

  const here = document.currentScript.src;
  const siteRoot = new URL("..", here);
  const CONTENT = ["article.md-content__inner", "[role=main]", "main", "article", "body"];
  const UNREAD = "script, style, svg, math, button, select, textarea, noscript, pre, nav, #linkcbr-panel";
  const OPEN_KEY = "linkcbr-open";
  const RETRY_MS = 150;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter(Boolean));
    return made;
  }

  const squeezed = (text) => text.replace(/\s/g, "");
  const bare = (address) => address.replace(/(^|\/)index\.html$/, "$1");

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
      const mark = element("span", { className: "linkcbr-phrase" });
      range.surroundContents(mark);
      return mark;
    });
  }

  function reveal(target) {
    for (let box = target.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
    target.scrollIntoView({ block: "center" });
    target.animate({ backgroundColor: ["rgb(255 190 0 / 45%)", "transparent"] }, 1500);
  }

  function item({ proposal, title, href, place }, isOutward) {
    const marks = isOutward && proposal.quote ? underline(proposal.quote) : [];
    const words = proposal.phrase ? `“${proposal.phrase}”` : "see also";
    const phrase = marks.length
      ? element("button", { type: "button", title: "Show on the page", onclick: () => reveal(marks[0]) }, words)
      : words;
    const link = element("a", { href: new URL(href, siteRoot).href }, title);
    const percent = `${Math.round(proposal.probability * 100)}%`;
    const verdict = proposal.verdict === "unknown" ? "" : ` (${proposal.verdict})`;
    const made = element(
      "li",
      {},
      element("span", { className: "linkcbr-chance" }, percent),
      element("div", {}, ...(isOutward ? [phrase, " → ", link] : [link, ": ", phrase]), verdict),
      element("div", { className: "linkcbr-note", title: proposal.reasons.join("\n") }, proposal.reasons[0]),
      element("div", { className: "linkcbr-note" }, element("samp", { title: "Its id" }, proposal.id), ` ${place}`),
    );
    for (const mark of marks) {
      mark.title = `${title} (${percent})`;
      mark.onclick = () => reveal(made);
    }
    return made;
  }

  function section(heading, entries, isOutward) {
    if (!entries.length) return null;
    const list = element("ul", {}, ...entries.map((entry) => item(entry, isOutward)));
    return element("section", { ariaLabel: heading }, element("strong", {}, heading), list);
  }

  function showPanel(summary, ...parts) {
    const panel = element(
      "details",
      { id: "linkcbr-panel", lang: "en", dir: "ltr", open: sessionStorage.getItem(OPEN_KEY) === "true" },
      element("summary", {}, element("strong", {}, "linkcbr"), ` ${summary}`),
      element("div", { className: "linkcbr-body" }, ...parts),
    );
    panel.ontoggle = () => sessionStorage.setItem(OPEN_KEY, panel.open);
    document.body.append(panel);
  }

  function show(answer) {
    document.getElementById("linkcbr-panel")?.remove();
    for (const mark of document.querySelectorAll(".linkcbr-phrase")) mark.replaceWith(...mark.childNodes);
    // Instant navigation drops from the head whatever the next page does not have.
    if (!styles.isConnected) document.head.append(styles);
    if (answer.state === "failed") return showPanel("failed", element("p", {}, answer.problem));

    const address = bare(decodeURIComponent(location.pathname.slice(siteRoot.pathname.length)));
    const page = Object.entries(answer.pages).find(([key]) => bare(key) === address)?.[1];
    if (!page) return;
    const isEmpty = !page.out.length && !page.in.length;
    const hint = isEmpty
      ? ["No link from or to this page seems to be missing."]
      : ["Give an id to ", element("samp", {}, "linkcbr apply --id"), " or ", element("samp", {}, "reject --id"), "."];
    showPanel(
      isEmpty ? "nothing to add" : `${page.out.length} out, ${page.in.length} in`,
      section("Links to add", page.out, true),
      section("Pages that could link here", page.in, false),
      element("p", { className: "linkcbr-note" }, ...hint),
    );
  }

  // After a rebuild the page may arrive before its proposals do.
  async function load() {
    const response = await fetch(new URL("proposals.json", here), { cache: "no-store" }).catch(() => null);
    if (!response?.ok) return;
    const answer = await response.json();
    if (answer.state === "pending") setTimeout(load, RETRY_MS);
    else show(answer);
  }

  const styles = element("link", { rel: "stylesheet", href: new URL("panel.css", here).href });
  document.head.append(styles);
  if (window.document$?.subscribe) window.document$.subscribe(load); // Material's sign of each new page
  else load();
})();
