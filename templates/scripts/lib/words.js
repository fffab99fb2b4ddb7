/** How text splits into words. The twin of `history/words.py`; `tests/history/word_cases.json` checks both. */

export const LONGEST_WORD = 80;
const LONGEST_LINE = 20_000;
const LONGEST_CHAIN = 4;
const LETTER = "[\\p{L}\\p{M}\\p{N}_]";
// Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han.
const UNSPACED =
  "[\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u4dbf\\u4e00-\\u9fff\\u{20000}-\\u{3ffff}]";
const WORD = `(?:(?!${UNSPACED})${LETTER})+`;
const CHAIN = new RegExp(`((?:(?=${UNSPACED})${LETTER})+)|${WORD}(?:\\.${WORD})*`, "gu");

/** @param {string} text */
function* chains(text) {
  for (const [chain, unspaced] of text.toLowerCase().normalize("NFC").replaceAll("ς", "σ").matchAll(CHAIN)) {
    yield unspaced ? { parts: [...chain], joint: "" } : { parts: chain.split("."), joint: "." };
  }
}

/** @param {string} line */
export function wordsIn(line) {
  /** @type {Set<string>} */
  const words = new Set();
  const characters = [...line];
  const all = [...chains(characters.slice(0, LONGEST_LINE).join(""))];
  for (const { parts, joint } of characters.length > LONGEST_LINE ? all.slice(0, -1) : all) {
    for (let length = 1; length <= LONGEST_CHAIN; length++) {
      for (let at = 0; at + length <= parts.length; at++) {
        const word = parts.slice(at, at + length).join(joint);
        if ([...word].length <= LONGEST_WORD) words.add(word);
      }
    }
  }
  return words;
}

/** Lists the indexed words that a change must all hold. @param {string} query */
export function queryTerms(query) {
  /** @type {Set<string>} */
  const terms = new Set();
  for (const { parts, joint } of chains(query)) {
    for (let at = 0; at <= Math.max(parts.length - LONGEST_CHAIN, 0); at++) {
      terms.add(parts.slice(at, at + LONGEST_CHAIN).join(joint));
    }
  }
  return [...terms];
}
