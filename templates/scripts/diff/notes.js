/** The authors' notes of a range, laid out as `parts/notes.md` does. */

import { el, html } from "../lib/dom.js";
import { notesOf, quotation } from "../lib/notes.js";

/** @typedef {{title: string, rest: string, unnamed: string, count: string, lack: string}} Wording */

/**
 * Loads the notes of the releases that a range passes.
 * @param {import("../lib/site.js").Site} site @param {string[]} passed newest first @param {Wording} wording
 */
export async function rangeNotes(site, passed, wording) {
  const entries = (await Promise.all(passed.map((version) => notesOf(site, version)))).flatMap((one) =>
    one ? [one] : [],
  );
  const sections = entries.flatMap(([quoted]) => quoted);
  const lacking = entries.flatMap(([, , versions]) => versions);
  if (!lacking.includes(passed[0]) && !sections.some(([version]) => version === passed[0]))
    lacking.unshift(passed[0]);
  const terms = new Set(entries.flatMap(([, some]) => some));
  const fold = (/** @type {string} */ title, /** @type {string} */ markup) =>
    el("details", { class: "wl-more" }, el("summary", {}, title), quotation(site, markup));
  const quoted = sections.map(([version, path, title, open, folded], at) =>
    at
      ? fold(title, open + folded)
      : html`<p class=wl-facts>${version}, from <code>${path}</code></p>
          ${quotation(site, open)}${folded && fold(wording.rest, folded)}`,
  );
  const lack = lacking.length > 0 && wording.lack.replace("{}", lacking.toReversed().join(", "));
  const body = html`<div class=wl-authors id=notes>${quoted}${lack && el("p", { class: "wl-facts" }, lack)}`;
  return {
    nodes: sections.length ? [el("h2", {}, wording.title), body] : [],
    /** @param {string[] | undefined} named the terms of which any one names a row */
    leaveOut: (named) => Boolean(!lacking.length && named && !named.some((term) => terms.has(term))),
  };
}
