/** Words in the authors' notes. */

import { el, fill, findAll, html, whenVisible } from "../lib/dom.js";
import { notesOf, quotation } from "../lib/notes.js";
import { queryTerms, wordsIn } from "../lib/words.js";

/** @typedef {import("../lib/site.js").Site} Site */

const MOST_POINTS = 3;

/** Lists the releases whose notes hold all of the query's words, newest first. @param {Site} site @param {string} query */
export async function findInNotes(site, query) {
  /** @type {(string[] | undefined)[]} */
  const [first, ...others] = await Promise.all(
    queryTerms(query).map((term) => site.entry("note-words", term)),
  );
  return (first ?? []).filter((version) => others.every((some) => some?.includes(version))).reverse();
}

/** Shows a release, and the points of its notes that hold most of the words. @param {Site} site @param {string} version @param {string} query */
export function noteHit(site, version, query) {
  const points = el("blockquote");
  whenVisible(points, () => fill(points, () => pointsOf(site, version, queryTerms(query))));
  return html`<h3><a href=${site.releaseUrl(version, "notes")}>${version}</a></h3>${points}`;
}

/** @param {Site} site @param {string} version @param {string[]} terms */
async function pointsOf(site, version, terms) {
  const [sections = []] = (await notesOf(site, version)) ?? [];
  const nodes = quotation(site, sections.map(([, , , open, folded]) => open + folded).join(""));
  const points = findAll(nodes, "li:not(:has(> p)), p, pre").map((point) => {
    const own = [...point.childNodes].filter((node) => !["UL", "OL", "PRE"].includes(node.nodeName));
    const words = wordsIn(own.map((node) => node.textContent).join(""));
    return { own, held: terms.filter((term) => words.has(term)).length };
  });
  const most = Math.max(...points.map(({ held }) => held));
  const best = points.filter(({ held }) => held === most).slice(0, MOST_POINTS);
  return html`${best.map(({ own }) => el("p", {}, ...own))}`;
}
