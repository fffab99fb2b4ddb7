/** One line of a file in the markup of `formats/markdown/highlight.py`: its exact text, and marks on its words. */

import { count, unspell } from "../lib/text.js";

/** @type {Record<string, string>} */
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
// A spelled character, a tag, an entity, a word, a run of spaces or any other character.
const UNITS = /<u>[^<]*<\/u>|<[^>]*>|&\w+;|[\p{L}\p{M}\p{N}_]+| +|./gsu;

/** Returns the line as the file holds it, with its line feed. @param {string} html */
export function textOf(html) {
  const text = html.replace(/<u>([^<]*)<\/u>|<b [^>]*>[^<]*|<[^>]*>|(&\w+;)/g, (_, spelled, entity) =>
    spelled ? unspell(spelled) : entity ? ENTITIES[entity] : "",
  );
  return /<b class="?e/.test(html) ? text : `${text}\n`;
}

/** @param {string} html @returns {string[]} */
export const unitsOf = (html) => html.match(UNITS) ?? [];

/** @param {string} unit */
export const isTag = (unit) => unit[0] === "<" && !unit.startsWith("<u>");

/** @param {string[]} units @param {(unit: string, at: number) => boolean} isMarked */
export const withMarks = (units, isMarked) =>
  units
    .map((unit, at) => (!isTag(unit) && isMarked(unit, at) ? `<mark>${unit}</mark>` : unit))
    .join("")
    .replaceAll("</mark><mark>", "");

/** @param {string} html @param {Set<string>} words in lower case */
export const markWords = (html, words) => withMarks(unitsOf(html), (unit) => words.has(unit.toLowerCase()));

/**
 * Cuts a long line to the limit and says how much is missing, as a static page does.
 * @param {string} html @param {number} limit
 */
export function shortened(html, limit) {
  if (html.length <= limit || /<b class="?m/.test(html)) return html;
  const characters = html.match(/<u>[^<]*<\/u>|<[^>]*>|&\w+;|./gsu)?.filter((unit) => !isTag(unit)) ?? [];
  const more = characters.length - limit;
  return more > 0
    ? `${characters.slice(0, limit).join("")}<b class=m>… ${count(more, "more character")}</b>`
    : html;
}
