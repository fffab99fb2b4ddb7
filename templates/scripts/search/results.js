/** What the search page shows for a query: answers first, then the changes behind them. */

import { withOwnPartsMarked } from "../diff/signature-marks.js";
import { button, churn, el, whenVisible } from "../lib/dom.js";
import { pathFilter } from "../lib/paths.js";
import { count, thousands } from "../lib/text.js";
import { fileItem, lookUp, namedAnswer, releaseLink, wordAnswer } from "./answers.js";
import { completions } from "./box.js";
import { definitionAnswers } from "./definitions.js";
import { showExcerpt } from "./excerpt.js";
import { isTraceback } from "./traceback.js";

/** @typedef {import("./answers.js").Found} Found */

/** @param {import("../lib/site.js").Site} site @param {URLSearchParams} parameters @returns {Promise<Node[]>} */
export async function results(site, parameters) {
  const query = parameters.get("find")?.trim();
  if (!query)
    return [
      el(
        "p",
        {},
        "Type any part of a path, a word or dotted name from the code, or a version. Or paste a traceback.",
      ),
    ];
  if (isTraceback(query)) return (await definitionAnswers(site, query)).nodes;
  const [found, longer, definitions] = await Promise.all([
    lookUp(site, query),
    completions(site, query),
    definitionAnswers(site, query),
  ]);
  const { lead, hits } = found;
  const completed = longer.flatMap((text) => [el("a", { href: site.searchUrl(text) }, text), " "]);
  const words = [
    (lead === "word" || hits.length > 0 || (lead === "file" && /^\w+$/.test(query))) &&
      (await wordAnswer(found)),
    longer.length > 0 && lead !== "version" && el("p", { class: "wl-facts" }, "Longer words: ", ...completed),
  ];
  const list = paged("files", el("ul", { class: "wl-found" }), found.files, 8, (match) => [
    fileItem(found, match),
  ]);
  const files = found.files.length > 0 && section(count(found.files.length, "file"), list);
  return [
    namedAnswer(found),
    lead === "file" && files,
    ...(lead === "word" ? words : []),
    ...definitions.nodes,
    nameList(found, "Dependency history", found.pins),
    nameList(found, "Signature history", found.symbols),
    lead !== "file" && files,
    ...(lead === "word" ? [] : words),
    hits.length > 0 && hitList(found, parameters),
  ].filter((part) => part instanceof Node);
}

/** @param {string} title @param {Node} content */
const section = (title, content) => el("section", {}, el("h2", {}, title), content);

/**
 * Append the first few items to the list, and a button for more. How many are shown outlasts a reload.
 * @template Item
 * @param {string} name @param {HTMLElement} list @param {Item[]} items @param {number} first
 * @param {(item: Item, at: number) => Node[]} render
 */
function paged(name, list, items, first, render) {
  const key = `shown ${name}`;
  const more = button("", () => {
    showUpTo(shown + 100);
    history.replaceState({ ...history.state, [key]: shown }, "");
  });
  let shown = 0;
  const showUpTo = (/** @type {number} */ end) => {
    for (; shown < Math.min(end, items.length); shown++) list.append(...render(items[shown], shown));
    more.textContent = `Show more (${thousands(items.length - shown)} left)`;
    if (shown === items.length) more.remove();
  };
  const container = el("div", {}, list, more);
  showUpTo(history.state?.[key] ?? first);
  return container;
}

/** @param {Found} found @param {string} title @param {[string, import("./index.js").NameHistory][]} names */
function nameList({ site }, title, names) {
  const list = paged(title, el("div"), names, 3, ([name, history]) => {
    const newestFirst = history.toReversed();
    const timeline = paged(
      `${title} ${name}`,
      el("ol", { class: "wl-timeline" }),
      newestFirst,
      10,
      ([version, text, url], at) => {
        const shown = text
          ? el("code", {}, ...withOwnPartsMarked(text, newestFirst[at + 1]?.[1]))
          : el("em", {}, "removed");
        return [
          el("li", {}, el("a", { href: url ? site.url(url) : site.releaseUrl(version) }, version), shown),
        ];
      },
    );
    return name ? [el("h3", {}, name), timeline] : [timeline];
  });
  return names.length > 0 && section(title, list);
}

/** @param {Found} found @param {URLSearchParams} filters */
function hitList({ site, index, terms, hits: all }, filters) {
  const [path, only, from, to] = ["path", "only", "from", "to"].map((name) => filters.get(name) ?? "");
  const allowed = pathFilter(path, site);
  const ends = [
    from ? index.versions.indexOf(from) : 0,
    to ? index.versions.indexOf(to) : index.versions.length,
  ];
  const hits = all.filter(
    (hit) =>
      allowed(hit.file.path) &&
      (!only || (only === "added" ? hit.added : hit.removed)) &&
      hit.release >= Math.min(...ends) &&
      hit.release <= Math.max(...ends),
  );
  const list = paged("changes", el("div"), hits, 40, (hit, at) => {
    const { file, version } = hit;
    const link = el("a", { class: "wl-path", href: site.releaseUrl(version, `f-${file.id}`) }, file.path);
    const excerpt = el("div", { class: "wl-excerpt" });
    whenVisible(excerpt, () => showExcerpt(excerpt, site, hit, terms, only));
    const counts = terms.length === 1 && el("span", { class: "wl-churn" }, ...churn(hit.added, hit.removed));
    const card = el(
      "div",
      { class: "wl-hit", "data-version": version },
      el("header", {}, link, counts),
      excerpt,
    );
    return hits[at - 1]?.version === version ? [card] : [el("h3", {}, releaseLink(site, version)), card];
  });
  const releases = count(new Set(hits.map((hit) => hit.release)).size, "release");
  const hidden = hits.length < all.length ? ` (the filters hide ${thousands(all.length - hits.length)})` : "";
  return section(`${count(hits.length, "change")} in ${releases}${hidden}`, list);
}
