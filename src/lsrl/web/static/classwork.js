// What Practise, a teacher's link and Teach need of the page, beyond sending the form.
import { forget, keep } from "./lasting.js";

const byId = (id) => document.getElementById(id);
const chosen = new WeakMap(); // a file field's earlier files, which a new choice would replace

// A file with the name of an earlier one takes its place.
export function addHandIns(files) {
  const field = byId("f-hand_ins");
  const byName = new Map([...(chosen.get(field) ?? []), ...files].map((file) => [file.name, file]));
  const list = new DataTransfer();
  for (const file of byName.values()) list.items.add(file);
  field.files = list.files;
  chosen.set(field, [...byName.values()]);
}

// What was said of the old answer is not true of the new one.
function withdrawRemarks(field) {
  const place = field.closest("#practice :is(.task, .reviewer, #handing-in)");
  if (!place) return;
  const remarks = place.querySelectorAll("[aria-live] > :not(.key)");
  if (remarks.length) byId("score")?.remove();
  for (const stale of [...remarks, ...place.querySelectorAll(".field .error")]) stale.remove();
  for (const marked of place.querySelectorAll("[aria-invalid]")) marked.removeAttribute("aria-invalid");
  if (place.matches(".task")) byId("unanswered").replaceChildren();
}

export function watchClasswork(form, send) {
  form.addEventListener("input", ({ target }) => {
    keep(form, target);
    withdrawRemarks(target);
  });
  form.addEventListener("change", ({ target }) => {
    if (target.id !== "f-hand_ins") return;
    addHandIns(target.files);
    send("mark");
  });
  form.addEventListener("click", ({ target }) => {
    if (target.id === "forget" && confirm("Clear your name and all your answers from this computer?")) {
      forget(form);
      send();
    } else if (target.id === "drop-files") {
      chosen.delete(byId("f-hand_ins"));
      byId("f-hand_ins").value = "";
      send();
    }
  });
}
