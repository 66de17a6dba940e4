// Answers, and a teacher's grades, outlast the tab. Each has its own entry, so two tabs do not undo each other.

const PREFIX = "lsrl ";
const isLasting = (name) => /^(student$|answer_|drawn_|grade_)/.test(name ?? "");

// Storage may be full or turned off. The tab's own memory then still holds.
function withStorage(work, otherwise) {
  try {
    return work(localStorage);
  } catch {
    return otherwise;
  }
}

const keysIn = (storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX));

export function keep(form, field) {
  if (!isLasting(field.name)) return;
  // An answer is of no use without the worksheet that was drawn for it.
  const fields = [field, ...form.querySelectorAll("[name^=drawn_]")];
  withStorage((storage) => fields.forEach(({ name, value }) => storage.setItem(PREFIX + name, value)));
}

export const kept = () =>
  withStorage((storage) => keysIn(storage).map((key) => [key.slice(PREFIX.length), storage.getItem(key)]), []);

// For a computer that another student will use.
export function forget(form) {
  const isStudents = (name) => isLasting(name) && !name.startsWith("grade_");
  for (const [name] of kept()) if (isStudents(name)) withStorage((storage) => storage.removeItem(PREFIX + name));
  for (const field of [...form.elements].filter(({ name }) => isStudents(name) && !name.startsWith("drawn_"))) {
    if (field.type === "radio") field.checked = false;
    else field.value = "";
  }
}
