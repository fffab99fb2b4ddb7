/** How a public API changed, and which changes can break a caller. The twin of `compare/api/changes.py`. */

import { byText } from "../lib/text.js";

/** @typedef {{name: string, kind: string, fallback: string, annotation: string}} Parameter */
/**
 * @typedef {{what: string, signature: string, parameters: Parameter[], annotation: string, isAsync: boolean,
 *   ancestors: string[], openEnded: boolean, origin: string}} ApiSymbol
 */
/** @typedef {Map<string, ApiSymbol>} Symbols */
/** @typedef {[text: string, breaking: boolean]} Detail */

const BY_POSITION = ["positional", "either"];

/** @param {any} value a symbol as the ledger stores it @returns {ApiSymbol} */
export function readSymbol([[what, signature, rows, annotation, isAsync, ancestors, openEnded], origin]) {
  const parameters = rows.map((/** @type {string[]} */ [name, kind, fallback, annotation]) => ({
    name,
    kind,
    fallback,
    annotation,
  }));
  return { what, signature, parameters, annotation, isAsync, ancestors, openEnded, origin };
}

/** @param {string} name */
const splitName = (name) => [
  name.slice(0, Math.max(name.lastIndexOf("."), 0)),
  name.slice(name.lastIndexOf(".") + 1),
];

/** @param {Symbols} old @param {Symbols} now */
export function compareApi(old, now) {
  const depth = (/** @type {string} */ name) => name.split(".").length;
  const names = [...new Set([...old.keys(), ...now.keys()])];
  const changes = new Map();
  for (const name of names.sort((a, b) => depth(a) - depth(b) || a.length - b.length || byText(a, b))) {
    const [before, after] = [lookUp(old, name), lookUp(now, name)];
    const details = before && after ? [...detailsOf(before, after, old, now)] : [];
    if (before && after ? !details.length : !worthListing(name, after ? old : now)) continue;
    const key = JSON.stringify([before?.origin, after?.origin, splitName(name)[1], details]);
    if (changes.has(key)) {
      changes.get(key).aliases.push(name);
      continue;
    }
    changes.set(key, {
      symbol: name,
      kind: before && after ? "changed" : after ? "added" : "removed",
      what: (after ?? before)?.what,
      breaking: !after || details.some(([, breaking]) => breaking),
      old: before ? signatureOf(name, before) : null,
      new: after ? signatureOf(name, after) : null,
      details: details.sort((a, b) => Number(b[1]) - Number(a[1])).map(([text]) => text),
      aliases: [],
    });
  }
  /** @param {{breaking: boolean, kind: string, details: string[]}} change */
  const rank = ({ breaking, kind, details }) =>
    breaking
      ? 0
      : kind === "added"
        ? 2
        : details.every((text) => /^changes (the|its)( return)? annotation/.test(text))
          ? 3
          : 1;
  return [...changes.values()].sort((a, b) => rank(a) - rank(b) || byText(a.symbol, b.symbol));
}

/** @param {string} name @param {ApiSymbol} symbol */
const signatureOf = (name, { isAsync, what, signature }) =>
  (isAsync ? "async " : what === "class" ? "class " : "") + splitName(name)[1] + signature;

/** @param {Symbols} symbols @param {string} name */
function lookUp(symbols, name) {
  const [owner, member] = splitName(name);
  const holders = [owner, ...(symbols.get(owner)?.ancestors ?? [])];
  return symbols.get(name) ?? holders.map((holder) => symbols.get(`${holder}.${member}`)).find(Boolean);
}

/** @param {string} name @param {Symbols} lacking */
function worthListing(name, lacking) {
  const [owner] = splitName(name);
  return !owner || lacking.get(owner)?.openEnded === false;
}

/** @param {ApiSymbol} before @param {ApiSymbol} after @param {Symbols} old @param {Symbols} now @returns {Generator<Detail>} */
function* detailsOf(before, after, old, now) {
  if (before.what === "name" || after.what === "name") return;
  if (before.what !== after.what) {
    yield [
      `changes from ${before.what} to ${after.what}`,
      !(before.openEnded || after.openEnded || (before.what === "function" && after.what === "class")),
    ];
    return;
  }
  if (before.isAsync !== after.isAsync) yield [after.isAsync ? "becomes async" : "is no longer async", true];
  yield* parameterDetails(before.parameters, after.parameters);
  if (before.annotation !== after.annotation) {
    yield [after.what === "attribute" ? "changes its annotation" : "changes its return annotation", false];
  }
  if (after.what === "class" && before.signature !== after.signature) {
    const lost = before.ancestors.find(
      (base) => !after.ancestors.includes(base) && (now.has(base) || !old.has(base)),
    );
    yield lost && !after.openEnded
      ? [`no longer derives from \`${lost}\``, true]
      : ["changes its bases", false];
  }
}

/** @param {Parameter[]} old @param {Parameter[]} now @returns {Generator<Detail>} */
function* parameterDetails(old, now) {
  const starred = (/** @type {Parameter} */ { kind }) => kind.includes("*");
  const spelled = (/** @type {Parameter} */ one) => `\`${starred(one) ? one.kind : ""}${one.name}\``;
  const slot = (/** @type {Parameter} */ one, /** @type {number} */ index) =>
    one.kind === "positional" ? String(index) : starred(one) ? one.kind : "";
  const paired = new Set();
  for (const [index, before] of old.entries()) {
    let position = now.findIndex((one, at) => slot(one, at) && slot(one, at) === slot(before, index));
    if (position < 0 && !starred(before))
      position = now.findIndex((one) => !starred(one) && one.name === before.name);
    if (position < 0) {
      yield [
        `loses ${spelled(before)}`,
        !(before.kind === "keyword" && now.some(({ kind }) => kind === "**")),
      ];
      continue;
    }
    paired.add(position);
    const after = now[position];
    const name = spelled(after);
    if (before.kind !== after.kind) {
      const narrowed = { keyword: "keyword-only", positional: "positional-only" }[after.kind];
      yield [`makes ${name} ${narrowed ?? "positional or keyword"}`, Boolean(narrowed)];
    }
    if (BY_POSITION.includes(before.kind) && BY_POSITION.includes(after.kind) && position !== index)
      yield [`moves ${name}`, true];
    if (before.fallback && !after.fallback) yield [`requires ${name}`, true];
    else if (before.fallback !== after.fallback) {
      yield [before.fallback ? `changes the default of ${name}` : `makes ${name} optional`, false];
    }
    if (before.annotation !== after.annotation) yield [`changes the annotation of ${name}`, false];
  }
  for (const [position, after] of now.entries()) {
    const required = !after.fallback && !starred(after);
    const takesFromStar = BY_POSITION.includes(after.kind) && old.some(({ kind }) => kind === "*");
    if (!paired.has(position))
      yield [`gains ${required ? "required " : ""}${spelled(after)}`, required || takesFromStar];
  }
}
