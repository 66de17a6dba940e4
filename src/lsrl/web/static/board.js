// Fit it yourself. The sum of squares is added up here, to keep pace with the pointer; the server does the rest.
import { nearest } from "./points.js";

const HANDLES = [0.06, 0.94]; // as shares of the plot's width
const LINE_REACH = 16;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const byId = (id) => document.getElementById(id);
const between = ([first, last], share) => first + (last - first) * share;
const shareOf = ([first, last], value) => (value - first) / (last - first);
const clamp = (share) => Math.max(0, Math.min(1, share));
const set = (element, attributes) => Object.entries(attributes).forEach((pair) => element.setAttribute(...pair));

let running = null;

export function startBoard() {
  running?.abort();
  running = new AbortController();
  if (byId("board")) new Board(byId("board"), running.signal);
}

class Board {
  constructor(root, signal) {
    Object.assign(this, { root, signal, plot: root.querySelector(".plot"), first: JSON.parse(root.dataset.appraisal) });
    this.handles = [...root.querySelectorAll(".handle")];
    this.points = [...root.querySelectorAll(".movable")];
    this.restart();
    this.listen();
    const sizes = new ResizeObserver(() => this.draw());
    sizes.observe(this.plot);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  restart() {
    Object.assign(this, { state: JSON.parse(this.root.dataset.start), appraisal: this.first, isRevealed: false, hasMoved: false });
    this.draw();
  }

  listen() {
    const on = (target, type, handle) => target.addEventListener(type, handle, { signal: this.signal, passive: false });
    on(this.plot, "pointerdown", (event) => {
      this.drag = event.button === 0 ? this.grab(event) : null;
      if (this.drag) this.plot.setPointerCapture(event.pointerId);
    });
    // A finger that has hold of something drags it; anywhere else it scrolls the page.
    on(this.plot, "touchstart", (event) => this.drag && event.preventDefault());
    on(this.plot, "pointermove", (event) => {
      if (this.drag) this.drag(...this.sharesAt(event));
      else this.plot.classList.toggle("can-grab", Boolean(this.grab(event)));
    });
    for (const type of ["pointerup", "pointercancel"]) on(this.plot, type, () => (this.drag = null));
    on(this.plot, "keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const [across, up] = ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 0.002 : 0.02));
      this.moverOf(event.target)(across, this.handles.includes(event.target) ? up + across : up);
    });
    on(byId("restart"), "click", () => (this.restart(), this.ask()));
    on(byId("reveal"), "click", () => ((this.isRevealed = !this.isRevealed), this.draw()));
    on(byId("match"), "click", () => this.moveLine(this.appraisal.heights));
  }

  sharesAt(event) {
    const box = this.plot.getBoundingClientRect();
    return [(event.clientX - box.x) / box.width, (box.bottom - event.clientY) / box.height];
  }

  // The height of the user's line, as a share of the plot's.
  heightAt(across) {
    return shareOf(this.state.y_ends, between(this.state.heights, across));
  }

  // A function that follows the pointer, or null if there is nothing in reach.
  grab(event) {
    const [across, up] = this.sharesAt(event);
    const target = nearest([...this.handles, ...this.points], event);
    if (!target && Math.abs(up - this.heightAt(across)) * this.plot.clientHeight > LINE_REACH) return null;
    const move = this.moverOf(target);
    return (x, y) => move(x - across, y - up);
  }

  // A function that shifts a point, a handle or (for null) the whole line from where it is now.
  moverOf(target) {
    const { x, y, x_ends, y_ends } = this.state;
    const at = this.points.indexOf(target);
    if (at >= 0) {
      const from = [shareOf(x_ends, x[at]), shareOf(y_ends, y[at])];
      return (across, up) => {
        [x[at], y[at]] = [between(x_ends, clamp(from[0] + across)), between(y_ends, clamp(from[1] + up))];
        this.isRevealed = this.hasMoved = true;
        this.draw();
        this.ask();
      };
    }
    const from = HANDLES.map((across) => this.heightAt(across));
    return (_, up) => {
      const held = from.map((height, side) => (!target || target === this.handles[side] ? clamp(height + up) : height));
      this.moveLine([0, 1].map((edge) => between(y_ends, between(held, shareOf(HANDLES, edge)))));
    };
  }

  moveLine(heights) {
    this.state.heights = [...heights];
    this.draw();
    this.ask();
  }

  // One request at a time; moves made meanwhile are covered by the next.
  async ask() {
    this.isStale = true;
    if (this.isAsking) return;
    this.isAsking = true;
    while (this.isStale && !this.signal.aborted) {
      this.isStale = false;
      const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(this.state) };
      const reply = await fetch("/fit/line", request)
        .then((response) => response.json())
        .catch(() => ({ error: "There was no answer. Check that lsrl serve is still running." }));
      if (this.signal.aborted) return;
      Object.assign(byId("board-error"), { textContent: reply.error ?? "", hidden: !reply.error });
      if (!reply.error) this.appraisal = reply;
      this.draw();
    }
    this.isAsking = false;
  }

  draw() {
    const { x, y, x_ends, y_ends, heights } = this.state;
    const { width, height } = this.plot.getBoundingClientRect();
    const down = (value) => (1 - shareOf(y_ends, value)) * height;
    const squares = byId("squares").children;
    let total = 0;
    this.points.forEach((point, at) => {
      const across = shareOf(x_ends, x[at]);
      const fitted = between(heights, across);
      total += (y[at] - fitted) ** 2;
      // Measured in pixels both ways, so that it is square whatever the units. It leans away from the line.
      const side = Math.abs(down(y[at]) - down(fitted));
      const left = across * width - (y[at] > fitted === heights[1] >= heights[0] ? side : 0);
      set(squares[at], { x: left, y: Math.min(down(y[at]), down(fitted)), width: side, height: side });
      set(point, { cx: across * width, cy: down(y[at]) });
    });
    this.handles.forEach((handle, side) => {
      const up = clamp(this.heightAt(HANDLES[side]));
      set(handle, { cx: HANDLES[side] * width, cy: (1 - up) * height, "aria-valuenow": Math.round(up * 100) });
    });
    const lines = [
      ["your-line", heights, true],
      ["best-line", this.appraisal.heights, this.isRevealed],
      ["first-line", this.first.heights, this.isRevealed && this.hasMoved],
    ];
    for (const [id, ends, isShown] of lines) {
      set(byId(id), { y1: down(ends[0]), y2: down(ends[1]), visibility: isShown ? "visible" : "hidden" });
    }
    this.write(total);
  }

  write(total) {
    const { places, least, least_text, yours, best, r } = this.appraisal;
    const text = total.toLocaleString("en-US", { minimumFractionDigits: places, maximumFractionDigits: places });
    const reveal = `${this.isRevealed ? "Hide" : "Reveal"} the least-squares line`;
    const texts = { total: text, least: least_text, yours, best: `${best} (r = ${r})`, reveal };
    for (const [id, words] of Object.entries(texts)) {
      if (byId(id).textContent !== words) byId(id).textContent = words;
    }
    byId("total").parentNode.classList.toggle("least-of-all", total <= least * 1.01 + 10 ** -places / 2);
    byId("match").hidden = byId("best-key").hidden = !this.isRevealed;
    byId("first-key").hidden = !(this.isRevealed && this.hasMoved);
  }
}
