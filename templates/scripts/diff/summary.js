/**
 * A range's summary. Python has judged and worded every pair of states (`render/verdicts/`), so this
 * looks up the two ends, and arranges the rows by their keys as `wording/rows.py` does.
 */

import { el, label } from "../lib/dom.js";
import { byText, thousands, visible } from "../lib/text.js";

/** @typedef {string[]} Phrase prose, code, prose and so on */
/**
 * @typedef {{heading: number, order: string, parts: Phrase, tag?: string, subject?: Phrase, unlinked?: true,
 *   fold?: [title: string, least: number], group?: Phrase, member?: string, aside?: string, before?: string, after?: string,
 *   quoted?: string[], symbol?: string, href?: string}} Row
 */
/** @typedef {{rows?: Row[], ignored?: 1, same?: number, rank?: number, more?: string}} Verdict */
/** @typedef {[release: number, state: number, url: string | null, value?: string, shown?: string]} Step */
/** @typedef {[Step[], Record<string, Verdict>]} Track */
/** @typedef {{group: number, shown: number}} Limits */
/** @typedef {import("../lib/site.js").Site} Site */

/** @template T, K @param {T[]} items @param {(item: T) => K} key @returns {T[][]} */
function grouped(items, key) {
  const groups = new Map();
  for (const item of items) groups.get(key(item))?.push(item) ?? groups.set(key(item), [item]);
  return [...groups.values()];
}

/** @param {Row} row @param {string} old @param {string} now @returns {Row} */
const filled = (row, old, now) =>
  JSON.parse(JSON.stringify(row), (_, text) =>
    typeof text === "string" ? text.replace(/\0(old|new)\0/g, (_, end) => (end === "old" ? old : now)) : text,
  );

/** @param {Site} site @param {Track} track @param {number} from @param {number} to @returns {Verdict[]} */
function lookUp(site, [steps, verdicts], from, to) {
  const judge = (/** @type {Step} */ old, /** @type {Step} */ now) =>
    old[1] === now[1] && old[3] === now[3]
      ? undefined
      : (verdicts[`${old[1]} ${now[1]}${old[3] === now[3] ? "" : "!"}`] ?? verdicts.other);
  const [first, last] = [from, to].map((end) => steps.findLastIndex(([release]) => release <= end));
  const verdict = judge(steps[first], steps[last]);
  const rows = verdict?.rows?.map((row) => {
    // The link goes to the last release that made this very change, else to the last that made any.
    const passed = steps.slice(first + 1, last + 1);
    const madeIt = (/** @type {Step} */ step, /** @type {number} */ at) =>
      judge(steps[first + at], step)?.rows?.some(({ parts }) => `${parts}` === `${row.parts}`);
    const url = !row.unlinked && (passed.findLast(madeIt)?.[2] ?? passed.findLast((step) => step[2])?.[2]);
    const [old, now] = [steps[first], steps[last]].map((step) => step[4] ?? step[3] ?? "");
    return { ...filled(row, old, now), href: url ? site.url(url) : undefined };
  });
  return verdict ? [{ ...verdict, rows }] : [];
}

/** @param {Site} site @param {string} older @param {string} newer */
export async function rangeSummary(site, older, newer) {
  /** @type {{versions: string[], bumpOnly: number[], headings: string[], limits: Limits, ignored: Row, tracks: Track[]}} */
  const data = await site.data("summary");
  const [from, to] = [older, newer].map((version) => data.versions.indexOf(version));
  const found = data.tracks.flatMap((track) => lookUp(site, track, from, to));
  const verdicts = grouped(found, (verdict) => verdict.same ?? verdict).map((alike) => {
    const [verdict] = alike.sort((one, other) => (one.rank ?? 0) - (other.rank ?? 0));
    if (alike.length > 1 && verdict.more && verdict.rows) verdict.rows[0].parts[0] += verdict.more;
    return verdict;
  });
  const rows = verdicts.flatMap((verdict) => verdict.rows ?? []);
  const ignored = verdicts.filter((verdict) => verdict.ignored).length;
  if (ignored) rows.push(filled(data.ignored, "", thousands(ignored)));
  rows.sort(
    (a, b) =>
      a.heading - b.heading || byText(a.fold?.[0] ?? "", b.fold?.[0] ?? "") || byText(a.order, b.order),
  );
  const sections = grouped(rows, (row) => row.heading).flatMap((listed) => [
    el("h2", {}, data.headings[listed[0].heading]),
    ...lists(site, listed, data.limits),
  ]);
  return el(
    "div",
    {},
    data.bumpOnly.slice(from + 1, to + 1).every(Boolean) && el("p", {}, label("version bump only")),
    rows.length > 0 && el("div", { class: "wl-summary", id: "summary" }, ...sections),
  );
}

/** A section's open list, then its folds. @param {Site} site @param {Row[]} rows @param {Limits} limits */
function lists(site, rows, limits) {
  const list = (/** @type {Row[][]} */ items) => el("ul", {}, ...items.map((behind) => item(site, behind)));
  /** @type {Row[][]} */
  const open = [];
  const folds = [];
  for (const listed of grouped(rows, (row) => row.fold?.[0])) {
    const large = grouped(listed, (row) => `${row.group}`).filter(
      (alike) => members(alike).length >= limits.group,
    );
    const groups = new Set(large.map(([row]) => `${row.group}`));
    const items = grouped(listed, (row) =>
      row.group && groups.has(`${row.group}`) ? `${row.group}` : row.order,
    );
    const [title, least = 0] = listed[0].fold ?? [];
    if (title && items.length >= least)
      folds.push(fold(`${title} (${thousands(items.length)})`, list(items)));
    else open.push(...items);
  }
  if (open.length > limits.shown + 2) {
    const more = open.splice(limits.shown);
    folds.unshift(fold(`${thousands(more.flatMap(members).length)} more`, list(more)));
  }
  return [...(open.length ? [list(open)] : []), ...folds];
}

/** @param {Row[]} rows */
const members = (rows) => grouped(rows, (row) => row.order).map(([row]) => row);

/** @param {string} title @param {import("../lib/dom.js").Child[]} content */
const fold = (title, ...content) => el("details", { class: "wl-more" }, el("summary", {}, title), ...content);

/** @param {Phrase} texts */
const phrase = (texts = []) => texts.map((text, at) => (at % 2 ? el("code", {}, text) : text));

/** @param {Row} row */
const subject = ({ subject, href }) =>
  href && subject ? [el("a", { href }, ...phrase(subject))] : phrase(subject);

/** @param {Site} site @param {Row[]} rows */
function item(site, rows) {
  const [{ tag, group, symbol, before, after, quoted }] = rows;
  const line = (/** @type {import("../lib/dom.js").Child[]} */ ...parts) =>
    el("li", {}, tag && label(tag), " ", ...parts);
  const all = members(rows);
  if (all.length > 1) {
    const asides = grouped(
      rows.flatMap((row) => row.aside ?? []),
      String,
    ).map(({ 0: aside, length }) =>
      length === rows.length ? ` (${aside})` : ` (${thousands(length)} of them ${aside})`,
    );
    const names = all.flatMap((row, at) => [
      at ? ", " : " ",
      ...subject(row.member ? { ...row, subject: ["", row.member] } : row),
    ]);
    const shown = all.length > 12 ? [" ", fold(`all ${all.length}`, ...names)] : names;
    return line(`${thousands(all.length)} `, ...phrase(group), ...asides, ":", ...shown);
  }
  const quote = quoted && el("pre", { class: "wl-quote", tabindex: 0 });
  quote?.append((quoted ?? []).map((text) => text.split("\t").map(visible).join("\t")).join("\n"));
  const sides = [before && el("del", {}, before), after && el("ins", {}, after)];
  return line(
    ...subject(rows[0]),
    ...rows.flatMap((row, at) => [at ? ", " : " ", ...phrase(row.parts), row.aside && ` (${row.aside})`]),
    " ",
    symbol &&
      el(
        "a",
        { href: site.url(`symbols/?${new URLSearchParams({ name: symbol })}`) },
        el("em", {}, "history"),
      ),
    (before || after) && el("details", { class: "wl-signature" }, el("summary", {}, "signature"), ...sides),
    quote,
  );
}
