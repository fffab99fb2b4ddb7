/** Links to a line or a range of lines: `#f-ID-R12`, `#f-ID-L3-L9`, and `#L12` in the view of one file. */

import { findAll } from "../lib/dom.js";

/**
 * @typedef {{element: HTMLElement, onDrawn: () => void,
 *   reveal: (side: "L" | "R", first: number, last: number) => Promise<void>,
 *   lines: (side: "L" | "R", first: number, last: number) => HTMLElement[]}} Linkable
 */

const SETTLING_MS = 2000;
let stopAiming = () => {};

/**
 * Files nearby take their real height only once they are on screen, so aim again whenever the page
 * changes size, until it has settled or the reader takes over.
 * @param {HTMLElement} page @param {() => Element} target
 */
function keepInView(page, target) {
  stopAiming();
  const aim = () => target().scrollIntoView({ block: target().matches(".wl-file") ? "start" : "center" });
  const observer = new ResizeObserver(aim);
  const done = new AbortController();
  const stop = () => {
    observer.disconnect();
    done.abort();
  };
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, stop, { capture: true, signal: done.signal });
  setTimeout(stop, SETTLING_MS);
  stopAiming = stop;
  observer.observe(page);
  aim();
}

function parseHash() {
  const [, id = "", side, first = 0, last = first] =
    location.hash.match(/^#(f-\w+)?-?(?:([LR])(\d+)(?:-[LR](\d+))?)?$/) ?? [];
  const ends = [Number(first), Number(last)].sort((a, b) => a - b);
  return { id, side: /** @type {"L" | "R"} */ (side ?? "R"), first: ends[0], last: ends[1] };
}

/** @param {import("../lib/site.js").Page} page @param {Linkable[]} files */
export async function startLineLinks({ element, signal }, files) {
  const current = () => files.find((file) => file.element.id === parseHash().id);
  const highlight = () => {
    const { side, first, last } = parseHash();
    const lines = current()?.lines(side, first, last) ?? [];
    for (const line of findAll(element, ".wl-chosen")) line.classList.remove("wl-chosen");
    for (const line of lines) line.classList.add("wl-chosen");
    return lines;
  };
  const follow = async () => {
    const { id, side, first, last } = parseHash();
    const file = current();
    if (!file || !(id || first)) return;
    await file.reveal(side, first, last);
    highlight();
    keepInView(element, () => element.querySelector(".wl-chosen") ?? file.element);
  };

  for (const file of files) {
    file.onDrawn = () => file === current() && highlight();
    file.element.addEventListener("click", ({ target, shiftKey }) => {
      // The numbers are drawn on the line's own element; its code is a child.
      if (!(target instanceof HTMLElement) || !(target.dataset.n ?? target.dataset.o)) return;
      const side = target.dataset.n && file.element.id ? "R" : "L";
      const line = Number(target.dataset.n ?? target.dataset.o);
      const from = parseHash();
      const extend = shiftKey && file === current() && from.first && from.side === side;
      const ends = extend ? [from.first, line].sort((a, b) => a - b) : [line];
      const hash = [file.element.id, ...ends.map((end) => side + end)].filter(Boolean).join("-");
      history.replaceState(history.state, "", `#${hash}`);
      getSelection()?.removeAllRanges();
      highlight();
    });
  }
  element.addEventListener("click", ({ target }) => {
    // Also when the hash is already this one, or the theme's instant navigation sets it without an event.
    const link = target instanceof Element ? target.closest("a") : null;
    if (link?.hash && link.pathname === location.pathname) setTimeout(follow);
  });
  addEventListener("hashchange", follow, { signal });
  await follow();
}
