/** How the reader likes diffs, remembered across pages. */

import { button } from "../lib/dom.js";

const KEY = "wheelog";
const LABELS = { split: "Side by side", hideWhitespace: "Hide white space" };
export const preferences = { split: false, hideWhitespace: false };

try {
  Object.assign(preferences, JSON.parse(localStorage.getItem(KEY) ?? "{}"));
} catch {
  // Storage may be blocked; the choices then last for this page.
}

/** @param {() => void} onChange */
export function preferenceButtons(onChange) {
  return /** @type {const} */ (["split", "hideWhitespace"]).map((name) => {
    const toggle = button(LABELS[name], () => {
      preferences[name] = !preferences[name];
      toggle.ariaPressed = String(preferences[name]);
      onChange();
      try {
        localStorage.setItem(KEY, JSON.stringify(preferences));
      } catch {
        // As above.
      }
    });
    toggle.ariaPressed = String(preferences[name]);
    return toggle;
  });
}
