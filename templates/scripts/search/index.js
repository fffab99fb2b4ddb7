/** Look-ups in the sharded index: a word's changes, completions, and the history of a symbol or a pin. */

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {{release: number, path: number, added: number, removed: number}} Hit */
/** @typedef {[release: number, text: string | null, url: string | null][]} NameHistory */

/** @param {Site} site @param {string} word @returns {Promise<Hit[]>} */
async function hitsOf(site, word) {
  /** @type {string | undefined} */
  const postings = await site.entry("words", word);
  return (postings?.split(" ") ?? []).flatMap((group) => {
    const [release, entries] = group.split(":");
    return entries.split(";").map((entry) => {
      const [path, added = 1, removed = 0] = entry.split(",").map(Number);
      return { release: Number(release), path, added, removed };
    });
  });
}

/** The changes that hold all terms, oldest first, with the line counts of the first. @param {Site} site @param {string[]} terms */
export async function findHits(site, terms) {
  const [first = [], ...others] = await Promise.all(terms.map((term) => hitsOf(site, term)));
  const key = (/** @type {Hit} */ hit) => `${hit.release}:${hit.path}`;
  const required = others.map((hits) => new Set(hits.map(key)));
  return first.filter((hit) => required.every((keys) => keys.has(key(hit))));
}

/** For one word: it is gone when as many lines went as came. The twin of `answer` in `words.py`. @param {Hit[]} hits */
export function answerOf(hits) {
  const lines = hits.reduce((sum, hit) => sum + hit.added - hit.removed, 0);
  return { firstAdded: hits[0].release, goneSince: lines ? null : hits[hits.length - 1].release };
}

/** Longer words that start so; those in most releases first, dotted ones last. @param {Site} site @param {string} prefix */
export async function complete(site, prefix) {
  return (await site.entries("words", prefix, 2))
    .filter(([word]) => word !== prefix)
    .map(([word, postings]) => ({ word, dots: word.split(".").length, releases: postings.split(" ").length }))
    .sort((a, b) => a.dots - b.dots || b.releases - a.releases);
}

/** Public symbols whose name ends with the query, and the dependency of that name. @param {Site} site @param {string} query */
export async function findNames(site, query) {
  const typed = query.trim().toLowerCase().replace(/\(\)$/, "");
  if (!/^[\p{L}\p{N}_.-]+$/u.test(typed)) return { symbols: [], pins: [] };
  const reversed = typed.split(".").reverse().join(".");
  const [named, pinned] = await Promise.all([
    site.entries("names", reversed, 2),
    site.entries("names", `${typed.replace(/[-_.]+/g, "-")}:pin`),
  ]);
  /** @param {[string, Record<string, NameHistory>][]} entries */
  const histories = (entries) =>
    entries.flatMap(([, byName]) => Object.entries(byName)).filter(([, history]) => history.length);
  const symbols = histories(named.filter(([key]) => `${key}.`.startsWith(`${reversed}.`)));
  return { symbols: symbols.sort(([a], [b]) => a.length - b.length), pins: histories(pinned) };
}
