/** The home page: `?find=` asks every package, and loads more of a package only where its index has the query. */

import { el, find, html, showFailure } from "../lib/dom.js";
import { framesOf } from "../lib/frames.js";
import { followQuery, keepPlace, queryPart } from "../lib/place.js";
import { Site } from "../lib/site.js";
import { findDefinitions } from "../lib/symbols.js";
import { count } from "../lib/text.js";
import { queryTerms } from "../lib/words.js";
import { fileItem, lookUp, namedAnswer, wordAnswer } from "../search/answers.js";
import { startResultKeys, takeQuery } from "../search/box.js";
import { definitionAnswers, definitionList } from "../search/definitions.js";
import { findNames, postingsOf } from "../search/index.js";
import { filesOf } from "../search/traceback.js";

const SHOWN = 3;

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const query = takeQuery(page).value.trim();
  if (query) history.replaceState(history.state, "", location.pathname + queryPart({ find: query }));
  followQuery(page);
  if (!query) return;
  const output = find(page.element, ".wl-results");
  const packages = page.element.dataset.packages?.split(" ") ?? [];
  const title = el("h2", {}, `Searching ${count(packages.length, "package")}…`);
  output.append(title);
  startResultKeys(page);

  /** @type {Node[]} */
  const without = [];
  /** @param {string} name @param {number} at */
  const search = async (name, at) => {
    const site = new Site(new URL(`${name}/`, location.href));
    const link = el("a", { href: site.searchUrl(query) }, name);
    const section = output.appendChild(el("section", { class: "wl-package-answer" }));
    try {
      const found = await answers(site, query);
      if (found?.hasChildNodes()) return section.append(el("h3", {}, link), found);
      without[at] = html`${link} `;
      section.remove();
    } catch (error) {
      const why = error instanceof Error ? error.message : error;
      showFailure(section, `${name} was not searched. ${why}`, () => location.reload());
    }
  };
  await Promise.all(packages.map(search));
  title.textContent = `Found in ${output.querySelectorAll("section > h3").length} of ${count(packages.length, "package")}`;
  const hint = "Not found in these, whose own search says what is not indexed:";
  if (without.length) output.append(html`<p class=wl-facts>${hint} ${without}`);
  keepPlace(page);
}

/** @param {Site} site @param {string} query */
async function answers(site, query) {
  const frames = framesOf(query);
  if (frames.length) {
    const paths = await site.paths();
    const isOurs = frames.some((frame) => filesOf(frame, paths).length);
    return html`${isOurs && (await definitionAnswers(site, query)).nodes}`;
  }
  // Only a path or a version needs the package's lists; the index alone rules out a word or a name.
  if (!/[./\\*?]/.test(query)) {
    const [segments, names] = await Promise.all([
      postingsOf(site, queryTerms(query)),
      findNames(site, query),
    ]);
    if (!names.pins.length && segments.every(([, postings]) => postings.includes(undefined))) return null;
  }
  const [found, definitions] = await Promise.all([lookUp(site, query), findDefinitions(site, query)]);
  const { hits, files, lead } = found;
  const all = [hits.length && count(hits.length, "change"), files.length && count(files.length, "file")];
  const show = all.filter(Boolean).join(" and ");
  const items = files.slice(0, SHOWN).map((match) => fileItem(found, match));
  return html`${namedAnswer(found)}${lead === "file" && html`<ul class=wl-found>${items}`}
    ${hits.length && (await wordAnswer(found))}${definitions.length && definitionList(definitions.slice(0, SHOWN))}
    ${show && html`<p><a href=${site.searchUrl(query)}>Show ${show}</a>`}`;
}
