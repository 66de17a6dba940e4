// Brings the page into line with a new rendering of it. Changing nodes in place, rather than replacing them,
// keeps the focus, the caret, the chosen file and whatever was typed while the server was answering.

export const stateOf = (field) => (["checkbox", "radio"].includes(field.type) ? field.checked : field.value);

// `sent` maps each field to its state when the request left.
export function morph(old, fresh, sent) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const isField = old.matches("input:not([type=file]), select, textarea");
  const wanted = isField && stateOf(sent.has(old) && sent.get(old) !== stateOf(old) ? old : fresh);
  copyAttributes(old, fresh);
  copyChildren(old, fresh, sent);
  if (isField && stateOf(old) !== wanted) old[typeof wanted === "boolean" ? "checked" : "value"] = wanted;
}

function copyAttributes(old, fresh) {
  // Whether a fold is open is the user's choice, unless there is an error inside it.
  const isKept = (name) => name === "open" && !fresh.querySelector(".error");
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !isKept(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !(isKept(name) && old.id === "preview")) old.setAttribute(name, value);
  }
}

function copyChildren(old, fresh, sent) {
  const spare = new Map([...old.childNodes].map((child) => [keyOf(child), []]));
  for (const child of old.childNodes) spare.get(keyOf(child)).push(child);
  const pairs = [...fresh.childNodes].map((child) => [spare.get(keyOf(child))?.shift(), child]);
  for (const unused of [...spare.values()].flat()) unused.remove();
  let next = old.firstChild;
  for (const [match, child] of pairs) {
    if (match) morph(match, child, sent);
    // An element stays where it is if only spacing is in its way, since moving it would drop the focus.
    while (match instanceof Element && next && next !== match && !(next instanceof Element)) {
      const spacing = next;
      next = next.nextSibling;
      spacing.remove();
    }
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match ?? child, next);
  }
}

const keyOf = (node) => `${node.nodeName}#${node.id ?? ""}`;
