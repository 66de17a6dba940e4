// The tab keeps the form, so that a reload, a link or Back loses nothing but the choice of file.
import { kept } from "./lasting.js";

const KEY = "form";

const entriesOf = (form) => [...new FormData(form)].filter(([, value]) => typeof value === "string");

// Whether all of it could be kept.
export function remember(form) {
  const entries = entriesOf(form);
  // Where there is no room, an older form must not come back in this one's place.
  const isSmall = ([, value]) => value.length < 1e6;
  for (const some of [entries, entries.filter(isSmall)]) {
    try {
      sessionStorage.setItem(KEY, JSON.stringify(some));
      return some === entries;
    } catch {
      // Storage is full or turned off.
    }
  }
  return entries.every(isSmall);
}

function recalled() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export function carry(form, name, value) {
  form.querySelector(`#carried-${name}`)?.remove();
  const field = Object.assign(document.createElement("input"), { type: "hidden", id: `carried-${name}`, name, value });
  form.querySelector("#carried").append(field);
}

// It needs no answer from the server, so the form is whole from the first moment, however soon the user leaves.
// Returns whether there was anything to bring back.
export function restore(form) {
  const [entries, lasting] = [recalled(), kept()];
  if (!entries && !lasting.length) return false;
  const values = new Map([...(entries ?? entriesOf(form)), ...lasting]);
  for (const stale of form.querySelectorAll("#choices, #sheets, #setting, #field-sheet, #preview, main > *, #carried > *")) stale.remove();
  for (const field of form.querySelectorAll("input:not([type=file]), select, textarea")) {
    if (["checkbox", "radio"].includes(field.type)) field.checked = values.get(field.name) === field.value;
    else field.value = values.get(field.name) ?? "";
  }
  for (const [name, value] of values) if (!form.querySelector(`[name="${name}"]`)) carry(form, name, value);
  return true;
}
