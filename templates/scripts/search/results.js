/** What the search page shows for a query: answers first, then the changes behind them. */

import { withOwnPartsMarked } from "../diff/signature-marks.js";
import { button, churn, el, fill, findAll, html, label, whenVisible } from "../lib/dom.js";
import { isTraceback } from "../lib/frames.js";
import { pathFilter } from "../lib/paths.js";
import { count, thousands } from "../lib/text.js";
import { fileItem, lookUp, namedAnswer, releaseLink, textBefore, wordAnswer } from "./answers.js";
import { completions } from "./box.js";
import { definitionAnswers } from "./definitions.js";
import { excerptOf } from "./excerpt.js";
import { findInNotes, noteHit } from "./notes.js";

/** @typedef {import("./answers.js").Found} Found */

/** @param {import("../lib/site.js").Site} site @param {URLSearchParams} parameters */
export async function results(site, parameters) {
  const query = parameters.get("find")?.trim();
  if (!query) return html`<p>Type part of a path, a word or dotted name, or a version. Or paste a traceback.`;
  const range = Object.fromEntries([...parameters].filter(([name]) => name === "from" || name === "to"));
  if (isTraceback(query)) return html`${(await definitionAnswers(site, query, range)).nodes}`;
  const [found, longer, definitions, noted] = await Promise.all([
    lookUp(site, query),
    completions(site, query),
    definitionAnswers(site, query),
    findInNotes(site, query),
  ]);
  const { lead, hits } = found;
  const completed = longer.map((text) => html`<a href=${site.searchUrl(text)}>${text}</a> `);
  const isWord = lead === "word" || hits.length || (lead === "file" && /^\w+$/.test(query));
  const words = html`${isWord && (await wordAnswer(found))}
    ${longer.length && lead !== "version" && html`<p class=wl-facts>Longer words: ${completed}`}`;
  if (lead === "word") pointAtLines(words, found);
  const list = paged("files", el("ul", { class: "wl-found" }), found.files, 8, (one) => fileItem(found, one));
  const files = found.files.length && section(count(found.files.length, "file"), list);
  const points = paged("notes", el("div", { class: "wl-authors" }), noted, 3, (one) =>
    noteHit(site, one, query),
  );
  const notes = noted.length && section(`In the notes of ${count(noted.length, "release")}`, points);
  return html`${namedAnswer(found)}${lead === "file" && files}${lead === "word" && words}${definitions.nodes}
    ${nameList(found, "Dependency history", found.pins)}${nameList(found, "Signature history", found.symbols)}
    ${lead !== "file" && files}${lead !== "word" && words}${notes}${hits.length && hitList(found, parameters)}`;
}

/**
 * Points each release in a word's answer at the line that brought the word or took it away.
 * @param {ParentNode} answer @param {Found} found
 */
function pointAtLines(answer, { site, hits, terms }) {
  for (const link of findAll(answer, "[data-turn]")) {
    const turn = link.dataset.turn === "added" ? "added" : "removed";
    const hit = hits.find((one) => one.version === link.textContent && one[turn]);
    if (!hit) continue;
    const point = async () =>
      link.setAttribute(
        "href",
        (await excerptOf(site, hit, terms, turn)).querySelector("a")?.href ?? site.releaseUrl(hit.version),
      );
    whenVisible(link, () => point().catch(() => {})); // the link still leads to the release
  }
}

/** @param {import("../lib/tree.js").Tree} tree @param {string} version */
const lineLabel = (tree, version) => tree.lineName(version) && html` ${label(tree.lineName(version))}`;

/** @param {string} title @param {Node} content */
const section = (title, content) => html`<section><h2>${title}</h2>${content}`;

/**
 * Append the first few items to the list, and a button for more. How many are shown outlasts a reload.
 * @template Item
 * @param {string} name @param {HTMLElement} list @param {Item[]} items @param {number} first
 * @param {(item: Item, at: number) => Node} render
 */
function paged(name, list, items, first, render) {
  const key = `shown ${name}`;
  const more = button("", () => {
    showUpTo(shown + 100);
    history.replaceState({ ...history.state, [key]: shown }, "");
  });
  let shown = 0;
  const showUpTo = (/** @type {number} */ end) => {
    for (; shown < Math.min(end, items.length); shown++) list.append(render(items[shown], shown));
    more.textContent = `Show more (${thousands(items.length - shown)} left)`;
    if (shown === items.length) more.remove();
  };
  const container = el("div", {}, list, more);
  showUpTo(history.state?.[key] ?? first);
  return container;
}

/** @param {Found} found @param {string} title @param {[string, import("./index.js").NameHistory][]} names */
function nameList({ site, tree, pins }, title, names) {
  // A pin may only have moved, such as under a marker.
  const absent = names === pins && pins.length > 1 ? "no longer in this form" : "removed";
  const list = paged(title, el("div"), names, 3, ([name, history]) => {
    const newestFirst = history.toReversed();
    const lines = el("ol", { class: "wl-timeline" });
    const timeline = paged(`${title} ${name}`, lines, newestFirst, 10, ([version, text, url], at) => {
      const shown =
        text &&
        html`<code>${withOwnPartsMarked(text, textBefore(tree, history, history.length - 1 - at))}</code>`;
      const href = url ? site.url(url) : site.releaseUrl(version);
      return html`<li><a href=${href}>${version}</a><span>${shown || el("em", {}, absent)}${lineLabel(tree, version)}</span>`;
    });
    return html`${name && el("h3", {}, name)}${timeline}`;
  });
  return names.length > 0 && section(title, list);
}

/** @param {Found} found @param {URLSearchParams} filters */
function hitList({ site, index, tree, terms, hits: all }, filters) {
  const [path, only, from, to] = ["path", "only", "from", "to"].map((name) => filters.get(name) ?? "");
  const allowed = pathFilter(path, site);
  const ends = [from, to].map((version, side) =>
    version ? index.versions.indexOf(version) : side * index.versions.length,
  );
  const hits = all
    .filter((hit) => allowed(hit.file.path) && (!only || (only === "added" ? hit.added : hit.removed)))
    .filter(({ release }) => Math.min(...ends) <= release && release <= Math.max(...ends));
  const list = paged("changes", el("div"), hits, 40, (hit, at) => {
    const { file, version } = hit;
    const excerpt = el("div", { class: "wl-excerpt" });
    whenVisible(excerpt, () => fill(excerpt, () => excerptOf(site, hit, terms, only)));
    const counts = terms.length === 1 && html`<span class=wl-churn>${churn(hit.added, hit.removed)}</span>`;
    return html`${hits[at - 1]?.version !== version && el("h3", {}, releaseLink(site, version), lineLabel(tree, version))}
      <div class=wl-hit data-version=${version}><header>
      <a class=wl-path href=${site.releaseUrl(version, `f-${file.id}`)}>${file.path}</a>${counts}</header>${excerpt}`;
  });
  const releases = count(new Set(hits.map((hit) => hit.release)).size, "release");
  const hidden = hits.length < all.length ? ` (the filters hide ${thousands(all.length - hits.length)})` : "";
  return section(`${count(hits.length, "change")} in ${releases}${hidden}`, list);
}
