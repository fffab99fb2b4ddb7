/** Look-ups in the index: a word's changes, completions, and the history of a symbol or a pin. */

import { loadTracks } from "../diff/weave.js";
import { byText } from "../lib/text.js";

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {{version: string, release: number, file: import("../lib/site.js").Path, track: import("../diff/weave.js").Track, step: number, added: number, removed: number}} Hit */
/** @typedef {[version: string, text: string | null, url: string | null][]} NameHistory */

/**
 * Lists the segments of the word index, each for a run of releases.
 * @param {Record<string, unknown>} listed
 */
const segmentsIn = (listed) => Object.keys(listed).filter((name) => name.startsWith("words-"));

/**
 * Loads each term's postings in each segment.
 * @param {Site} site @param {string[]} terms @returns {Promise<[string, (string | undefined)[]][]>}
 */
export const postingsOf = async (site, terms) =>
  Promise.all(
    segmentsIn((await site.manifest()).shards).map(async (segment) => [
      segment,
      await Promise.all(terms.map((term) => site.entry(segment, term))),
    ]),
  );

/** @param {string} [postings] @returns {Map<string, number[]>} the line counts, by "release:change" */
function readPostings(postings) {
  const counts = new Map();
  for (const [, release, entries] of postings?.matchAll(/(\d+):(\S+)/g) ?? []) {
    for (const entry of entries.split(";")) {
      const [change, added = 1, removed = 0] = entry.split(",").map(Number);
      counts.set(`${release}:${change}`, [added, removed]);
    }
  }
  return counts;
}

/** Loads what each release changed, by version, in the order of the index's numbers. @param {Site} site */
const changesOf = (site) =>
  site.once("changes", async () => {
    const [tracks, paths] = await Promise.all([loadTracks(site), site.paths()]);
    const files = new Map(paths.map((file) => [file.id, file]));
    const all = tracks.flatMap((track) =>
      track.steps.map((one, step) => ({ ...one, file: files.get(one.id), track, step })),
    );
    return Map.groupBy(
      all.sort((a, b) => byText(a.id, b.id)),
      (change) => change.version,
    );
  });

/**
 * Finds the changes that hold all terms, oldest first, with the line counts of the rarest.
 * @param {Site} site @param {string[]} terms
 */
export async function findHits(site, terms) {
  /** @type {Hit[]} */
  const hits = [];
  for (const [segment, postings] of await postingsOf(site, terms)) {
    const found = postings.map(readPostings);
    const keys = [...(found[0]?.keys() ?? [])].filter((key) => found.every((counts) => counts.has(key)));
    if (!keys.length) continue;
    const [{ segments }, changes] = await Promise.all([site.index(), changesOf(site)]);
    for (const key of keys) {
      const [release, number] = key.split(":").map(Number);
      const [added, removed] = [0, 1].map((side) =>
        Math.min(...found.map((counts) => counts.get(key)?.[side] ?? 0)),
      );
      hits.push(
        /** @type {Hit} */ ({ ...changes.get(segments[segment][release])?.[number], added, removed }),
      );
    }
  }
  return hits.sort((a, b) => a.release - b.release || a.file.order - b.file.order);
}

/**
 * Finds what the index lacks, and in how many files.
 * @param {Site} site @returns {Promise<[string, number][]>}
 */
export async function findUnindexed(site) {
  const lists = await Promise.all(
    segmentsIn((await site.manifest()).documents).map((name) => site.data(name)),
  );
  const reasons = [...new Set(lists.flatMap(Object.keys))].sort();
  return reasons.map((reason) => [reason, new Set(lists.flatMap((list) => list[reason] ?? [])).size]);
}

/**
 * Lists longer words with this prefix: those in most releases first, dotted ones last.
 * @param {Site} site @param {string} prefix
 */
export async function complete(site, prefix) {
  const found = await Promise.all(
    segmentsIn((await site.manifest()).shards).map((segment) => site.entries(segment, prefix, 2)),
  );
  /** @type {Map<string, number>} */
  const releases = new Map();
  for (const [word, postings] of found.flat())
    if (word !== prefix) releases.set(word, (releases.get(word) ?? 0) + postings.split(" ").length);
  return [...releases]
    .map(([word, count]) => ({ word, count, dots: word.split(".").length }))
    .sort((a, b) => a.dots - b.dots || b.count - a.count)
    .map(({ word }) => word);
}

/**
 * Lists the names of functions, methods and classes that contain the text, the shortest first.
 * This loads all their names, so it is for a search that has found nothing.
 * @param {Site} site @param {string} part in lower case
 */
export async function namesContaining(site, part) {
  const names = (await site.entries("symbols", "")).map(([name]) => name);
  return names
    .filter((name) => name !== part && name.includes(part))
    .sort((a, b) => a.length - b.length || byText(a, b));
}

/**
 * Finds public symbols whose name ends with the query, and the dependency of that name.
 * @param {Site} site @param {string} query
 */
export async function findNames(site, query) {
  const typed = query.replace(/\(\)$/, "");
  if (!/^[\p{L}\p{N}_.-]+$/u.test(typed)) return { symbols: [], pins: [] };
  const reversed = typed.toLowerCase().split(".").reverse().join(".");
  const [whole, endings, pinned] = await Promise.all([
    site.entry("names", reversed),
    site.entries("names", `${reversed}.`, 2),
    site.entry("names", `${typed.toLowerCase().replace(/[-_.]+/g, "-")}:pin`),
  ]);
  /** @param {(Record<string, NameHistory> | undefined)[]} found */
  const histories = (found) =>
    found.flatMap((byName) => Object.entries(byName ?? {})).filter(([, history]) => history.length);
  const misspelt = (/** @type {string} */ name) => Number(!name.endsWith(typed));
  const symbols = histories([whole, ...endings.map(([, byName]) => byName)]);
  symbols.sort(([a], [b]) => misspelt(a) - misspelt(b) || a.length - b.length);
  return { symbols, pins: histories([pinned]) };
}
