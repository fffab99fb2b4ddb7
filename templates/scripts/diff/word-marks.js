/** Which removed line became which added line, and which of their words changed. */

import { isTag, unitsOf, withMarks } from "./line-html.js";
import { matchEqual } from "./myers.js";

/** @typedef {import("./rows.js").Row} Row */

const LEAST_SIMILARITY = 0.5;
const LOOK_AHEAD = 12;
const LONGEST_HTML = 3000;

/** @param {Row} row */
function tokenize(row) {
  const units = row.html.length > LONGEST_HTML ? [] : unitsOf(row.html);
  const positions = units.flatMap((unit, at) => (isTag(unit) ? [] : [at]));
  const tokens = positions.map((at) => units[at]);
  return { row, units, positions, tokens, weight: weigh(tokens) };
}

/** @param {string[]} tokens */
const weigh = (tokens) => tokens.reduce((sum, token) => sum + token.trim().length, 0);

/**
 * Returns an upper bound on how alike two lines are, from 0 to 1, by the tokens that they share in any
 * order.
 * @param {ReturnType<typeof tokenize>} one @param {ReturnType<typeof tokenize>} other
 */
function similarity(one, other) {
  const [ours, theirs] = [new Set(one.tokens), new Set(other.tokens)];
  const shared = Math.min(
    weigh(one.tokens.filter((token) => theirs.has(token))),
    weigh(other.tokens.filter((token) => ours.has(token))),
  );
  if (!one.weight && !other.weight) return Number(one.tokens.length + other.tokens.length > 0);
  return (2 * shared) / (one.weight + other.weight);
}

/**
 * Puts the block's lines side by side. Lines that resemble each other share a pair and have their changes
 * marked.
 * @param {Row[]} removed @param {Row[]} added
 * @returns {[Row | undefined, Row | undefined][]}
 */
export function alignLines(removed, added) {
  /** @type {[Row | undefined, Row | undefined][]} */
  const pairs = [];
  let [i, j] = [0, 0];
  /** @param {number} oldEnd @param {number} newEnd */
  const fillUpTo = (oldEnd, newEnd) => {
    while (i < oldEnd || j < newEnd)
      pairs.push([i < oldEnd ? removed[i++] : undefined, j < newEnd ? added[j++] : undefined]);
  };
  const [olds, news] =
    removed.length && added.length ? [removed.map(tokenize), added.map(tokenize)] : [[], []];
  for (const [at, old] of olds.entries()) {
    const scores = news
      .slice(j, j + at - i + LOOK_AHEAD)
      .slice(-2 * LOOK_AHEAD)
      .map((line) => similarity(old, line));
    const best = Math.max(...scores);
    if (best < LEAST_SIMILARITY) continue;
    const partner = Math.min(j + at - i + LOOK_AHEAD, news.length) - scores.length + scores.indexOf(best);
    // A later line may fit that partner better.
    if (olds.slice(at + 1, at + 4).some((later) => similarity(later, news[partner]) > best)) continue;
    fillUpTo(at, partner);
    const matches = matchEqual(old.tokens, news[partner].tokens);
    const [left, right] = [old, news[partner]].map((line, side) => {
      const same = new Set(matches.map((match) => line.positions[match[side]]));
      return { ...line.row, html: withMarks(line.units, (_, position) => !same.has(position)) };
    });
    pairs.push([left, right]);
    [i, j] = [at + 1, partner + 1];
  }
  fillUpTo(removed.length, added.length);
  return pairs;
}
