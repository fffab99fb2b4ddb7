/**
 * One definition's history: each release that changed it, the newest first, with that change alone.
 * With a range, what changed in and beneath the definition, or the frames of a traceback.
 */

import { askedRange, rangeForm, showBeneath } from "../diff/beneath.js";
import { startCopying } from "../diff/copy.js";
import { definitionRows, lazyDiff } from "../diff/definition-diff.js";
import { preferenceButtons } from "../diff/preferences.js";
import { button, el, find, html, label } from "../lib/dom.js";
import { framesOf } from "../lib/frames.js";
import { followQuery, keepAiming, queryOf } from "../lib/place.js";
import { describeSymbol, historiesEndingIn, matchSymbols, shortName, symbolUrl } from "../lib/symbols.js";
import { count } from "../lib/text.js";
import { definitionList } from "../search/definitions.js";

/** @typedef {import("../lib/site.js").Site} Site */

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const { element, site } = page;
  site.prefetch("tracks");
  followQuery(page);
  const output = find(element, ".wl-symbol");
  const query = new URLSearchParams(queryOf(location));
  const typed = query.get("name")?.trim() ?? "";
  const [[best = [], ...others], index, paths, releases, tree] = await Promise.all([
    matchSymbols(site, typed),
    site.index(),
    site.paths(),
    site.releases(),
    site.tree(),
  ]);
  const range = askedRange(tree, query);
  const traceback = query.get("find") ?? "";
  if (framesOf(traceback).length) {
    find(element, "h1").replaceChildren("Beneath a traceback");
    output.replaceChildren(html`<p class=wl-about><a href=${site.searchUrl(traceback)}>Its frames</a></p>
      ${rangeForm(tree.versions, { find: traceback }, range)}`);
    return showBeneath(page, output, framesOf(traceback), range);
  }
  const hasRange = query.has("from") || query.has("to");
  const keptRange = hasRange ? `&${new URLSearchParams({ from: range[0], to: range[1] })}` : "";
  const listed = (/** @type {typeof best} */ entries) =>
    definitionList(
      entries
        .map((entry) => describeSymbol(site, entry))
        .map((one) => ({ ...one, href: one.href + keptRange })),
    );
  if (best.length !== 1) {
    const all = [best, ...others].flat();
    return output.replaceChildren(
      html`<p class=wl-answer>${noAnswer(site, typed, all.length)}</p>${listed(all)}`,
    );
  }

  const histories = await historiesEndingIn(site, best[0].home);
  const [chosen] = histories.filter((one) => one.name === best[0].name);
  const { name, kind, depth, phrases, events, related } = chosen;
  const short = shortName(name, depth);
  document.title = `${short} - ${document.title}`;
  find(element, "h1").replaceChildren(html`<span>${name.slice(0, -short.length)}</span><b>${short}</b>`);
  const form = tree.versions.length > 1 && rangeForm(tree.versions, { name }, range);
  if (hasRange) {
    output.replaceChildren(
      html`<p class=wl-about><a href=${symbolUrl(site, name)}>Its whole history</a></p>${form}`,
    );
    return showBeneath(page, output, chosen, range);
  }
  const [home] = paths.filter(({ id }) => id === best[0].home);

  /** @type {(import("../diff/copy.js").Source & {redraw: () => void})[]} */
  const diffs = [];
  const sections = events.map((event) => {
    const [at] = [event.new, event.old].flatMap((side) => side ?? []);
    const previous = tree.previous(event.version) ?? "";
    const [file] = paths.filter(({ id }) => id === at.id);
    const line = at.spans[0][0];
    const diff = lazyDiff(index.lineLimit, () => definitionRows(site, event, previous));
    diffs.push(diff);
    const anchor = previous && `f-${at.id}-${event.new ? "R" : "L"}${line}`;
    const view = site.viewUrl(file, event.new ? event.version : previous, line);
    return html`<section class=wl-event id=${`v-${event.version}`} data-label=${event.label}>
      <header>
        <a class=wl-version href=${site.releaseUrl(event.version, anchor)}>${event.version}</a>
        <time>${releases[event.version].date}</time>${label(event.label)}${diff.counts}
        <a class=wl-path href=${view}>${file.path}</a>
      </header>
      ${event.notes.map(([category, ...phrase]) => html`<p>${category && label(category)}${spelled(phrase)}</p>`)}
      ${diff.element}</section>`;
  });
  const cosmetic = events.filter((event) => event.label === "cosmetic").length;
  const hideCosmetic = button(`Hide ${count(cosmetic, "cosmetic change")}`, (toggle) => {
    toggle.ariaPressed = String(output.classList.toggle("wl-no-cosmetic"));
  });
  Object.assign(hideCosmetic, { ariaPressed: "false", title: "Only docstrings, comments or formatting" });
  /** @param {string} text */
  const linked = (text) => (related.includes(text) ? el("a", { href: symbolUrl(site, text) }, text) : text);
  output.replaceChildren(html`
    <p class=wl-about>A ${kind} in <a class=wl-path href=${site.historyUrl(home)}>${home.path}</a>
      : ${count(events.length, "change")}, the last in ${best[0].last}.</p>
    ${phrases.map((phrase) => html`<p class=wl-about>${spelled(phrase, linked)}</p>`)}
    ${others.length > 0 && html`<details class=wl-more><summary>Others with this name</summary>${listed(others.flat())}</details>`}
    ${form}<div class=wl-bar>${preferenceButtons(page, diffs)}${cosmetic > 0 && hideCosmetic}</div>
    ${sections.reverse()}`);
  for (const diff of diffs) diff.redraw();
  startCopying(page, diffs);
  const wanted = [...output.children].find(({ id }) => `#${encodeURIComponent(id)}` === location.hash);
  if (wanted) keepAiming(element, () => wanted.scrollIntoView());
}

/** @param {string[]} phrase @param {(text: string) => string | HTMLElement} drawCode */
const spelled = (phrase, drawCode = (text) => text) =>
  phrase.map((text, at) => (at % 2 ? el("code", {}, drawCode(text)) : text));

/** @param {Site} site @param {string} typed @param {number} fitting */
function noAnswer(site, typed, fitting) {
  if (!typed) return "Search for a function, a method or a class, or paste a traceback.";
  if (fitting) return html`<code>${typed}</code> fits ${count(fitting, "definition")}. Choose one:`;
  const search = html`<a href=${site.searchUrl(typed)}>Search all changes for it</a>`;
  return html`No function, method or class <code>${typed}</code> was found in these releases. ${search}.`;
}
