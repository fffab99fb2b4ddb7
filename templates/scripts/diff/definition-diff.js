/** The diff of one definition alone, wherever its two versions stand. */

import { button, churn, el, showFailure, whenVisible } from "../lib/dom.js";
import { count } from "../lib/text.js";
import { bodyHtml, hunksOf } from "./hunks.js";
import { preferences } from "./preferences.js";
import { countRows, diffRows, ignoringWhitespace } from "./rows.js";
import { loadFile } from "./weave.js";

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {import("./rows.js").Row} Row */

// An addition or a removal of more lines than this starts with only these shown.
const OPENING_LINES = 25;
const NO_LINE_FEED = "<b class=e></b>";

/**
 * Loads a row for every line of the definition's two versions.
 * @param {Site} site @param {Pick<import("../lib/symbols.js").Event, "old" | "new" | "version">} event @param {string} previous
 */
export async function definitionRows(site, event, previous) {
  const [old, now] = await Promise.all([
    linesOf(site, event.old, previous),
    linesOf(site, event.new, event.version),
  ]);
  const rows = diffRows({ lines: old }, { lines: now });
  return rows.map((row) => ({ ...row, old: old[row.old - 1]?.number, new: now[row.new - 1]?.number }));
}

/** @param {Site} site @param {import("../lib/symbols.js").Location | null} location @param {string} version */
async function linesOf(site, location, version) {
  const lines = (await loadFile(site, location?.id, version))?.lines ?? [];
  return (location?.spans ?? []).flatMap(([first, last]) =>
    // Whether the file ends in a line feed is no change to the definition that ends it.
    lines
      .slice(first - 1, last)
      .map(({ html }, at) => ({ html: html.replace(NO_LINE_FEED, ""), number: first + at })),
  );
}

/**
 * Returns the elements of a diff and of its counts. After `redraw`, they are filled once they come into view.
 * @param {number} lineLimit @param {() => Promise<Row[]>} loadRows
 */
export function lazyDiff(lineLimit, loadRows) {
  const [code, counts] = [el("div", { class: "wl-code" }), el("span", { class: "wl-churn" })];
  const draw = async () => {
    try {
      const rows = await loadRows();
      const { added, removed } = countRows(rows);
      counts.replaceChildren(...churn(added, removed));
      drawRows(code, rows, lineLimit);
    } catch (error) {
      showFailure(code, error, draw);
    }
  };
  return { element: code, counts, loadRows, redraw: () => whenVisible(code, draw) };
}

/** @param {HTMLElement} code @param {Row[]} all @param {number} lineLimit */
function drawRows(code, all, lineLimit) {
  const rows = preferences.hideWhitespace ? ignoringWhitespace(all) : all;
  const isOneSided = rows.every(({ sign }) => sign === rows[0].sign && sign !== " ");
  const style = { split: preferences.split && !isOneSided, lineLimit };
  // By position, so that what lies between a definition's parts does not count as a gap.
  const positioned = rows.map((row, at) => ({ ...row, old: at, new: at }));
  const near = new Set(hunksOf(positioned, () => false).flatMap((hunk) => hunk.map((row) => row.new)));
  const isLong = isOneSided && rows.length > 2 * OPENING_LINES;
  const isShown = (/** @type {number} */ at) =>
    "whole" in code.dataset || (isLong ? at < OPENING_LINES : near.has(at));
  const showWhole = () => {
    code.dataset.whole = "";
    drawRows(code, all, lineLimit);
  };
  code.replaceChildren();
  for (let start = 0, end = 0; start < rows.length; start = end) {
    while (end < rows.length && isShown(end) === isShown(start)) end++;
    if (isShown(start)) code.insertAdjacentHTML("beforeend", bodyHtml(rows.slice(start, end), style));
    else code.append(el("div", { class: "h" }, button(`↕ ${count(end - start, "line")}`, showWhole)));
  }
}
