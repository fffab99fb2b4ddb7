/** Marks on the parts of a signature that another one lacks. */

import { el } from "../lib/dom.js";

/** @param {string} text @param {string | null | undefined} other */
export function withOwnPartsMarked(text, other) {
  const parts = (/** @type {string} */ whole) => whole.split(/(, |[()]| -> )/);
  const known = new Set(parts(other ?? text));
  return parts(text).map((part) => (known.has(part) || !/\w/.test(part) ? part : el("mark", {}, part)));
}

/** Marks what changed in a summary's signatures when they are opened. @param {HTMLElement} page */
export function startSignatureMarks(page) {
  const mark = (/** @type {Event} */ { target }) => {
    if (!(target instanceof Element && target.matches(".wl-signature"))) return;
    const sides = [...target.querySelectorAll("del, ins")];
    const texts = sides.map((side) => side.textContent ?? "");
    for (const [at, side] of sides.entries())
      side.replaceChildren(...withOwnPartsMarked(texts[at], texts[1 - at]));
  };
  page.addEventListener("toggle", mark, { capture: true });
}
