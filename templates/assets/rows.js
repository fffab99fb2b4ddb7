/** A diff as rows: computed from two versions of a file, or read from a static page. */

import { textOf } from "./line-html.js";
import { matchEqual } from "./myers.js";

/** @typedef {import("./weave.js").FileVersion} FileVersion */
/** @typedef {import("./weave.js").Line} Line */
/**
 * On a side that lacks the line, its number is that of the next line. `credit` is the release that made the change.
 * @typedef {{sign: " " | "+" | "-", old: number, new: number, html: string, credit?: string,
 *   sameCredit?: boolean, header?: string}} Row
 */

/** Every line of both versions. @param {FileVersion | null} before @param {FileVersion | null} after */
export function diffRows(before, after) {
  const [old, now] = [before?.lines ?? [], after?.lines ?? []];
  const related = before && after && before.track === after.track;
  const position = new Map(related ? now.map((line, index) => [line.at, index]) : []);
  // One step is git's own diff. Over more, a line may have been removed and restored.
  const refine = !related || Math.abs(after.step - before.step) > 1;
  const [creditOld, creditNew] = [creditor(before, after, "-"), creditor(after, before, "+")];
  /** @type {Row[]} */
  const rows = [];
  let [i, j] = [0, 0];

  /** Take the changed lines up to two equal ones, and those. @param {number} oldAt @param {number} newAt */
  const advance = (oldAt, newAt) => {
    for (; i < oldAt; i++)
      rows.push({ sign: "-", old: i + 1, new: j + 1, html: old[i].html, credit: creditOld(old[i]) });
    for (; j < newAt; j++)
      rows.push({ sign: "+", old: i + 1, new: j + 1, html: now[j].html, credit: creditNew(now[j]) });
    if (j < now.length) rows.push({ sign: " ", old: ++i, new: ++j, html: now[newAt].html });
  };
  /** @param {number} oldAt @param {number} newAt */
  const advanceMatching = (oldAt, newAt) => {
    const [oldStart, newStart] = [i, j];
    if (refine && i < oldAt && j < newAt) {
      const texts = (/** @type {Line[]} */ lines) => lines.map((line) => textOf(line.html));
      for (const [x, y] of matchEqual(texts(old.slice(i, oldAt)), texts(now.slice(j, newAt)))) {
        advance(oldStart + x, newStart + y);
      }
    }
    advance(oldAt, newAt);
  };

  for (const [index, line] of old.entries()) {
    const survivor = position.get(line.at);
    if (survivor !== undefined) advanceMatching(index, survivor);
  }
  advanceMatching(old.length, now.length);
  return rows;
}

/**
 * Names the release that added or removed a line. Where another file took over the path, the lines
 * came or went with that rename.
 * @param {FileVersion | null} file @param {FileVersion | null} other @param {"+" | "-"} sign
 * @returns {(line: Line) => string | undefined}
 */
function creditor(file, other, sign) {
  if (!file) return () => undefined;
  const { steps } = file.track;
  const replaced = other?.track !== file.track;
  const moves = steps.flatMap((step, at) => (replaced && step.id !== steps[file.step].id ? [at] : []));
  const arrival = (moves.findLast((at) => at < file.step) ?? -1) + 1;
  const departure = moves.find((at) => at > file.step) ?? steps.length;
  if (sign === "+") return (line) => steps[Math.max(line.added, arrival)].version;
  return (line) => steps[Math.min(line.removed < 0 ? departure : line.removed, departure)]?.version;
}

/** The rows that `render/diff_html.py` wrote. @param {Element} code */
export function readRows(code) {
  /** @type {Row[]} */
  const rows = [];
  let [old, now] = [0, 0];
  /** @type {string | undefined} */
  let header;
  for (const line of code.querySelectorAll(":scope > div")) {
    if (line.className === "h") {
      header = line.textContent ?? "";
      [old, now] = (header.match(/-(\d+)\S* \+(\d+)/) ?? [])
        .slice(1)
        .map((start) => Math.max(Number(start), 1));
      continue;
    }
    const sign = line.classList.contains("a") ? "+" : line.classList.contains("d") ? "-" : " ";
    rows.push({ sign, old, new: now, html: line.children[0].innerHTML.replace(/^\n$/, ""), header });
    header = undefined;
    if (sign !== "+") old++;
    if (sign !== "-") now++;
  }
  return rows;
}

/** Each run of changed rows as its removed and its added ones; an unchanged row by itself. @param {Row[]} rows */
export function* blocksOf(rows) {
  for (let at = 0; at < rows.length; ) {
    const start = at;
    while (at < rows.length && rows[at].sign !== " ") at++;
    const run = rows.slice(start, at);
    const [removed, added] = ["-", "+"].map((sign) => run.filter((row) => row.sign === sign));
    yield { removed, added, unchanged: rows[at++] };
  }
}

/** Lines that differ only in white space become unchanged rows. @param {Row[]} rows */
export function ignoringWhitespace(rows) {
  const squeezed = (/** @type {Row[]} */ side) =>
    side.map((row) => textOf(row.html).replace(/[ \t\r\n\f\v]/g, ""));
  /** @type {Row[][]} */
  const parts = [];
  for (const { removed, added, unchanged } of blocksOf(rows)) {
    let [i, j] = [0, 0];
    for (const [x, y] of matchEqual(squeezed(removed), squeezed(added))) {
      parts.push(removed.slice(i, x), added.slice(j, y));
      parts.push([{ sign: " ", old: removed[x].old, new: added[y].new, html: added[y].html }]);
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
