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

// The weave's pairing of lines is kept, for its exact credits, unless it shows this much more change.
const TOLERATED_EXCESS = 1.1;

/** Every line of both versions. @param {FileVersion | null} before @param {FileVersion | null} after */
export function diffRows(before, after) {
  const [old, now] = [before?.lines ?? [], after?.lines ?? []];
  const related = before && after && before.track === after.track;
  const survivors = related ? survivingLines(old, now) : [];
  // One step is git's own diff. Over more, a line may have been removed and restored.
  const matches =
    related && Math.abs(after.step - before.step) <= 1 ? survivors : refined(survivors, old, now);
  const [creditOld, creditNew] = [creditor(before, after, "-"), creditor(after, before, "+")];
  const survived = new Set(survivors.map(([index]) => old[index].at));
  // A line that never left shows as changed only because lines moved around it; it shares their credit.
  let credit = related ? after.track.steps[before.step + 1]?.version : undefined;
  /** @type {Row[]} */
  const rows = [];
  let [i, j] = [0, 0];
  /** @param {"+" | "-"} sign @param {Line} line */
  const change = (sign, line) => {
    if (!survived.has(line.at)) credit = (sign === "+" ? creditNew : creditOld)(line);
    rows.push({ sign, old: i + 1, new: j + 1, html: line.html, credit });
  };
  for (const [oldAt, newAt] of [...matches, [old.length, now.length]]) {
    for (; i < oldAt; i++) change("-", old[i]);
    for (; j < newAt; j++) change("+", now[j]);
    if (j < now.length) rows.push({ sign: " ", old: ++i, new: ++j, html: now[newAt].html });
  }
  return rows;
}

/** The positions, in both versions, of the lines that both have. @param {Line[]} old @param {Line[]} now */
function survivingLines(old, now) {
  const position = new Map(now.map((line, index) => [line.at, index]));
  return old.flatMap((line, index) => {
    const later = position.get(line.at);
    return later === undefined ? [] : [[index, later]];
  });
}

/** The survivors, with equal lines between them matched too. @param {number[][]} survivors @param {Line[]} old @param {Line[]} now */
function refined(survivors, old, now) {
  const [oldTexts, newTexts] = [old, now].map((lines) => lines.map((line) => textOf(line.html)));
  const matches = [];
  let [i, j] = [0, 0];
  for (const [oldAt, newAt] of [...survivors, [old.length, now.length]]) {
    const between =
      i < oldAt && j < newAt ? matchEqual(oldTexts.slice(i, oldAt), newTexts.slice(j, newAt)) : [];
    for (const [x, y] of between) matches.push([i + x, j + y]);
    if (oldAt < old.length) matches.push([oldAt, newAt]);
    [i, j] = [oldAt + 1, newAt + 1];
  }
  // Code that moved and moved back leaves survivors in the way.
  const direct = survivors.length ? matchEqual(oldTexts, newTexts) : matches;
  const changed = (/** @type {number[][]} */ some) => old.length + now.length - 2 * some.length;
  return changed(matches) > changed(direct) * TOLERATED_EXCESS ? direct : matches;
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
  for (const line of code.querySelectorAll(":scope > :is(div, ins, del, span)")) {
    if (line.className === "h") {
      header = line.textContent ?? "";
      [old, now] = (header.match(/-(\d+)\S* \+(\d+)/) ?? [])
        .slice(1)
        .map((start) => Math.max(Number(start), 1));
      continue;
    }
    const text = line.localName === "div" ? line.children[0] : line;
    const sign = text.localName === "ins" ? "+" : text.localName === "del" ? "-" : " ";
    rows.push({ sign, old, new: now, html: text.innerHTML.replace(/^\n$/, ""), header });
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
