/** What a query finds in one package, and the sentences that say so. */

import { el, html } from "../lib/dom.js";
import { lineIn, matchPaths } from "../lib/paths.js";
import { count } from "../lib/text.js";
import { onLine } from "../lib/tree.js";
import { findVersion } from "../lib/versions.js";
import { LONGEST_WORD, queryTerms } from "../lib/words.js";
import { findHits, findNames, findUnindexed, namesContaining } from "./index.js";

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {Awaited<ReturnType<typeof lookUp>>} Found */

const NAMES_SHOWN = 8;

/** @param {Site} site @param {string} query */
export async function lookUp(site, query) {
  const terms = queryTerms(query);
  const [index, tree, paths, hits, { symbols, pins }] = await Promise.all([
    site.index(),
    site.tree(),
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
  return { site, index, tree, query, terms, hits, symbols, pins, files, version, lead };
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

/**
 * Returns the text that a name had in the previous release of one of its history's entries.
 * @param {import("../lib/tree.js").Tree} tree @param {import("./index.js").NameHistory} history @param {number} entry
 */
export const textBefore = (tree, history, entry) =>
  history.findLast(([version], at) => at < entry && tree.leadsTo(version, history[entry][0]))?.[1];

/** Returns the sentence about a version or a name, if that is what was asked for. @param {Found} found */
export function namedAnswer(found) {
  const { site, tree, query, lead, pins, symbols } = found;
  if (lead === "version") return html`<p class=wl-answer>Release ${releaseLink(site, found.version)}`;
  if (lead !== "name") return null;
  const steps = (pins.length ? pins : symbols.slice(0, 1)).flatMap(([, history]) =>
    history.map(([version, text], at) => ({
      version,
      added: +!!text,
      removed: +!!textBefore(tree, history, at),
    })),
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
    return [": the first change to one file that holds them all is ", ...earliest(found)];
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

/** Names the releases with a hit that no other such release led to. @param {Found} found */
function earliest({ site, tree, hits }) {
  const matching = new Set(hits.map((hit) => hit.version));
  return tree.lines
    .flatMap(({ versions }) => versions.find((one) => matching.has(one)) ?? [])
    .filter((first) => ![...matching].some((one) => one !== first && tree.leadsTo(one, first)))
    .flatMap((first, at) => [
      at ? ", and in " : "in ",
      releaseLink(site, first),
      ` ${onLine(tree.lineName(first))}`.trimEnd(),
    ]);
}

/**
 * Says in which release of each line something came and went, as `wording/lines.py` does. It is gone while
 * as much of it was removed as was added.
 * @param {Found} found @param {{version: string, added: number, removed: number}[]} steps
 */
function lifetime({ site, tree }, steps) {
  const byVersion = Map.groupBy(steps, (step) => step.version);
  /** @type {Map<string | undefined, number>} */
  const held = new Map();
  for (const version of tree.versions) {
    const gained = (byVersion.get(version) ?? []).reduce(
      (sum, { added, removed }) => sum + added - removed,
      0,
    );
    held.set(version, (held.get(tree.previous(version)) ?? 0) + gained);
  }
  const lines = tree.lines
    .map(({ name, versions }) => ({
      name,
      turns: versions.filter((one) => !held.get(one) !== !held.get(tree.previous(one))),
    }))
    .filter(({ turns }) => turns.length);
  const clauses = lines.map(({ name, turns }) => {
    const link = (/** @type {number} */ at) => {
      const anchor = releaseLink(site, turns.at(at) ?? "");
      anchor.dataset.turn = held.get(turns.at(at)) ? "added" : "removed";
      return anchor;
    };
    const since = tree.previous(turns[0]) ? "first added in " : "present since the first release shown, ";
    const came = held.get(turns[0]) ? [since, link(0)] : [];
    const back = turns.length > 1 ? ["gone in ", link(-2), ", and back since ", link(-1)] : [];
    const went = held.get(turns.at(-1)) ? back : ["gone since ", link(-1)];
    const joint = came.length > 0 && went.length > 0 && (name ? " and " : "; ");
    return [name && `${onLine(name)}, `, ...came, joint, ...went];
  });
  if (lines[0]?.name) clauses.unshift(["not on the main line"]);
  return {
    parts: clauses.flatMap((clause, at) => [at ? "; " : ": ", ...clause]),
    unbroken: lines[0]?.name === "" && lines.every(({ turns }) => turns.length === 1 && held.get(turns[0])),
  };
}
