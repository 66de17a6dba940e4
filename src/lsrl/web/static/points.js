// Shows a point's row on hover or focus, and leaves it out on a click or Enter.

const REACH = { mouse: 14, touch: 24 };

function centreOf(point) {
  const box = point.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

// The nearest one in reach, since a dot is too small for a finger and wider targets would cover each other.
export function nearest(candidates, event) {
  let [best, least] = [null, REACH[event.pointerType] ?? REACH.mouse];
  for (const candidate of candidates) {
    const [x, y] = centreOf(candidate);
    const distance = Math.hypot(x - event.clientX, y - event.clientY);
    if (distance < least) [best, least] = [candidate, distance];
  }
  return best;
}

const pointsOf = (chart) => [...chart.querySelectorAll("[data-row]")];

const isOut = (point) => point.getAttribute("aria-pressed") === "true";

// Those that lie on top of one another, where a pointer cannot choose among them.
function stackAt(chart, event) {
  const first = nearest(pointsOf(chart), event);
  if (!first) return [];
  const [x, y] = centreOf(first);
  return pointsOf(chart).filter((each) => Math.hypot(centreOf(each)[0] - x, centreOf(each)[1] - y) < 1.5);
}

// Each click takes one more of a stack out. When all are out, the next puts them back.
const nextOf = (stack) => (stack.every(isOut) ? stack : [stack.find((each) => !isOut(each))]);

function showTip(chart, point, others = 0) {
  const tip = chart.querySelector(".tip");
  chart.querySelector(".near")?.classList.remove("near");
  tip.hidden = !point;
  if (!point) return;
  point.classList.add("near");
  tip.textContent = point.getAttribute("aria-label") + (others ? ` (and ${others} more here)` : "");
  const [[x, y], box] = [centreOf(point), chart.getBoundingClientRect()];
  tip.style.left = `${Math.max(0, Math.min(x - box.x - tip.offsetWidth / 2, box.width - tip.offsetWidth))}px`;
  tip.style.top = `${y - box.y - tip.offsetHeight - 12}px`;
}

export function watchPoints(root, toggle) {
  const on = (type, handle) =>
    root.addEventListener(type, (event) => {
      const chart = event.target.closest(".chart.live");
      if (chart) handle(chart, event, event.target.closest("[data-row]"));
    });
  const choose = async (chart, point, ...others) => {
    await toggle([point, ...others].map((each) => each.dataset.row));
    if (point.isConnected) showTip(chart, point);
  };

  on("pointermove", (chart, event) => {
    const stack = stackAt(chart, event);
    showTip(chart, nextOf(stack)[0], stack.length - 1);
  });
  on("pointerout", (chart, event) => chart.contains(event.relatedTarget) || showTip(chart, null));
  on("focusin", (chart, _, point) => showTip(chart, point));
  on("focusout", (chart) => showTip(chart, null));
  on("click", (chart, event, target) => {
    // A screen reader's click has no place, and means just its target.
    const points = target && !event.detail ? [target] : nextOf(stackAt(chart, event));
    if (!points.length) return;
    points[0].focus({ preventScroll: true });
    choose(chart, ...points);
  });
  on("keydown", (chart, event, point) => {
    const points = pointsOf(chart);
    const at = points.indexOf(point);
    const moves = { ArrowLeft: at - 1, ArrowDown: at - 1, ArrowRight: at + 1, ArrowUp: at + 1, Home: 0, End: points.length - 1 };
    if (event.key === "Escape") return showTip(chart, null);
    if (!point || !(event.key in moves || ["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    if (!(event.key in moves)) return choose(chart, point);
    const next = points[moves[event.key]] ?? point;
    // A chart is one stop for Tab, however many points it has.
    for (const each of points) each.setAttribute("tabindex", each === next ? "0" : "-1");
    next.focus();
  });
}
