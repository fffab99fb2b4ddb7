/** The two version pickers, and the keys for the previous and next release. */

import { find, isPlainKey } from "../lib/dom.js";

/** @param {import("../lib/site.js").Page} page @param {string[]} [chosen] */
export async function startPickers({ element, site, signal }, chosen = []) {
  const stepByKey = (/** @type {KeyboardEvent} */ event) => {
    const relation = { "[": "prev", "]": "next" }[event.key];
    const link = relation && isPlainKey(event) && element.querySelector(`a[rel=${relation}]`);
    if (link instanceof HTMLElement) link.click();
  };
  addEventListener("keydown", stepByKey, { signal });

  const { versions, gaps } = await site.index();
  const readable = versions.filter((_, release) => !gaps.includes(release)).reverse();
  for (const [side, name] of ["from", "to"].entries()) {
    const select = find(element, `.wl-pickers [name=${name}]`, HTMLSelectElement);
    select.replaceChildren(...readable.map((version) => new Option(version)));
    select.value = chosen[side] || select.dataset.chosen || (readable[1 - side] ?? readable[0]);
  }
}
