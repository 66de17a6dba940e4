// Sends the form without leaving the page. The server renders every word and number.
import { startBoard } from "./board.js";
import { morph, stateOf } from "./morph.js";
import { watchPoints } from "./points.js";

const form = document.getElementById("form");
const byId = (id) => document.getElementById(id);
let queue = Promise.resolve();

// One at a time, so that each request starts from what the last one settled.
function send(action = "", entries = null) {
  queue = queue.then(() => exchange(action, entries)).catch(report).finally(() => form.removeAttribute("aria-busy"));
  return queue;
}

async function exchange(action, entries) {
  const body = entries ?? formData();
  if (!body) return;
  body.set("do", action);
  const sent = new Map([...form.querySelectorAll("input, select, textarea")].map((each) => [each, stateOf(each)]));
  form.setAttribute("aria-busy", "true");
  const response = await fetch(location.pathname, { method: "POST", body });
  if (!response.ok) throw new RangeError(await response.text());
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = document.activeElement;
  document.title = fresh.title;
  morph(form, fresh.getElementById("form"), sent);
  if (document.activeElement === document.body && focused !== document.body) {
    const heir = focused.isConnected ? focused : byId(action === "insist" ? "do-predict" : "main");
    heir.focus({ preventScroll: true });
  }
  startBoard();
  remember();
  if (/^(analyse|example )/.test(action)) showOutcome();
}

// Null if the data is too large to send.
function formData() {
  const body = new FormData(form);
  const isFile = body.get("source") === "file";
  if (!isFile || location.pathname === "/practise") body.delete("file");
  const sizeOf = (value) => (value instanceof File ? value.size : new Blob([value]).size);
  const name = ["file", "text"].find((each) => sizeOf(body.get(each) ?? "") > Number(form.dataset.mostBytes));
  if (!name) return body;
  if (!byId(`field-${name}`).checkVisibility()) throw new RangeError(form.dataset.tooLarge);
  byId(`e-${name}`)?.remove();
  const message = { id: `e-${name}`, className: "error", role: "alert", textContent: form.dataset.tooLarge };
  byId(`field-${name}`).append(Object.assign(document.createElement("p"), message));
  return null;
}

function report(error) {
  const unanswered = "There was no answer. Check that lsrl serve is still running; if your file has changed, choose it again.";
  byId("trouble").textContent = error instanceof RangeError ? error.message : unanswered;
  byId("trouble").hidden = false;
}

// On a phone the results lie below the form, out of sight.
function showOutcome() {
  byId("f-text").scrollTop = 0;
  const fault = form.querySelector("[aria-invalid]");
  if (fault) fault.focus();
  else if (byId("main").offsetLeft === byId("side").offsetLeft) byId("main").scrollIntoView();
}

// The tab keeps the form, so that reloading loses nothing but the choice of file.
function remember() {
  try {
    sessionStorage.setItem("form", JSON.stringify([...new FormData(form)].filter(([name]) => name !== "file")));
  } catch {
    // Storage is full or turned off, and the page works without it.
  }
}

function recalled() {
  try {
    const body = new FormData();
    for (const [name, value] of JSON.parse(sessionStorage.getItem("form"))) body.append(name, value);
    return body;
  } catch {
    return null;
  }
}

form.addEventListener("submit", (event) => {
  if (event.submitter?.hasAttribute("formaction")) return; // a download
  event.preventDefault();
  send(event.submitter?.value);
});
form.addEventListener("change", async ({ target }) => {
  if (!target.closest("[data-live]")) return;
  const headings = () => [...form.querySelectorAll("main h2")];
  const before = headings().map((each) => each.textContent);
  await send();
  // The working and the tests appear far below the boxes that ask for them.
  if (target.closest("#tools")) headings().find((each) => !before.includes(each.textContent))?.scrollIntoView();
});
form.addEventListener("paste", (event) => event.target.name === "text" && setTimeout(send));
form.addEventListener("click", (event) => {
  const link = event.target.closest("nav a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  send();
});
addEventListener("popstate", () => new URL(form.action).pathname !== location.pathname && send());
addEventListener("pagehide", remember);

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
  byId("f-file").files = event.dataTransfer.files;
  byId("source-file").checked = true;
  if (location.pathname === "/practise") history.pushState(null, "", "/");
  send("analyse");
});

watchPoints(form, (row) => send(`toggle ${row}`));
startBoard();
// A link's query has set the form. From here on, the form is what counts.
if (location.search) history.replaceState(null, "", location.pathname);
else if (recalled()) send("", recalled());
