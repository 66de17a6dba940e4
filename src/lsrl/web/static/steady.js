// Keeps the page still under the user's hand: a change waits for a click to end, and the focus stays in its place.

const LONGEST_PRESS = 3000; // a menu or a dialog may swallow the release
let released = Promise.resolve();

// Pressing a button ends the edit of a field, whose answer could move the button before it is let go.
addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || event.target.closest("select, #board")) return;
  released = new Promise((resolve) => {
    // A finger's click comes a moment after it lifts.
    const soon = () => setTimeout(resolve, event.pointerType === "mouse" ? 0 : 60);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, soon, { once: true, capture: true });
    setTimeout(resolve, LONGEST_PRESS);
  });
}, true);

export const handsOff = () => released;

// The second half of a double click would undo the first, or land on whatever took its place.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, .chart.live, .tick")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

export function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
}

export function keepingPlace(change) {
  const focused = document.activeElement;
  if (focused === document.body) return change();
  const lineage = [];
  for (let each = focused; each; each = each.parentElement) lineage.push(each);
  // A point moves with the axes, so it is the plot that is held still.
  const anchor = focused.closest(".chart") ?? focused;
  const top = anchor.matches("main") ? null : anchor.getBoundingClientRect().top;
  const wasSeen = top !== null && top < innerHeight && anchor.getBoundingClientRect().bottom > 0;
  change();
  if (document.activeElement !== focused) heirOf(lineage).focus({ preventScroll: true });
  if (wasSeen && anchor.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
}

// The control itself or, where that has gone, the first button or field in the nearest part of the page that remains.
function heirOf(lineage) {
  const controls = 'button:not([hidden]), input:not([type=hidden]), select, textarea';
  for (const each of lineage.filter((one) => one.isConnected)) {
    if (each === lineage[0] || each.matches("main")) return each;
    const first = [...each.querySelectorAll(controls)].filter((one) => one.checkVisibility());
    const heir = first.find((one) => one.matches("button") && one.id !== "download") ?? first[0];
    if (heir) return heir;
  }
  return document.body;
}
