/** The sentences that lead the search results. */

import { el } from "../lib/dom.js";
import { LONGEST_WORD } from "../lib/words.js";
import { answerOf } from "./index.js";

/** @typedef {{site: import("../lib/site.js").Site, index: import("../lib/site.js").Index, paths: import("../lib/site.js").Path[]}} Context */

/** @param {Context} context @param {number} release */
export const releaseLink = ({ site, index }, release) =>
  el("a", { href: site.releaseUrl(index.versions[release]) }, index.versions[release]);

/** @param {Context} context @param {number} first @param {number | null} gone */
function lifetime(context, first, gone) {
  const earliest = context.index.versions.findIndex((_, release) => !context.index.gaps.includes(release));
  return [
    first === earliest ? "present since the first release shown, " : "first added in ",
    releaseLink(context, first),
    ...(gone === null ? [] : ["; gone since ", releaseLink(context, gone)]),
  ];
}

/** @param {Context} context @param {string} subject @param {import("./index.js").NameHistory[]} histories */
export function nameAnswer(context, subject, histories) {
  const lasts = histories.map((history) => history[history.length - 1]);
  const gone = lasts.some(([, text]) => text) ? null : Math.max(...lasts.map(([release]) => release));
  const first = Math.min(...histories.map(([[release]]) => release));
  return el("p", { class: "wl-answer" }, el("code", {}, subject), ": ", ...lifetime(context, first, gone));
}

/**
 * @param {Context} context @param {string} query @param {string[]} terms @param {import("./index.js").Hit[]} hits
 * @param {boolean} leads false where a file, symbol, dependency or version is the better answer
 */
export function wordAnswer(context, query, terms, hits, leads) {
  const words =
    terms.length > 1
      ? terms.flatMap((term, at) => [at > 0 && " + ", el("code", {}, term)])
      : [el("code", {}, query)];
  /** @type {import("../lib/dom.js").Child[]} */
  let verdict = [
    terms.length > 1
      ? ": no change holds all of these words."
      : " never occurred in the code of these releases.",
  ];
  if (hits.length) {
    const { firstAdded, goneSince } = answerOf(hits);
    const together = [
      "the first change to one file that holds them all is in ",
      releaseLink(context, firstAdded),
    ];
    verdict = [": ", ...(terms.length > 1 ? together : lifetime(context, firstAdded, goneSince))];
  } else if (!terms.length || terms.some((term) => [...term].length > LONGEST_WORD)) {
    verdict = [` is not searchable: words are letters, digits and underscores, up to ${LONGEST_WORD} long.`];
  }
  const sentence = el("span", {}, !leads && "As literal text, ", ...words, ...verdict);
  return el("p", { class: leads ? "wl-answer" : "wl-facts" }, sentence);
}
