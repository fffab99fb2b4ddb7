/** Copying from a diff gives the code alone: no numbers, signs, credits or the other column. */

import { findAll } from "../lib/dom.js";
import { textOf } from "./line-html.js";

/** @param {import("../lib/site.js").Page} page */
export function startCopying({ element, signal }) {
  element.addEventListener("mousedown", ({ target }) => {
    const line = target instanceof Element && target.closest(".wl-sides > div");
    const code = target instanceof Element && target.closest(".wl-code");
    if (code) code.setAttribute("data-side", !line ? "" : line.nextSibling ? "old" : "new");
  });

  const copy = (/** @type {ClipboardEvent} */ event) => {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return;
    const range = selection.getRangeAt(0);
    const start = range.startContainer;
    const code = (start instanceof Element ? start : start.parentElement)?.closest(".wl-code");
    if (!(code instanceof HTMLElement)) return;
    const column = code.dataset.side === "old" ? "[data-o]" : "[data-n]";
    const shown = findAll(element, ".wl-code").filter(
      (one) => range.intersectsNode(one) && one.checkVisibility(),
    );
    const lines = shown.flatMap((one) =>
      findAll(one, `:is(:scope > :is([data-o], [data-n]), .wl-sides > ${column}) > :first-child`),
    );
    const texts = lines.filter((line) => range.intersectsNode(line)).map((line) => selectedText(line, range));
    event.clipboardData?.setData("text/plain", texts.join("\n"));
    event.preventDefault();
  };
  document.addEventListener("copy", copy, { signal });
}

/** @param {HTMLElement} line @param {Range} range */
function selectedText(line, range) {
  const part = document.createRange();
  part.selectNodeContents(line);
  if (line.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
  if (line.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  const holder = document.createElement("div");
  holder.append(part.cloneContents());
  // Half of a spelled character stands for nothing.
  for (const spelled of holder.querySelectorAll("u")) {
    if (!/^\\([rnt]|x\w\w|u\w{4}|U\w{8})$/.test(spelled.textContent ?? "")) spelled.remove();
  }
  return textOf(holder.innerHTML).replaceAll("\n", "");
}
