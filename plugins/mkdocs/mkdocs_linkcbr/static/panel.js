// The panel of `mkdocs serve`: it follows the proposals, and sends decisions to the review's server.

if (window.linkcbrPanel) return; // instant navigation runs the next page's scripts too
window.linkcbrPanel = true;

const here = document.currentScript.src;
const siteRoot = new URL("..", here);
const styles = element("link", { rel: "stylesheet", href: new URL("panel.css", here).href });
const POLL_MILLISECONDS = { pending: 150, ready: 1000, failed: 1000 };
const LOCAL_HOSTS = ["127.0.0.1", "localhost", "[::1]"];

let analysis = { state: "pending" };
let version = null;
let server = null; // a ReviewClient, if this browser may decide
let review = { outcomes: {} }; // its last answer
const pending = new Set(); // the ids of decisions that are on their way

// Writing a link rebuilds the site and reloads the page, after which the panel should look as it did.
const memory = JSON.parse(sessionStorage.getItem("linkcbr-panel")) ?? { isOpen: false };
const remember = (changes) => sessionStorage.setItem("linkcbr-panel", JSON.stringify(Object.assign(memory, changes)));

const bare = (address) => address.replace(/(^|\/)index\.html$/, "$1");

function act(path, body) {
  const [id] = body.ids ?? [];
  pending.add(id);
  show();
  server.inTurn(async () => {
    review = await server.ask(path, body).catch((error) => ({ ...review, message: error.message, failed: true }));
    pending.delete(id);
    show();
  });
}

function section(heading, entries, isOutward) {
  const decide = server && ((action, id) => act("decide", { action, ids: [id] }));
  const outcomeOf = ({ id }) => (pending.has(id) ? { state: "pending", message: "…" } : review.outcomes[id]);
  const items = entries.map((entry) => item(entry, isOutward, outcomeOf(entry.proposal), decide));
  const list = element("ul", {}, ...items);
  return items.length ? element("section", { ariaLabel: heading }, element("strong", {}, heading), list) : null;
}

function footer(hasEntries) {
  if (!hasEntries && !review.message) return null;
  const className = review.failed ? "linkcbr-footer linkcbr-failed" : "linkcbr-footer";
  if (!server) return element("div", { className }, "Only a browser on the server's machine gets buttons.");
  const message = review.message || "Accept writes the link into the page's source.";
  const undo = button("Undo", () => act("undo", {}));
  Object.assign(undo, { id: "linkcbr-undo", disabled: !review.can_undo });
  return element("div", { className }, element("span", { role: "status" }, message), undo);
}

// The page is given as much room at its end as the panel takes from the window.
const room = element("div", { id: "linkcbr-room" });
const sizes = new ResizeObserver(([{ target }]) => {
  if (target.offsetHeight) document.documentElement.style.setProperty("--linkcbr-room", `${target.offsetHeight}px`);
});

function showPanel(summary, parts, below) {
  const heading = element("summary", { id: "linkcbr-summary" }, element("strong", {}, "linkcbr"), ` ${summary}`);
  const body = element("div", { className: "linkcbr-body" }, ...parts);
  const panel = element("details", { id: "linkcbr-panel", lang: "en", dir: "ltr" }, heading, body, below);
  panel.open = memory.isOpen;
  panel.ontoggle = () => remember({ isOpen: panel.open });
  body.onscroll = () => remember({ top: body.scrollTop });
  document.body.append(room, panel);
  body.scrollTop = memory.top;
  sizes.disconnect();
  sizes.observe(panel);
}

function showPage(address, page) {
  if (memory.address !== address) remember({ address, out: [], in: [], top: 0 });
  const shown = { out: merged(memory.out, page.out, review.outcomes), in: merged(memory.in, page.in, review.outcomes) };
  if (server) remember(shown); // without it, which entries are decided is not known
  const countOpen = (entries) => entries.filter((entry) => !review.outcomes[entry.proposal.id]).length;
  const [outward, inward] = [shown.out, shown.in].map(countOpen);
  const hasEntries = shown.out.length + shown.in.length > 0;
  const remark = page.whyLeftOut ?? (hasEntries ? null : "No link from or to this page seems to be missing.");
  const whenNone = page.whyLeftOut ? "page left out" : "nothing to add";
  const summary = outward + inward ? `${outward} out, ${inward} in` : whenNone;
  const lists = [section("Links to add", shown.out, true), section("Pages that could link here", shown.in, false)];
  showPanel(summary, [remark && element("p", {}, remark), ...lists], footer(hasEntries));
}

function show() {
  const focused = document.activeElement.closest("#linkcbr-panel [id]")?.id;
  document.getElementById("linkcbr-panel")?.remove();
  removeUnderlines();
  // Instant navigation drops from the head whatever the next page does not have.
  if (!styles.isConnected) document.head.append(styles);
  if (analysis.state === "failed") showPanel("failed", [element("p", {}, analysis.problem)]);
  const address = bare(decodeURIComponent(location.pathname.slice(siteRoot.pathname.length)));
  const page = Object.entries(analysis.pages ?? {}).find(([key]) => bare(key) === address)?.[1];
  if (page) showPage(address, page);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

// The review's server listens on the loopback of the machine that serves, so no other machine's browser reaches it.
async function connect(address) {
  const client = new ReviewClient(address, "linkcbr does not answer. Is `mkdocs serve` still running?");
  const answer = LOCAL_HOSTS.includes(location.hostname) && (await client.ask("latest").catch(() => null));
  if (answer) [server, review] = [client, answer];
}

// A file that is missing means that the plugin is off, or the server gone. Either reloads the page when it is back.
async function poll() {
  const load = async (name) => (await fetch(new URL(name, here), { cache: "no-store" })).json();
  const latest = document.hidden ? version : await load("version.json");
  if (latest !== version) {
    const fresh = await load("proposals.json");
    if (fresh.review) await connect(fresh.review);
    [version, analysis] = [latest, fresh];
    if (analysis.state !== "pending") show();
  }
  setTimeout(() => poll().catch(() => {}), POLL_MILLISECONDS[analysis.state]);
}

document.head.append(styles);
window.document$?.subscribe?.(show); // Material's sign of each new page
poll().catch(() => {});
