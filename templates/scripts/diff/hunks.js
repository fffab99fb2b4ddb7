/** Rows as hunks of HTML: unified or side by side, with gaps that can be expanded. */

import { count, escapeHtml, visible } from "../lib/text.js";
import { creditText } from "./credits.js";
import { shortened, textOf } from "./line-html.js";
import { blocksOf } from "./rows.js";
import { alignLines } from "./word-marks.js";

/** @typedef {import("./rows.js").Row} Row */
/** @typedef {{split: boolean, lineLimit: number, site?: import("../lib/site.js").Site}} Style */

export const CONTEXT = 3;
const EXPAND_BY = 20;

/**
 * Groups the changed rows, their context and the rows that the reader asked for into runs without a gap.
 * @param {Row[]} rows @param {(line: number) => boolean} isExpanded takes a line number of the new file
 */
export function hunksOf(rows, isExpanded) {
  /** @type {Row[][]} */
  const hunks = [];
  let [oldEnd, newEnd] = [-1, -1];
  for (const [at, row] of rows.entries()) {
    const near = rows.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).some((other) => other.sign !== " ");
    if (!near && !isExpanded(row.new)) continue;
    if (row.sign === " " && (row.old !== oldEnd || row.new !== newEnd)) hunks.push([]);
    if (!hunks.length) hunks.push([]);
    hunks[hunks.length - 1].push(row);
    if (row.sign !== "+") oldEnd = row.old + 1;
    if (row.sign !== "-") newEnd = row.new + 1;
    if (oldEnd < 0) oldEnd = row.old;
    if (newEnd < 0) newEnd = row.new;
  }
  return hunks;
}

/**
 * Returns a hunk's header as git writes it, with the nearest line above that starts with a letter.
 * @param {Row[]} hunk @param {Row[]} rows
 */
export function headerOf(hunk, rows) {
  /** @param {"old" | "new"} side @param {string} absent */
  const range = (side, absent) => {
    const length = hunk.filter((row) => row.sign !== absent).length;
    return length === 1 ? hunk[0][side] : `${length ? hunk[0][side] : hunk[0][side] - 1},${length}`;
  };
  let heading = "";
  for (let at = rows.indexOf(hunk[0]); at >= 0 && !heading; at--) {
    const { header, sign, html } = rows[at];
    if (rows[at] !== hunk[0] && sign !== "+" && /^(<[ibq][^>]*>)?[A-Za-z_$]/.test(html)) {
      heading = ` ${visible(textOf(html).slice(0, 80).trimEnd())}`;
    } else if (header) heading = header.replace(/^@@.*?@@/, "");
  }
  return `@@ -${range("old", "+")} +${range("new", "-")} @@${heading}`;
}

/** @param {Row[]} rows @param {Row[][]} hunks @param {number} total lines of the new file @param {Style} style */
export function hunksHtml(rows, hunks, total, style) {
  let next = 1;
  const parts = hunks.map((hunk) => {
    const head = gapHtml(next, hunk[0].new - 1, total, headerOf(hunk, rows));
    next = hunk[0].new + hunk.filter((row) => row.sign !== "-").length;
    return head + bodyHtml(hunk, style);
  });
  return parts.join("") + (next <= total ? gapHtml(next, total, total, "") : "");
}

/** @param {number} first @param {number} last @param {number} total @param {string} header */
function gapHtml(first, last, total, header) {
  /** @param {string} text @param {number} from @param {number} to */
  const expander = (text, from, to) => `<button type=button data-expand="${from} ${to}">${text}</button>`;
  const hidden = last - first + 1;
  const large = hidden > EXPAND_BY;
  const buttons = [
    large && first > 1 ? expander(`↓ ${EXPAND_BY}`, first, first + EXPAND_BY - 1) : "",
    large && last < total ? expander(`↑ ${EXPAND_BY}`, last - EXPAND_BY + 1, last) : "",
    hidden > 0 ? expander(`↕ ${count(hidden, "line")}`, first, last) : "",
  ];
  return `<div class=h>${buttons.join("")}<span>${escapeHtml(header)}</span></div>`;
}

/** @param {Row[]} hunk @param {Style} style */
export function bodyHtml(hunk, style) {
  /** @type {[Row | undefined, Row | undefined][]} */
  const pairs = [];
  /** @type {(Row | undefined)[][]} */
  const unified = [];
  const cut = hunk.map((row, at) => ({
    ...row,
    html: shortened(row.html, style.lineLimit),
    sameCredit: row.credit?.version === hunk[at - 1]?.credit?.version,
  }));
  for (const { removed, added, unchanged } of blocksOf(cut)) {
    const aligned = alignLines(removed, added);
    for (const pair of aligned) pairs.push(pair);
    if (unchanged)
      pairs.push([
        { ...unchanged, html: shortened(unchanged.oldHtml ?? unchanged.html, style.lineLimit) },
        unchanged,
      ]);
    unified.push(
      aligned.map(([left]) => left),
      aligned.map(([, right]) => right),
      [unchanged],
    );
  }
  if (!style.split)
    return unified.flatMap((rows) => rows.map((row) => (row ? lineHtml(row, style) : ""))).join("");
  const side = (/** @type {Row | undefined} */ row, /** @type {"old" | "new"} */ name) =>
    row ? lineHtml(row, style, name) : "<div></div>";
  return pairs
    .map(([left, right]) => `<div class=wl-sides>${side(left, "old")}${side(right, "new")}</div>`)
    .join("");
}

/**
 * Returns a row in the markup of `formats/markdown/diff_html.py`.
 * @param {Row} row @param {Style} style @param {"old" | "new"} [only]
 */
export function lineHtml(row, { site }, only) {
  const [tag, kind] = { "+": ["ins", " class=a"], "-": ["del", " class=d"], " ": ["span", ""] }[row.sign];
  const old = row.sign === "+" || only === "new" ? "" : ` data-o=${row.old}`;
  const now = row.sign === "-" || only === "old" ? "" : ` data-n=${row.new}`;
  const credit =
    row.credit && site
      ? `<a class=wl-credit${row.sameCredit ? " data-again tabindex=-1" : ""} href="${row.credit.href ?? site.releaseUrl(row.credit.version, row.credit.anchor)}">${escapeHtml(creditText(row.credit))}</a>`
      : "";
  return `<div${kind}${old}${now}><${tag}>${row.html || "\n"}</${tag}>${credit}</div>`;
}
