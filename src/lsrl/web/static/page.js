// Sends the form without leaving the page. The server renders every word and number.
import { startBoard } from "./board.js";
import { addHandIns, watchClasswork } from "./classwork.js";
import { carry, remember, restore } from "./memory.js";
import { morph, stateOf } from "./morph.js";
import { watchPoints } from "./points.js";
import { copyLink, printFrom, save } from "./sharing.js";
import { handsOff, isInSight, keepingPlace } from "./steady.js";

const form = document.getElementById("form");
const byId = (id) => document.getElementById(id);
const IDLE_BYTES = 200_000; // a larger table travels only while it is in use
const isOnASheet = () => ["/practise", "/hand-in"].includes(location.pathname);
let queue = Promise.resolve();
let waiting = 0;

// One at a time, so that each request starts from what the last one settled.
function send(action = "", { shows = false } = {}) {
  waiting += 1;
  form.setAttribute("aria-busy", "true");
  queue = queue
    .then(() => exchange(action, shows))
    .catch(report)
    .finally(() => (waiting -= 1) || form.removeAttribute("aria-busy"));
  return queue;
}

async function exchange(action, shows) {
  const address = location.href;
  const sent = new Map([...form.querySelectorAll("input, select, textarea")].map((each) => [each, stateOf(each)]));
  const response = await fetch(location.pathname, { method: "POST", body: formData(action, sent) });
  if (!response.ok) throw new RangeError(await response.text());
  if (response.headers.has("Content-Disposition")) {
    await save(response);
    // What stood in the download's way is now settled, and the page must say so.
    return form.querySelector("#handing-in .error, #settling") && exchange("", false);
  }
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  await handsOff();
  // The user has gone to another view meanwhile. Its own request follows, and must still find its link.
  const link = location.href === address ? null : byId("carried-link")?.value;
  const faults = [...form.querySelectorAll(".field .error")].map((each) => each.id);
  document.title = fresh.title;
  fresh.getElementById("form").setAttribute("aria-busy", "true");
  keepingPlace(() => morph(form, fresh.getElementById("form"), sent));
  if (link) carry(form, "link", link);
  if (location.href === address) showAddress(action);
  startBoard();
  remember(form);
  showOutcome(action, shows, faults);
}

// Data that is too large to send stays in its field, and the server is told so.
function formData(action, sent) {
  const body = new FormData(form);
  const inUse = isOnASheet() ? null : { file: "file", paste: "text" }[body.get("source")];
  const sizeOf = (name) => new Blob(body.getAll(name)).size;
  const most = Number(form.dataset.mostBytes);
  const spare = most - (inUse ? sizeOf(inUse) : 0);
  const room = { file: 0, text: IDLE_BYTES, [inUse]: most, new_rows: spare, hand_ins: spare };
  const withheld = ["file", "text", "new_rows", "hand_ins"].filter((name) => sizeOf(name) > Math.max(room[name], 0));
  for (const name of withheld) body.delete(name);
  if (withheld.includes("text")) sent.set(byId("f-text"), "");
  body.set("withheld", withheld.join(" "));
  body.set("do", action);
  return body;
}

function report(error) {
  const unanswered = "There was no answer. Check that lsrl serve is still running; if your file has changed, choose it again.";
  byId("trouble").textContent = error instanceof RangeError ? error.message : unanswered;
  byId("trouble").hidden = false;
}

// A worksheet's address holds its number, so that it can be copied, and Back returns to the sheet before.
function showAddress(action) {
  const address = form.dataset.address;
  const isFaultyLink = isOnASheet() && !byId("practice");
  if (isFaultyLink || address === location.pathname + location.search) return;
  history[["another", "open", "choose"].includes(action) && location.search ? "pushState" : "replaceState"](null, "", address);
}

// On a phone the results lie below the form, and a question may lie above them, out of sight.
function showOutcome(action, shows, oldFaults) {
  const isAsked = shows || /^(analyse|example |set |open|another|download )/.test(action);
  const faults = [...form.querySelectorAll(".field .error")];
  const fault = faults.find((each) => isAsked || !oldFaults.includes(each.id));
  const plot = byId("scatter") ?? byId("board");
  if (action.startsWith("download answers") && !fault) return byId("unanswered")?.scrollIntoView({ block: "nearest" });
  if (fault && !(plot && fault.id === "e-exclude")) {
    if (isAsked) fault.parentNode.querySelector("[aria-invalid]")?.focus({ preventScroll: true });
    if (!isInSight(fault.parentNode)) fault.parentNode.scrollIntoView({ block: "center" });
  } else if (isAsked && !byId("welcome")) {
    byId("f-text").scrollTop = 0;
    const isStacked = byId("main").offsetLeft === byId("side").offsetLeft;
    if (plot ? !isInSight(plot) : isStacked) byId("main").scrollIntoView();
    if (plot && !isInSight(plot)) plot.scrollIntoView({ block: "end" });
  }
}

// The address may open an example or a worksheet. The server lays that over the form, and replaces nothing typed.
function followAddress() {
  if (location.search) carry(form, "link", location.search.slice(1));
  send();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  // Enter in a field presses the hidden button, which stands for the field's own.
  const own = event.submitter?.hidden && document.activeElement.closest("[data-enter]")?.dataset.enter;
  send(own || event.submitter?.value);
});
form.addEventListener("change", async ({ target }) => {
  if (!target.closest("[data-live]")) return;
  const headings = () => [...form.querySelectorAll("main h2")];
  const before = headings().map((each) => each.textContent);
  await send(target.closest("#sheets") ? "choose" : "", { shows: target.matches("#data select, #f-file") });
  // The working and the tests appear far below the boxes that ask for them.
  if (target.closest("#tools")) headings().find((each) => !before.includes(each.textContent))?.scrollIntoView();
});
form.addEventListener("paste", ({ target }) => target.name === "text" && setTimeout(() => send("", { shows: true })));
form.addEventListener("click", (event) => {
  const link = event.target.closest("nav a, #copy-link, a[data-print]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.id === "copy-link") return copyLink(link.href, byId("copied"));
  if (link.hasAttribute("data-print")) return printFrom(link.href);
  if (link.pathname !== location.pathname) history.pushState(null, "", link.href);
  send();
});
addEventListener("popstate", () => {
  if (waiting || form.dataset.address !== location.pathname + location.search) followAddress();
});
addEventListener("pagehide", () => remember(form));
addEventListener("beforeunload", (event) => remember(form) || event.preventDefault());
// A page that the browser brings back whole has missed whatever was done since.
addEventListener("pageshow", (event) => event.persisted && restore(form) && followAddress());

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (location.pathname === "/hand-in") return;
  if (location.pathname === "/teach" && !event.target.closest?.("#data")) {
    addHandIns(event.dataTransfer.files);
    return send("mark");
  }
  if (event.target.closest?.("#scoring")) {
    byId("f-new_rows").files = event.dataTransfer.files;
    return send();
  }
  byId("f-file").files = event.dataTransfer.files;
  byId("source-file").checked = true;
  if (location.pathname === "/practise") history.pushState(null, "", "/");
  send("analyse");
});

watchClasswork(form, send);
watchPoints(form, (rows) => send(`toggle ${rows}`));
if (restore(form)) followAddress();
else {
  showAddress("");
  startBoard();
}
