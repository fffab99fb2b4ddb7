/**
 * A range's summary. Python has judged and worded every pair of states (`site/data/ranges/`), so this
 * looks up the two ends, and arranges the rows by their keys as `wording/rows.py` does.
 */

import { el, label } from "../lib/dom.js";
import { byText, thousands, visible } from "../lib/text.js";
import { rangeNotes } from "./notes.js";

/** @typedef {string[]} Phrase prose, code, prose and so on */
/**
 * @typedef {{heading: number, order: string, parts: Phrase, tag?: string, subject?: Phrase, unlinked?: true,
 *   fold?: [title: string, least: number], group?: Phrase, member?: string, aside?: string, before?: string, after?: string,
 *   quoted?: string[], terms?: string[], unnamed?: string, symbol?: string, href?: string}} Row
 */
/** @typedef {{rows?: Row[], ignored?: true, same?: string, rank?: string, more?: string}} Verdict */
/** @typedef {[release: number, state: number, earliestStart: number, url: string | null, value?: string, shown?: string]} Step */
/** @typedef {[name: string, Step[], Record<string, Verdict>]} Track */
/** @typedef {{group: number, shown: number}} Limits */
/** @typedef {{versions: string[], bumpOnly: number[], headings: string[], limits: Limits, ignored: Row, unjudged: Row, tracks: Track[],
 *   symbols: Track[], notes: import("./notes.js").Wording}} Data */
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

/**
 * Returns a verdict's whole rows. As stored, each holds only what differs from the one before.
 * @param {Verdict | undefined} verdict @returns {Row[]}
 */
function rowsOf(verdict) {
  const last = {};
  return (verdict?.rows ?? []).map((row) => Object.assign({}, Object.assign(last, row)));
}

/**
 * @param {Site} site @param {Data} data @param {Track} track @param {number[]} ends
 * @param {boolean[]} isBetween for each release, whether it led to just one of the ends @returns {Verdict[]}
 */
function lookUp(site, data, [name, steps, verdicts], ends, isBetween) {
  const judge = (/** @type {Step} */ old, /** @type {Step} */ now) =>
    verdicts[`${old[1]} ${now[1]}${old[4] === now[4] ? "" : "!"}`];
  const [first, last] = ends.map((end) => steps.findLastIndex(([release]) => release <= end));
  const [old, now] = [steps[first], steps[last]];
  const verdict = judge(old, now);
  const isJudged = ends[0] >= now[2] || (old[1] === now[1] && old[4] === now[4]);
  if (!verdict) return isJudged ? [] : [{ rows: [filled(data.unjudged, "", name)] }];
  const passed = steps
    .map((step, at) => ({ step, before: steps[at - 1] }))
    .filter(({ step, before }) => before && isBetween[step[0]])
    .map(({ step, before }) => ({
      url: step[3],
      made: rowsOf(judge(before, step)).map(({ parts }) => `${parts}`),
    }));
  const rows = rowsOf(verdict).map((row) => {
    // The link goes to the last release that made this very change, else to the last that made any.
    // Where a backport made the same change, it has the only step.
    const maker = passed.findLast(({ made }) => made.includes(`${row.parts}`));
    const url = !row.unlinked && (maker?.url ?? passed.findLast((one) => one.url)?.url ?? now[3]);
    return {
      ...filled(row, old[5] ?? old[4] ?? "", now[5] ?? now[4] ?? ""),
      href: url ? site.url(url) : undefined,
    };
  });
  return [{ ...verdict, rows }];
}

/**
 * Loads the summary's data, and the runs of earlier releases that its symbols' tracks continue.
 * @param {Site} site @returns {Promise<[Data, ...Track[][]]>}
 */
export async function summaryData(site) {
  const runs = Object.keys((await site.manifest()).documents).filter((name) => name.startsWith("summary-"));
  return Promise.all([site.data("summary"), ...runs.map((_, number) => site.data(`summary-${number}`))]);
}

/** @param {Site} site @param {string} older @param {string} newer */
export async function rangeSummary(site, older, newer) {
  const [data, ...runs] = await summaryData(site);
  const [from, to] = [older, newer].map((version) => data.versions.indexOf(version));
  const tree = await site.tree();
  const isBetween = data.versions.map((one) => tree.leadsTo(one, older) !== tree.leadsTo(one, newer));
  const passed = data.versions.filter((one, at) => isBetween[at] && tree.leadsTo(one, newer));
  const notes = await rangeNotes(site, passed.reverse(), data.notes);
  /** @type {Track[]} */
  const symbols = grouped([...runs, data.symbols].flat(), ([name]) => name).map((parts) => [
    parts[0][0],
    parts.flatMap(([, steps]) => steps),
    Object.assign({}, ...parts.map(([, , verdicts]) => verdicts)),
  ]);
  const found = [...symbols, ...data.tracks].flatMap((track) =>
    lookUp(site, data, track, [from, to], isBetween),
  );
  const verdicts = grouped(found, (verdict) => verdict.same ?? verdict).map((alike) => {
    const [verdict] = alike.sort((one, other) => byText(one.rank ?? "", other.rank ?? ""));
    if (alike.length > 1 && verdict.more && verdict.rows?.length) verdict.rows[0].parts[0] += verdict.more;
    return verdict;
  });
  const rows = verdicts.flatMap((verdict) => verdict.rows ?? []);
  for (const row of rows) if (notes.leaveOut(row.terms)) row.unnamed = data.notes.unnamed;
  const [unnamed, expected] = /** @type {const} */ (["unnamed", "terms"]).map(
    (key) => verdicts.filter((verdict) => verdict.rows?.some((row) => row[key])).length,
  );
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
    data.bumpOnly.every((isBump, release) => isBump || !isBetween[release]) &&
      el("p", {}, label("version bump only")),
    unnamed > 0 &&
      el(
        "p",
        { class: "wl-unnamed" },
        data.notes.count.replace("{}", thousands(unnamed)).replace("{}", thousands(expected)),
      ),
    rows.length + notes.nodes.length > 0 &&
      el("div", { class: "wl-summary", id: "summary" }, ...notes.nodes, ...sections),
  );
}

/**
 * Draws a section's open list, then its folds.
 * @param {Site} site @param {Row[]} rows @param {Limits} limits
 */
function lists(site, rows, limits) {
  const list = (/** @type {Row[][]} */ items) => el("ul", {}, ...items.map((behind) => item(site, behind)));
  /** @type {Row[][]} */
  const open = [];
  const folds = [];
  for (const listed of grouped(rows, (row) => row.fold?.[0])) {
    /** @type {Map<Row, string>} the members of each row's group, which make one item */
    const sharing = new Map();
    for (const alike of grouped(listed, (row) => `${row.unnamed} ${row.group}`)) {
      const orders = members(alike).map((row) => row.order);
      const key = orders.join("\0");
      if (alike[0].group && orders.length >= limits.group) for (const row of alike) sharing.set(row, key);
    }
    const items = grouped(listed, (row) => `${row.unnamed} ${sharing.get(row) ?? row.order}`);
    const [title, least = 0] = listed[0].fold ?? [];
    if (title && items.length >= least)
      folds.push(fold(`${title} (${thousands(items.length)})`, list(items)));
    else open.push(...items);
  }
  if (open.length > limits.shown + 2) {
    const more = open.splice(limits.shown);
    folds.unshift(fold(foldTitle(more), list(more)));
  }
  return [...(open.length ? [list(open)] : []), ...folds];
}

const NAMED_IN_FOLD = 4;

/** Counts what the items are about, and names the first few. @param {Row[][]} items */
function foldTitle(items) {
  const subjects = items
    .map(members)
    .flatMap((rows) => rows.map((row) => (rows.length > 1 && row.member) || row.subject?.join("")));
  const names = subjects.filter(Boolean);
  if (names.length > NAMED_IN_FOLD) names.splice(NAMED_IN_FOLD, names.length, "…");
  return `${thousands(subjects.length)} more${names.length ? ": " : ""}${names.join(", ")}`;
}

/** @param {Row[]} rows */
const members = (rows) => grouped(rows, (row) => row.order).map(([row]) => row);

/** @param {string} title @param {import("../lib/dom.js").Child[]} content */
const fold = (title, ...content) => el("details", { class: "wl-more" }, el("summary", {}, title), ...content);

/** @param {Phrase} texts */
const phrase = (texts = []) => texts.map((text, at) => (at % 2 && text ? el("code", {}, text) : text));

/**
 * Joins phrases with commas. Each drops the opening words that it shares with the one before.
 * @param {Row[][]} lists @param {"parts" | "group"} key
 */
const inOneBreath = (lists, key) =>
  lists.flatMap((rows, at) => {
    const [texts, last] = [rows, lists[at - 1]].map((some) => some?.[0][key] ?? []);
    const own = texts.findIndex((text, place) => text && (place % 2 || text !== last[place]));
    if (at && own < 0) return [];
    const asides = grouped(
      rows.flatMap((row) => row.aside ?? []),
      String,
    ).map(({ 0: aside, length }) => (length === rows.length ? aside : `${thousands(length)} ${aside}`));
    return [
      at > 0 && ", ",
      ...phrase(texts.map((text, place) => (place < own ? "" : text))),
      asides.length > 0 && ` (${asides.join(", ")})`,
    ];
  });

/** @param {Row} row */
const subject = ({ subject, href }) =>
  href && subject ? [el("a", { href }, ...phrase(subject))] : phrase(subject);

/** @param {Site} site @param {Row[]} rows */
function item(site, rows) {
  const [{ tag, symbol, before, after, unnamed }] = rows;
  const mark = unnamed ? [" ", el("em", {}, `(${unnamed})`)] : [];
  // Advice that several rows share is quoted once.
  const quoted = grouped(rows, (row) => `${row.quoted}`).flatMap(([row]) => row.quoted ?? []);
  const quote = quoted.length > 0 && el("pre", { class: "wl-quote", tabindex: 0 });
  if (quote) quote.append(quoted.map((text) => text.split("\t").map(visible).join("\t")).join("\n"));
  const line = (/** @type {import("../lib/dom.js").Child[]} */ ...parts) =>
    el("li", {}, tag && label(tag), " ", ...parts);
  const all = members(rows);
  if (all.length > 1) {
    const names = all.flatMap((row, at) => [
      at ? ", " : " ",
      ...subject(row.member ? { ...row, subject: ["", row.member] } : row),
    ]);
    const shown = all.length > 12 ? [" ", fold(`all ${all.length}`, ...names)] : names;
    return line(
      `${thousands(all.length)} `,
      ...inOneBreath(
        grouped(rows, (row) => `${row.group}`),
        "group",
      ),
      ...mark,
      ":",
      ...shown,
      " ",
      quote,
    );
  }
  const sides = [before && el("del", {}, before), after && el("ins", {}, after)];
  return line(
    ...subject(rows[0]),
    " ",
    ...inOneBreath(
      rows.map((row) => [row]),
      "parts",
    ),
    ...mark,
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
