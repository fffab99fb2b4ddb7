/** A diff as rows: computed from two versions of a file, or read from a static page. */

import { textOf } from "./line-html.js";
import { matchEqual } from "./myers.js";

/** @typedef {{lines: {html: string}[]} | null} Version */
/**
 * On a side that lacks the line, its number is that of the next line. `oldHtml` is the old text of a line
 * that counts as unchanged although its white space differs.
 * @typedef {{sign: " " | "+" | "-", old: number, new: number, html: string, oldHtml?: string,
 *   credit?: import("./credits.js").Credit, sameCredit?: boolean, header?: string}} Row
 */

/**
 * Compares two versions, and returns a row for every line of both.
 * @param {Version} before @param {Version} after
 */
export function diffRows(before, after) {
  const [old, now] = [before, after].map((version) => version?.lines.map((line) => line.html) ?? []);
  /** @type {Row[]} */
  const rows = [];
  let [i, j] = [0, 0];
  for (const [oldAt, newAt] of [...matchEqual(old.map(textOf), now.map(textOf)), [old.length, now.length]]) {
    for (; i < oldAt; i++) rows.push({ sign: "-", old: i + 1, new: j + 1, html: old[i] });
    for (; j < newAt; j++) rows.push({ sign: "+", old: i + 1, new: j + 1, html: now[j] });
    if (j < now.length) rows.push({ sign: " ", old: ++i, new: ++j, html: now[newAt] });
  }
  return rows;
}

/** Reads the rows that `formats/markdown/diff_html.py` wrote. @param {Element} code */
export function readRows(code) {
  /** @type {Row[]} */
  const rows = [];
  let [old, now] = [0, 0];
  /** @type {string | undefined} */
  let header;
  for (const line of code.querySelectorAll(".h, p:not([class])")) {
    if (line.className === "h") {
      header = line.textContent ?? "";
      [old, now] = (header.match(/-(\d+)\S* \+(\d+)/) ?? [])
        .slice(1)
        .map((start) => Math.max(Number(start), 1));
      continue;
    }
    const sign = line.closest("ins") ? "+" : line.closest("del") ? "-" : " ";
    rows.push({ sign, old, new: now, html: line.innerHTML, header });
    header = undefined;
    if (sign !== "+") old++;
    if (sign !== "-") now++;
  }
  return rows;
}

/**
 * Yields each run of changed rows as its removed and its added ones, and each unchanged row by itself.
 * @param {Row[]} rows
 */
export function* blocksOf(rows) {
  for (let at = 0; at < rows.length; ) {
    const start = at;
    while (at < rows.length && rows[at].sign !== " ") at++;
    const run = rows.slice(start, at);
    const [removed, added] = ["-", "+"].map((sign) => run.filter((row) => row.sign === sign));
    yield { removed, added, unchanged: rows[at++] };
  }
}

/** Turns lines that differ only in white space into unchanged rows. @param {Row[]} rows */
export function ignoringWhitespace(rows) {
  const squeezed = (/** @type {Row[]} */ side) =>
    side.map((row) => textOf(row.html).replace(/[ \t\r\n\f\v]/g, ""));
  /** @type {Row[][]} */
  const parts = [];
  for (const { removed, added, unchanged } of blocksOf(rows)) {
    let [i, j] = [0, 0];
    for (const [x, y] of matchEqual(squeezed(removed), squeezed(added))) {
      parts.push(removed.slice(i, x), added.slice(j, y));
      parts.push([
        { sign: " ", old: removed[x].old, new: added[y].new, html: added[y].html, oldHtml: removed[x].html },
      ]);
      [i, j] = [x + 1, y + 1];
    }
    parts.push(removed.slice(i), added.slice(j), unchanged ? [unchanged] : []);
  }
  return parts.flat();
}

/** @param {Row[]} rows */
export const countRows = (rows) => ({
  added: rows.filter((row) => row.sign === "+").length,
  removed: rows.filter((row) => row.sign === "-").length,
});
