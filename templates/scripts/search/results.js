/** What the search page shows for a query: answers first, then the changes behind them. */

import { withOwnPartsMarked } from "../diff/signature-marks.js";
import { button, churn, el, whenVisible } from "../lib/dom.js";
import { matchPaths } from "../lib/paths.js";
import { count, thousands } from "../lib/text.js";
import { findVersion } from "../lib/versions.js";
import { queryTerms } from "../lib/words.js";
import { nameAnswer, releaseLink, wordAnswer } from "./answers.js";
import { completions, describeFile } from "./box.js";
import { findHits, findNames } from "./index.js";

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {import("./index.js").Hit} Hit */
/** @typedef {import("./answers.js").Context} Context */

/** @param {Site} site @param {URLSearchParams} parameters @returns {Promise<Node[]>} */
export async function results(site, parameters) {
  const query = parameters.get("q")?.trim();
  if (!query)
    return [el("p", {}, "Type any part of a path, a word or dotted name from the code, or a version.")];
  const terms = queryTerms(query);
  const [index, paths, hits, names, longer] = await Promise.all([
    site.index(),
    site.paths(),
    findHits(site, terms),
    findNames(site, query),
    completions(site, query),
  ]);
  const context = { site, index, paths };
  const version = index.versions[findVersion(query, index.versions)];
  const matches = matchPaths(query, paths, index.package);
  const files = fileList(context, matches);
  const { symbols, pins } = names;
  // A bare word is first of all a word. With a dot, dash or slash, it more likely names something.
  const specific = !hits.length || /[-./\\]/.test(query);
  const nameLeads = specific && !version && symbols.length + pins.length > 0;
  const filesLead =
    matches.length > 0 && !version && !nameLeads && (!hits.length || (specific && matches[0].tier < 2));
  const wordLeads = !(version || nameLeads || filesLead);
  const completed = longer.flatMap((text) => [el("a", { href: site.searchUrl(text) }, text), " "]);
  const words = [
    (wordLeads || hits.length > 0 || (filesLead && /^\w+$/.test(query))) &&
      wordAnswer(context, query, terms, hits, wordLeads),
    longer.length > 0 && !version && el("p", { class: "wl-facts" }, "Longer words: ", ...completed),
  ];
  const [subject, histories] = pins.length
    ? [`dependency ${query}`, pins]
    : [symbols[0]?.[0], symbols.slice(0, 1)];
  return [
    version &&
      el("p", { class: "wl-answer" }, "Release ", releaseLink(context, index.versions.indexOf(version))),
    nameLeads &&
      nameAnswer(
        context,
        subject,
        histories.map(([, history]) => history),
      ),
    filesLead && files,
    ...(wordLeads ? words : []),
    nameList(context, "Dependency history", pins),
    nameList(context, "Signature history", symbols),
    !filesLead && files,
    ...(wordLeads ? [] : words),
    hits.length > 0 && hitList(context, terms, hits, parameters),
  ].filter((part) => part instanceof Node);
}

/**
 * Append the first few items to the list, and a button for more.
 * @template Item
 * @param {HTMLElement} list @param {Item[]} items @param {number} first @param {(item: Item, at: number) => Node[]} render
 */
function paged(list, items, first, render) {
  const more = button("", () => showUpTo(shown + 100));
  let shown = 0;
  const showUpTo = (/** @type {number} */ end) => {
    for (; shown < Math.min(end, items.length); shown++) list.append(...render(items[shown], shown));
    more.textContent = `Show more (${thousands(items.length - shown)} left)`;
    if (shown === items.length) more.remove();
  };
  const container = el("div", {}, list, more);
  showUpTo(first);
  return container;
}

/** @param {Context} context @param {ReturnType<typeof matchPaths>} matches */
function fileList({ site, index }, matches) {
  if (!matches.length) return null;
  const list = paged(el("ul", { class: "wl-found" }), matches, 8, ({ file }) => [
    el(
      "li",
      {},
      el("a", { class: "wl-path", href: site.historyUrl(file) }, file.path),
      el("span", {}, describeFile(file, index.versions)),
    ),
  ]);
  return el("section", {}, el("h2", {}, count(matches.length, "file")), list);
}

/** @param {Context} context @param {string} title @param {[string, import("./index.js").NameHistory][]} names */
function nameList({ site, index }, title, names) {
  if (!names.length) return null;
  const list = paged(el("div"), names, 3, ([name, history]) => {
    const steps = history.map(([release, text, url], at) => {
      const version = index.versions[release];
      const shown = text
        ? el("code", {}, ...withOwnPartsMarked(text, history[at - 1]?.[1]))
        : el("em", {}, "removed");
      return el("li", {}, el("a", { href: url ? site.url(url) : site.releaseUrl(version) }, version), shown);
    });
    const timeline = paged(el("ol", { class: "wl-timeline" }), steps, 10, (step) => [step]);
    return name ? [el("h3", {}, name), timeline] : [timeline];
  });
  return el("section", {}, el("h2", {}, title), list);
}

/** @param {Context} context @param {string[]} terms @param {Hit[]} all @param {URLSearchParams} filters */
function hitList(context, terms, all, filters) {
  const { site, index, paths } = context;
  const [path, only, from, to] = ["path", "only", "from", "to"].map((name) => filters.get(name) ?? "");
  const allowed = new Set(matchPaths(path, paths, index.package).map(({ file }) => file));
  const ends = [
    from ? index.versions.indexOf(from) : 0,
    to ? index.versions.indexOf(to) : index.versions.length,
  ];
  const hits = all.filter(
    (hit) =>
      (!path.trim() || allowed.has(paths[hit.path])) &&
      (!only || (only === "added" ? hit.added : hit.removed)) &&
      hit.release >= Math.min(...ends) &&
      hit.release <= Math.max(...ends),
  );
  const list = paged(el("div"), hits, 40, (hit, at) => {
    const file = paths[hit.path];
    const version = index.versions[hit.release];
    const link = el("a", { class: "wl-path", href: site.releaseUrl(version, `f-${file.id}`) }, file.path);
    const excerpt = el("div", { class: "wl-excerpt" });
    whenVisible(excerpt, async () =>
      (await import("./excerpt.js")).showExcerpt(excerpt, site, file, version, terms, only),
    );
    const counts = el("span", { class: "wl-churn" }, ...churn(hit.added, hit.removed));
    const card = el(
      "div",
      { class: "wl-hit", "data-version": version },
      el("header", {}, link, counts),
      excerpt,
    );
    return hits[at - 1]?.release === hit.release
      ? [card]
      : [el("h3", {}, releaseLink(context, hit.release)), card];
  });
  const releases = count(new Set(hits.map((hit) => hit.release)).size, "release");
  const hidden = hits.length < all.length ? ` (the filters hide ${thousands(all.length - hits.length)})` : "";
  return el("section", {}, el("h2", {}, `${count(hits.length, "change")} in ${releases}${hidden}`), list);
}
