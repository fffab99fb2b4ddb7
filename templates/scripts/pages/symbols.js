/** One definition's history: each release that changed it, the newest first, with that change alone. */

import { startCopying } from "../diff/copy.js";
import { definitionRows, drawRows } from "../diff/definition-diff.js";
import { preferenceButtons } from "../diff/preferences.js";
import { countRows } from "../diff/rows.js";
import { button, churn, el, find, label, showFailure, whenVisible } from "../lib/dom.js";
import { followQuery, keepAiming } from "../lib/place.js";
import { describeSymbol, historiesEndingIn, matchSymbols, shortName } from "../lib/symbols.js";
import { count } from "../lib/text.js";
import { definitionList } from "../search/definitions.js";

/** @typedef {import("../lib/site.js").Site} Site */

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const { element, site } = page;
  site.prefetch("tracks");
  followQuery(page);
  const output = find(element, ".wl-symbol");
  const typed = new URLSearchParams(location.search).get("name")?.trim() ?? "";
  const [[best = [], ...others], index, paths, releases] = await Promise.all([
    matchSymbols(site, typed),
    site.index(),
    site.paths(),
    site.releases(),
  ]);
  const listed = (/** @type {typeof best} */ entries) =>
    definitionList(entries.map((entry) => describeSymbol(site, entry)));
  if (best.length !== 1) {
    const all = [best, ...others].flat();
    output.replaceChildren(
      el("p", { class: "wl-answer" }, ...noAnswer(site, typed, all.length)),
      listed(all),
    );
    return;
  }

  const histories = await historiesEndingIn(site, best[0].home);
  const [{ name, kind, depth, phrases, events }] = histories.filter((one) => one.name === best[0].name);
  const short = shortName(name, depth);
  document.title = `${short} - ${document.title}`;
  find(element, "h1").replaceChildren(el("span", {}, name.slice(0, -short.length)), el("b", {}, short));
  const readable = index.versions.filter((_, release) => !index.gaps.includes(release));
  const [home] = paths.filter(({ id }) => id === best[0].home);

  /** @type {(import("../diff/copy.js").Source & {redraw: () => void})[]} */
  const diffs = [];
  const sections = events.map((event) => {
    const [at] = [event.new, event.old].flatMap((side) => side ?? []);
    const previous = readable[readable.indexOf(event.version) - 1];
    const [file] = paths.filter(({ id }) => id === at.id);
    const line = at.spans[0][0];
    const [code, counts] = [el("div", { class: "wl-code" }), el("span", { class: "wl-churn" })];
    const loadRows = () => definitionRows(site, event, previous);
    const draw = async () => {
      try {
        const rows = await loadRows();
        const { added, removed } = countRows(rows);
        counts.replaceChildren(...churn(added, removed));
        drawRows(code, rows, index.lineLimit);
      } catch (error) {
        showFailure(code, error, draw);
      }
    };
    diffs.push({ element: code, loadRows, redraw: () => whenVisible(code, draw) });
    const anchor = previous && `f-${at.id}-${event.new ? "R" : "L"}${line}`;
    return el(
      "section",
      { class: "wl-event", id: `v-${event.version}`, "data-label": event.label },
      el(
        "header",
        {},
        el("a", { class: "wl-version", href: site.releaseUrl(event.version, anchor) }, event.version),
        el("time", {}, releases[event.version].date),
        label(event.label),
        counts,
        el(
          "a",
          { class: "wl-path", href: site.viewUrl(file, event.new ? event.version : previous, line) },
          file.path,
        ),
      ),
      ...event.notes.map(([category, ...phrase]) =>
        el("p", {}, category && label(category), ...spelled(phrase)),
      ),
      code,
    );
  });
  const cosmetic = sections.filter(({ dataset }) => dataset.label === "cosmetic");
  const hideCosmetic = button(`Hide ${count(cosmetic.length, "cosmetic change")}`, (toggle) => {
    toggle.ariaPressed = String(toggle.ariaPressed !== "true");
    for (const section of cosmetic) section.hidden = toggle.ariaPressed === "true";
  });
  Object.assign(hideCosmetic, { ariaPressed: "false", title: "Only docstrings, comments or formatting" });
  output.replaceChildren(
    el(
      "p",
      { class: "wl-about" },
      `A ${kind} in `,
      el("a", { class: "wl-path", href: site.historyUrl(home) }, home.path),
      `: ${count(events.length, "change")}, the last in ${best[0].last}.`,
    ),
    ...phrases.map((phrase) => el("p", { class: "wl-about" }, ...spelled(phrase))),
    others.length
      ? el("details", { class: "wl-more" }, el("summary", {}, "Others with this name"), listed(others.flat()))
      : "",
    el("div", { class: "wl-bar" }, ...preferenceButtons(page, diffs), cosmetic.length > 0 && hideCosmetic),
    ...sections.reverse(),
  );
  for (const diff of diffs) diff.redraw();
  startCopying(page, diffs);
  const wanted = sections.find(({ id }) => `#${encodeURIComponent(id)}` === location.hash);
  if (wanted) keepAiming(element, () => wanted.scrollIntoView());
}

/** @param {string[]} phrase */
const spelled = (phrase) => phrase.map((text, at) => (at % 2 ? el("code", {}, text) : text));

/** @param {Site} site @param {string} typed @param {number} fitting */
function noAnswer(site, typed, fitting) {
  if (!typed) return ["Search for a function, a method or a class, or paste a traceback."];
  const name = el("code", {}, typed);
  if (fitting) return [name, ` fits ${count(fitting, "definition")}. Choose one:`];
  const search = el("a", { href: site.searchUrl(typed) }, "Search all changes for it");
  return ["No function, method or class ", name, " was found in these releases. ", search, "."];
}
