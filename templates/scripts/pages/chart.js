/** Pointing at a bar of a chart names its row below; a click opens that row's link. */

import { find } from "../lib/dom.js";

/** @param {HTMLElement} element @param {HTMLElement[]} rows newest first, one per bar */
export function startChart(element, rows) {
  const picture = element.querySelector(".wl-chart svg");
  if (!(picture instanceof SVGSVGElement)) return;
  const caption = find(element, ".wl-chart figcaption");
  const legend = caption.textContent;
  const rowAt = (/** @type {MouseEvent} */ event) => {
    const { right, width } = picture.getBoundingClientRect();
    return rows[Math.floor(((right - event.clientX) / width) * picture.viewBox.baseVal.width)];
  };
  picture.addEventListener("pointermove", (event) => {
    const row = rowAt(event);
    const parts = ["td", "td + td", ".wl-plus", ".wl-minus"].map(
      (part) => row?.querySelector(part)?.textContent,
    );
    caption.textContent = row ? parts.filter(Boolean).join("  ") : legend;
  });
  picture.addEventListener("pointerleave", () => caption.replaceChildren(legend ?? ""));
  picture.addEventListener("click", (event) => rowAt(event)?.querySelector("a")?.click());
}
