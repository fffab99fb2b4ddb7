/** Functions, methods and classes over time, as `site/data/definitions.py` wrote them. */

import { byText, count } from "./text.js";
import { onLine } from "./tree.js";

/** @typedef {import("./site.js").Site} Site */
/** @typedef {{id: string, name: string, spans: [first: number, last: number][]}} Location */
/**
 * A phrase is prose and code by turns; a note is a category or nothing, and then a phrase.
 * @typedef {{version: string, label: string, old: Location | null, new: Location | null, notes: string[][],
 *   namesake: boolean}} Event
 */
/**
 * `related` names the other definitions that the phrases refer to.
 * @typedef {{name: string, kind: string, depth: number, phrases: string[][], events: Event[],
 *   related: string[]}} History
 */
/** @typedef {{name: string, home: string, changes: number, last: string, gone: boolean, line: string}} Entry */

/** @param {Site} site @param {string} name */
export const symbolUrl = (site, name) => site.url(`symbols/?${new URLSearchParams({ name })}`);

/** Returns a definition's name without its module. @param {string} name @param {number} depth */
export const shortName = (name, depth) =>
  name
    .split(".")
    .slice(-depth - 1)
    .join(".");

/**
 * Turns a typed name into a dotted one, as `dotted_name` in `history/symbols.py` does.
 * @param {string} typed
 */
export const dottedName = (typed) =>
  typed
    .replace(/^[\s`'"@]+|[\s`'"@]+$/g, "")
    .replace(/^(async\s+)?(def|class)\s+/, "")
    .split(/\(|\.<locals>/)[0]
    .replace(/([/\\]__init__)?\.py(?=:)/g, "")
    .replace(/[.:/\\]+/g, ".")
    .replace(/^[. ]+|[. ]+$/g, "");

/**
 * Lists every definition that the name fits, in groups, the best first. The twin of `match_symbols`.
 * @param {Site} site @param {string} typed @returns {Promise<Entry[][]>}
 */
export async function matchSymbols(site, typed) {
  const wanted = dottedName(typed);
  const folded = `.${wanted.toLowerCase()}`;
  const rows = wanted && (await site.entry("symbols", folded.slice(folded.lastIndexOf(".") + 1)));
  /** @type {Record<string, Entry[]>} */
  const groups = {};
  for (const [names, former, home, changes, last, gone, line = ""] of rows || []) {
    const [name] = names;
    const ranks = [names, former].flatMap((/** @type {string[]} */ some, isFormer) =>
      some
        .filter((one) => `.${one.toLowerCase()}`.endsWith(folded))
        .map((one) => [!`.${one}`.endsWith(`.${wanted}`), one.length !== wanted.length, gone, isFormer])
        .map((flags) => flags.map(Number).join("")),
    );
    const rank = name === wanted ? "" : ranks.sort()[0];
    if (rank === undefined) continue;
    groups[rank] ??= [];
    groups[rank].push({ name, home, changes, last, gone, line });
  }
  return Object.keys(groups)
    .sort()
    .map((rank) => groups[rank].sort((one, other) => byText(one.name, other.name)));
}

/** @param {Site} site @param {Entry} entry */
export const describeSymbol = (site, { name, changes, last, gone, line }) => ({
  name,
  note: `${count(changes, "change")}, ${gone ? "gone since" : "last in"} ${last} ${onLine(line)}`.trim(),
  href: symbolUrl(site, name),
});

/** @param {Site} site @param {string} query */
export const findDefinitions = async (site, query) =>
  (await matchSymbols(site, query)).flat().map((entry) => describeSymbol(site, entry));

/**
 * Loads the histories that end in this file.
 * @param {Site} site @param {string} id @returns {Promise<History[]>}
 */
export const historiesEndingIn = (site, id) =>
  site.once(`histories of ${id}`, async () =>
    ((await site.entry("definitions", id))?.here ?? []).map(readHistory),
  );

/**
 * Loads the histories of all that was ever defined in these files, and perhaps more.
 * @param {Site} site @param {string[]} ids
 */
export async function historiesThrough(site, ids) {
  const files = await Promise.all(ids.map((id) => site.entry("definitions", id)));
  const homes = new Set([...ids, ...files.flatMap((file) => file?.elsewhere ?? [])]);
  return (await Promise.all([...homes].map((id) => historiesEndingIn(site, id)))).flat();
}

/** @param {[[id: string, name: string][], string, number, string[][], any[][], ...string[]]} row @returns {History} */
function readHistory([homes, kind, depth, phrases, rows, ...related]) {
  /** @param {[number, ...Location["spans"]]} side @returns {Location} */
  const location = ([home, ...spans]) => ({ id: homes[home][0], name: homes[home][1], spans });
  const events = rows.map(([version, label, old, now, notes = [], namesake]) => {
    return { version, label, old: old && location(old), new: now && location(now), notes, namesake };
  });
  return { name: homes[0][1], kind, depth, phrases, events, related };
}
