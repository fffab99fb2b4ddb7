/** The two version pickers, and the keys for the previous and next release. */

import { el, find, isPlainKey } from "../lib/dom.js";

/** @param {import("../lib/site.js").Page} page @param {string[]} [chosen] */
export async function startPickers({ element, site, signal }, chosen = []) {
  const stepByKey = (/** @type {KeyboardEvent} */ event) => {
    const relation = { "[": "prev", "]": "next" }[event.key];
    const link = relation && isPlainKey(event) && element.querySelector(`a[rel=${relation}]`);
    if (link instanceof HTMLElement) link.click();
  };
  addEventListener("keydown", stepByKey, { signal });

  const tree = await site.tree();
  const readable = tree.versions.toReversed();
  const usual = [tree.previous(readable[0]) ?? readable[0], readable[0]];
  const [from, to] = ["from", "to"].map((name, side) => {
    const options = readable.map((version) => new Option(version));
    const select = el("select", { name, "aria-label": side ? "Newer release" : "Older release" }, ...options);
    select.value = chosen[side] || element.dataset[name] || usual[side];
    return select;
  });
  const form = find(element, ".wl-pickers");
  Object.assign(form, { action: site.url("compare/"), ariaLabel: "Compare two releases" });
  form.replaceChildren(from, el("span", { "aria-hidden": "true" }, "→"), to, el("button", {}, "Compare"));
}
