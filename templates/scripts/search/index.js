/** Look-ups in the index: a word's changes, completions, and the history of a symbol or a pin. */

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {{version: string, release: number, file: import("../lib/site.js").Path, added: number, removed: number}} Hit */
/** @typedef {[version: string, text: string | null, url: string | null][]} NameHistory */
/** @typedef {{version: string, paths: string[], unindexed: Record<string, string[]>}[]} Table what a segment's numbers stand for */

/** Each covers a run of releases. @param {Site} site */
export const segmentsOf = async (site) =>
  Object.keys((await site.manifest()).shards).filter((name) => name.startsWith("words-"));

/** @param {string | undefined} postings @returns {Map<string, number[]>} the line counts, by "release:change" */
function readPostings(postings) {
  const counts = new Map();
  for (const group of postings?.split(" ") ?? []) {
    const [release, entries] = group.split(":");
    for (const entry of entries.split(";")) {
      const [change, added = 1, removed = 0] = entry.split(",").map(Number);
      counts.set(`${release}:${change}`, [added, removed]);
    }
  }
  return counts;
}

/** The changes that hold all terms, oldest first, with the line counts of the rarest. @param {Site} site @param {string[]} terms */
export async function findHits(site, terms) {
  /** @param {string} segment @returns {Promise<Hit[]>} */
  const search = async (segment) => {
    const found = (await Promise.all(terms.map((term) => site.entry(segment, term)))).map(readPostings);
    const keys = [...(found[0]?.keys() ?? [])].filter((key) => found.every((counts) => counts.has(key)));
    if (!keys.length) return [];
    const [table, { versions }, paths] = await Promise.all([site.data(segment), site.index(), site.paths()]);
    const byId = new Map(paths.map((file) => [file.id, file]));
    const releases = table.map((/** @type {Table[0]} */ { version }) => versions.indexOf(version));
    return keys.map((key) => {
      const [at, change] = key.split(":").map(Number);
      const [added, removed] = [0, 1].map((side) =>
        Math.min(...found.map((counts) => counts.get(key)?.[side] ?? 0)),
      );
      const file = /** @type {Hit["file"]} */ (byId.get(table[at].paths[change]));
      return { version: table[at].version, release: releases[at], file, added, removed };
    });
  };
  const hits = await Promise.all((await segmentsOf(site)).map(search));
  return hits.flat().sort((a, b) => a.release - b.release);
}

/** What the index lacks, and in which files. @param {Site} site */
export async function findUnindexed(site) {
  /** @type {Table[]} */
  const tables = await Promise.all((await segmentsOf(site)).map((segment) => site.data(segment)));
  /** @type {Record<string, Set<string>>} */
  const found = {};
  for (const [reason, paths] of tables.flat().flatMap(({ unindexed }) => Object.entries(unindexed))) {
    found[reason] ??= new Set();
    for (const path of paths) found[reason].add(path);
  }
  return Object.entries(found).sort();
}

/** Longer words that start so; those in most releases first, dotted ones last. @param {Site} site @param {string} prefix */
export async function complete(site, prefix) {
  const found = await Promise.all(
    (await segmentsOf(site)).map((segment) => site.entries(segment, prefix, 2)),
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

/** Public symbols whose name ends with the query, and the dependency of that name. @param {Site} site @param {string} query */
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
