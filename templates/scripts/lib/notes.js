/** The authors' notes, as `site/data/notes.py` wrote them. */

import { el, findAll } from "./dom.js";

/** @typedef {[version: string, path: string, title: string, open: string, folded: string]} Quoted */
/** @typedef {[sections: Quoted[], terms: string[], lacking: string[]]} Entry */

/**
 * Loads what a release's page has of notes. A history without any gives undefined.
 * @param {import("./site.js").Site} site @param {string} version @returns {Promise<Entry | undefined>}
 */
export const notesOf = (site, version) => site.entry("notes", version);

/**
 * Makes nodes from notes as HTML, in which the build has left no markup but its own.
 * @param {import("./site.js").Site} site @param {string} markup
 */
export function quotation(site, markup) {
  const template = el("template");
  template.innerHTML = markup;
  const nodes = document.importNode(template.content, true);
  for (const link of findAll(nodes, "a"))
    link.setAttribute("href", site.url(link.getAttribute("href") ?? ""));
  for (const code of findAll(nodes, "pre")) code.tabIndex = 0;
  return nodes;
}
