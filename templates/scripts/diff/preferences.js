/** How the reader likes diffs, remembered across pages. */

import { button } from "../lib/dom.js";
import { stored } from "../lib/place.js";

const KEY = "wheelog";
const LABELS = { split: "Side by side", hideWhitespace: "Hide white space" };
const narrow = matchMedia("(width < 45em)");
const chosen = { split: false, hideWhitespace: false, ...stored("localStorage", KEY) };
export const preferences = {
  get split() {
    return chosen.split && !narrow.matches;
  },
  get hideWhitespace() {
    return chosen.hideWhitespace;
  },
};

/** @param {import("../lib/site.js").Page} page @param {{redraw: () => void}[]} files */
export function preferenceButtons({ signal }, files) {
  const redraw = () => {
    for (const file of files) file.redraw();
  };
  narrow.addEventListener("change", redraw, { signal });
  return /** @type {const} */ (["split", "hideWhitespace"]).map((name) => {
    const toggle = button(LABELS[name], () => {
      chosen[name] = !chosen[name];
      toggle.ariaPressed = String(chosen[name]);
      redraw();
      stored("localStorage", KEY, chosen);
    });
    return Object.assign(toggle, { name, ariaPressed: String(chosen[name]) });
  });
}
