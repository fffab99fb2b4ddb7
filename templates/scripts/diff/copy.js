/** Copying from a diff gives the code alone: no numbers, signs, credits or the other column. */

import { findAll } from "../lib/dom.js";
import { textOf } from "./line-html.js";

/** @typedef {{element: HTMLElement, loadRows: () => Promise<import("./rows.js").Row[]>}} Source */

/**
 * @param {import("../lib/site.js").Page} page
 * @param {Source[]} files may grow later @param {Source[]} more
 */
export function startCopying({ element, signal }, files, ...more) {
  element.addEventListener("mousedown", ({ target }) => {
    const line = target instanceof Element && target.closest(".wl-sides > div");
    const code = target instanceof Element && target.closest(".wl-code");
    if (code) code.setAttribute("data-side", !line ? "" : line.nextSibling ? "old" : "new");
  });

  /** @type {WeakMap<Element, string>} the whole text of shortened lines */
  const whole = new WeakMap();
  const loadWhole = async (/** @type {HTMLElement} */ line) => {
    const { o, n } = line.parentElement?.dataset ?? {};
    const rows = (await [...files, ...more].find((file) => file.element.contains(line))?.loadRows()) ?? [];
    const row = rows.find((one) =>
      n ? one.new === +n && one.sign !== "-" : one.old === Number(o) && one.sign !== "+",
    );
    if (row) whole.set(line, textOf(row.html));
  };
  const shortenedIn = (/** @type {Range | undefined} */ range) =>
    findAll(element, ".wl-code b.m")
      .flatMap((mark) => mark.parentElement ?? [])
      .filter((line) => range?.intersectsNode(line) && !whole.has(line));
  document.addEventListener(
    "selectionchange",
    () => Promise.allSettled(shortenedIn(selectedRange()).map(loadWhole)),
    { signal },
  );

  const copy = async (/** @type {ClipboardEvent} */ event) => {
    const range = selectedRange()?.cloneRange();
    const start = range?.startContainer;
    const code = (start instanceof Element ? start : start?.parentElement)?.closest(".wl-code");
    if (!range || !(code instanceof HTMLElement)) return;
    const column = code.dataset.side === "old" ? "[data-o]" : "[data-n]";
    const rows = `p:not([class]), :is(:scope > :is([data-o], [data-n]), .wl-sides > ${column}) > :first-child`;
    const lines = findAll(element, ".wl-code")
      .filter((one) => range.intersectsNode(one) && one.checkVisibility())
      .flatMap((one) => findAll(one, rows).filter((line) => range.intersectsNode(line)));
    // A selection that starts on a line's number starts behind that line's code.
    if (lines.length > 1 && lines[0].textContent?.trim() && !selectedText(lines[0], range)) lines.shift();
    const text = () => lines.map((line) => selectedText(line, range, whole.get(line))).join("\n");
    event.clipboardData?.setData("text/plain", text());
    event.preventDefault();
    const late = shortenedIn(range);
    await Promise.allSettled(late.map(loadWhole));
    if (late.length) await navigator.clipboard?.writeText(text());
  };
  document.addEventListener("copy", copy, { signal });
}

const selectedRange = () =>
  getSelection()?.isCollapsed === false ? getSelection()?.getRangeAt(0) : undefined;

/**
 * Returns the selected part of a line. A shortened line that is selected to its end goes on with its rest
 * or, failing that, says what is missing.
 * @param {HTMLElement} line @param {Range} range @param {string} [whole]
 */
function selectedText(line, range, whole) {
  const part = document.createRange();
  part.selectNodeContents(line);
  if (line.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  const [shown, mark] = [textIn(part), line.querySelector("b.m")];
  const toTheEnd = mark && shown.length === textOf(line.innerHTML).length - 1;
  if (line.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
  return textIn(part) + (toTheEnd ? (whole?.slice(shown.length).replace("\n", "") ?? mark.textContent) : "");
}

/** @param {Range} part */
function textIn(part) {
  const holder = document.createElement("div");
  holder.append(part.cloneContents());
  // Half of a spelled character stands for nothing.
  for (const spelled of holder.querySelectorAll("u")) {
    if (!/^\\([rnt]|x\w\w|u\w{4}|U\w{8})$/.test(spelled.textContent ?? "")) spelled.remove();
  }
  return textOf(holder.innerHTML).replaceAll("\n", "");
}
