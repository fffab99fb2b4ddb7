/** Untrusted text made safe to show, and the wording of quantities. The twin of `text.py`. */

const UNSEEN =
  // biome-ignore lint/suspicious/noMisleadingCharacterClass: each of these is meant by itself
  /[\p{Cc}\p{Cs}\xa0\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb\ufffe\uffff\u{e0000}-\u{e01ef}]/gu;
/** @type {Record<string, string>} */
const NAMED = { "\t": "\\t", "\n": "\\n", "\r": "\\r" };

/** @param {string} character */
function spell(character) {
  const code = character.codePointAt(0) ?? 0;
  const hex = (/** @type {number} */ value, /** @type {number} */ width) =>
    value.toString(16).padStart(width, "0");
  if (code < 0x80) return NAMED[character] ?? `\\x${hex(code, 2)}`;
  if (code >= 0xdc80 && code <= 0xdcff) return `\\x${hex(code - 0xdc00, 2)}`;
  return code <= 0xffff ? `\\u${hex(code, 4)}` : `\\U${hex(code, 8)}`;
}

/** Returns the character that `spell` wrote. @param {string} spelled */
export function unspell(spelled) {
  const named = Object.keys(NAMED).find((character) => NAMED[character] === spelled);
  const code = Number.parseInt(spelled.slice(2), 16);
  return named ?? String.fromCodePoint(spelled[1] === "x" && code >= 0x80 ? 0xdc00 + code : code);
}

/** @param {string} text */
export const visible = (text) => text.replace(UNSEEN, spell);

/** @param {string} text */
export const escapeHtml = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** @param {number} number */
export const thousands = (number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

/**
 * Compares two texts as Python does, whatever the reader's locale.
 * @param {string} one @param {string} other
 */
export const byText = (one, other) => (one < other ? -1 : one > other ? 1 : 0);
