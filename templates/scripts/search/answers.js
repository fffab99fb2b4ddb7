/** What a query finds in one package, and the sentences that say so. */

import { el, html } from "../lib/dom.js";
import { lineIn, matchPaths } from "../lib/paths.js";
import { count } from "../lib/text.js";
import { findVersion } from "../lib/versions.js";
import { LONGEST_WORD, queryTerms } from "../lib/words.js";
import { findHits, findNames, findUnindexed, namesContaining } from "./index.js";

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {Awaited<ReturnType<typeof lookUp>>} Found */

const NAMES_SHOWN = 8;

/** @param {Site} site @param {string} query */
export async function lookUp(site, query) {
  const terms = queryTerms(query);
  const [index, paths, hits, { symbols, pins }] = await Promise.all([
    site.index(),
    site.paths(),
    findHits(site, terms),
    findNames(site, query),
  ]);
  const version = index.versions[findVersion(query, index.versions)];
  const files = matchPaths(query, paths, site);
  // A bare word is first of all a word. With a dot, dash or slash, it more likely names something.
  const specific = !hits.length || /[-./\\]/.test(query);
  const fitting = {
    version: version && (specific || /\d/.test(query)),
    name: specific && symbols.length + pins.length,
    file: files.length && (!hits.length || (specific && files[0].tier < 3)),
  };
  const lead = Object.entries(fitting).find(([, fits]) => fits)?.[0] ?? "word";
  return { site, index, query, terms, hits, symbols, pins, files, version, lead };
}

/** @param {Site} site @param {string} version */
export const releaseLink = (site, version) => el("a", { href: site.releaseUrl(version) }, version);

/**
 * Returns the URL of a file's history or, if a line was typed after its path, that line.
 * @param {Site} site @param {import("../lib/site.js").Path} file @param {string} query
 */
export const fileUrl = (site, file, query) =>
  lineIn(query) ? site.viewUrl(file, file.lastHeldBy ?? "latest", lineIn(query)) : site.historyUrl(file);

/** @param {Found} found @param {Found["files"][0]} match */
export const fileItem = ({ site, query }, { file }) =>
  html`<li><a class=wl-path href=${fileUrl(site, file, query)}>${file.path}${lineIn(query) && `:${lineIn(query)}`}</a>
    <span>${file.note}</span>`;

/** Returns the sentence about a version or a name, if that is what was asked for. @param {Found} found */
export function namedAnswer(found) {
  const { site, query, lead, pins, symbols } = found;
  if (lead === "version") return html`<p class=wl-answer>Release ${releaseLink(site, found.version)}`;
  if (lead !== "name") return null;
  const steps = (pins.length ? pins : symbols.slice(0, 1)).flatMap(([, history]) =>
    history.map(([version, text], at) => ({ version, added: +!!text, removed: +!!history[at - 1]?.[1] })),
  );
  const subject = pins.length ? `dependency ${query}` : symbols[0][0];
  return html`<p class=wl-answer><code>${subject}</code>${lifetime(found, steps).parts}`;
}

/** @param {Found} found */
export async function wordAnswer(found) {
  const { query, terms, lead } = found;
  const words = (terms.length > 1 ? terms : [query]).map((term, at) => [at && " + ", el("code", {}, term)]);
  const [kind, opening] = lead === "word" ? ["wl-answer"] : ["wl-facts", "As literal text, "];
  return html`<p class=${kind}><span>${opening}${words}${await verdict(found)}`;
}

/** @param {Found} found */
async function verdict(found) {
  const { site, index, terms, hits } = found;
  if (hits.length && terms.length > 1)
    return [": the first change to one file that holds them all is in ", releaseLink(site, hits[0].version)];
  if (!terms.length || terms.some((term) => [...term].length > LONGEST_WORD))
    return [` is not searchable: words are letters, digits and underscores, up to ${LONGEST_WORD} long.`];
  const { parts, unbroken } = lifetime(found, hits);
  if (unbroken) return parts;
  // Every other answer says that something is absent, which holds only for what is indexed.
  const unindexed = (await findUnindexed(site)).map(([why, files]) => `${why} in ${count(files, "file")}`);
  if (index.gaps.length) unindexed.push(count(index.gaps.length, "skipped release"));
  const caveat = unindexed.length > 0 && el("small", {}, ` Not indexed: ${unindexed.join(", ")}.`);
  if (hits.length) return [...parts, caveat && ".", caveat];
  if (terms.length > 1) return [": no change holds all of these words.", caveat];
  const names = await namesContaining(site, terms[0]);
  const links = names
    .slice(0, NAMES_SHOWN)
    .map((name, at) => [at > 0 && ", ", el("a", { href: site.searchUrl(name) }, name)]);
  const more = names.length > NAMES_SHOWN ? ` and ${count(names.length - NAMES_SHOWN, "other")}.` : ".";
  return [
    caveat ? " was not found as a whole word." : " is not a whole word here.",
    names.length > 0 && [" Names that contain it: ", links, more],
    caveat,
  ];
}

/**
 * Says when something came and went. It is gone while as much of it was removed as was added.
 * @param {Found} found @param {{version: string, added: number, removed: number}[]} steps
 */
function lifetime({ site, index }, steps) {
  const byVersion = Map.groupBy(steps, (step) => step.version);
  let held = 0;
  const turns = index.versions.filter((version) => {
    const before = held;
    for (const { added, removed } of byVersion.get(version) ?? []) held += added - removed;
    return !before !== !held;
  });
  const link = (/** @type {number} */ at) => {
    const anchor = releaseLink(site, turns.at(at) ?? "");
    anchor.dataset.turn = (at < 0 ? turns.length + at : at) % 2 ? "removed" : "added";
    return anchor;
  };
  const earliest = index.versions.find((_, release) => !index.gaps.includes(release));
  const since = turns[0] === earliest ? ": present since the first release shown, " : ": first added in ";
  const later = held ? ["; gone in ", link(-2), ", and back since ", link(-1)] : ["; gone since ", link(-1)];
  return { parts: [since, link(0), ...(turns.length > 1 ? later : [])], unbroken: turns.length === 1 };
}
