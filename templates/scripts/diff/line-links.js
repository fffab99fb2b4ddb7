/** Links to a line or a range of lines: `#f-ID-R12`, `#f-ID-L3-L9`, and `#L12` in the view of one file. */

import { findAll, notice } from "../lib/dom.js";
import { keepAiming } from "../lib/place.js";

/**
 * @typedef {{element: HTMLElement, onDrawn: () => void,
 *   reveal: (side: "L" | "R", first: number, last: number) => Promise<void>,
 *   lines: (side: "L" | "R", first: number, last: number) => HTMLElement[]}} Linkable
 */

/**
 * Reads the lines that the URL's fragment names. A range that starts on one side and ends on the other has
 * two spans, of one line each.
 */
function parseHash() {
  const [, id = "", side, first = 0, lastSide = side, last = first] =
    location.hash.match(/^#(f-\w+)?-?(?:([LR])(\d+)(?:-([LR])(\d+))?)?$/) ?? [];
  const ends = [Number(first), Number(last)];
  const spans =
    side === lastSide
      ? [[side ?? "R", Math.min(...ends), Math.max(...ends)]]
      : [side, lastSide].map((one, at) => [one, ends[at], ends[at]]);
  return { id, spans: /** @type {["L" | "R", number, number][]} */ (spans) };
}

/** Lists a file's lines with each run of removed ones before the added ones, in either layout. @param {HTMLElement} file */
function inUnifiedOrder(file) {
  const [lines, added] = /** @type {HTMLElement[][]} */ ([[], []]);
  for (const line of findAll(file, ".wl-code :is([data-o], [data-n])")) {
    if (line.matches(".a")) added.push(line);
    else lines.push(...(line.matches(".d") ? [] : added.splice(0)), line);
  }
  return [...lines, ...added];
}

/**
 * @param {import("../lib/site.js").Page} page @param {Linkable[]} files
 * @param {(section: HTMLElement) => void} [onFollow] is told which file a link is about to show
 */
export async function startLineLinks({ element, signal }, files, onFollow) {
  const current = () => files.find((file) => file.element.id === parseHash().id);
  const missing = notice();
  const highlight = () => {
    missing.remove();
    const [file, { spans }] = [current(), parseHash()];
    let lines = spans.flatMap((span) => file?.lines(...span) ?? []);
    if (file && spans.length === 2 && lines.length === 2) {
      const all = inUnifiedOrder(file.element);
      const ends = lines.map((line) => all.indexOf(line));
      lines = all.slice(Math.min(...ends), Math.max(...ends) + 1);
    }
    for (const line of findAll(element, ".wl-chosen")) line.classList.remove("wl-chosen");
    for (const line of lines) line.classList.add("wl-chosen");
  };
  const follow = async () => {
    const [file, { id, spans }] = [current(), parseHash()];
    if (!file || !(id || spans[0][1])) {
      // The browser has aimed at a heading before it was there, or before all above it had its height.
      const heading = document.getElementById(location.hash.slice(1));
      return heading && keepAiming(element, () => heading.scrollIntoView());
    }
    onFollow?.(file.element);
    for (const span of spans) await file.reveal(...span);
    highlight();
    if (spans[0][1] && !file.element.querySelector(".wl-chosen, [role=alert]")) {
      missing.textContent = `This version of the file has no line ${spans[0][1]}.`;
      file.element.querySelector("summary")?.after(missing);
    }
    keepAiming(element, () => {
      const line = element.querySelector(".wl-chosen");
      (line ?? file.element).scrollIntoView({ block: line ? "center" : "start" });
    });
  };

  for (const file of files) {
    file.onDrawn = () => file === current() && highlight();
    file.element.addEventListener("click", ({ target, shiftKey }) => {
      // The numbers are drawn on the line's own element; its code is a child.
      if (!(target instanceof HTMLElement) || !(target.dataset.n ?? target.dataset.o)) return;
      const [[fromSide, from]] = parseHash().spans;
      const extend = shiftKey && file === current() && from > 0;
      const inNew = target.dataset.n && file.element.id && !(extend && fromSide === "L" && target.dataset.o);
      const side = inNew ? "R" : "L";
      const line = Number(inNew ? target.dataset.n : (target.dataset.o ?? target.dataset.n));
      const ends = extend ? [fromSide + from, side + line] : [side + line];
      if (side === fromSide && line < from) ends.reverse();
      history.replaceState(history.state, "", `#${[file.element.id, ...ends].filter(Boolean).join("-")}`);
      getSelection()?.removeAllRanges();
      highlight();
    });
  }
  element.addEventListener("click", ({ target }) => {
    // Also when the hash is already this one.
    const link = target instanceof Element ? target.closest("a") : null;
    if (link?.hash && link.pathname === location.pathname) setTimeout(follow);
  });
  addEventListener("hashchange", follow, { signal });
  await follow();
}
