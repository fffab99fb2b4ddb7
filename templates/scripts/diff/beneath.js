/** What changed in and beneath a definition, or the frames of a traceback, between two releases. */

import { changedBeneath, loadGraph, withMembers } from "../lib/calls.js";
import { el, html, label, notice } from "../lib/dom.js";
import { queryPart } from "../lib/place.js";
import { symbolUrl } from "../lib/symbols.js";
import { count } from "../lib/text.js";
import { findVersion } from "../lib/versions.js";
import { definitionsIn } from "../search/traceback.js";
import { startCopying } from "./copy.js";
import { definitionRows, lazyDiff } from "./definition-diff.js";
import { textOf } from "./line-html.js";
import { wholeOutline } from "./outline.js";
import { preferenceButtons } from "./preferences.js";
import { loadFile } from "./weave.js";

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {import("../lib/calls.js").Graph} Graph */
/** @typedef {import("../lib/symbols.js").History | import("../lib/frames.js").Frame[]} Subject */

const NOT_FOLLOWED =
  "Not followed: calls on values of unknown type, computed names, operators, other packages and native code. " +
  "A change outside any function or class, such as to a constant, is not listed.";

/**
 * Returns the form that chooses the two releases.
 * @param {string[]} versions @param {Record<string, string>} subject its part of the URL @param {string[]} chosen
 */
export function rangeForm(versions, subject, chosen) {
  const [from, to] = chosen.map((version, side) => {
    const options = versions.toReversed().map((one) => new Option(one, one, false, one === version));
    return el("select", { "aria-label": side ? "Newer release" : "Older release" }, ...options);
  });
  const arrow = el("span", { "aria-hidden": "true" }, "→");
  const form = el(
    "form",
    { class: "wl-pickers" },
    from,
    arrow,
    to,
    el("button", {}, "What changed beneath it"),
  );
  // Not sent as a form, since a traceback stays in the fragment.
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(location.pathname + queryPart({ ...subject, from: from.value, to: to.value }));
  });
  return form;
}

/**
 * Returns the range that the URL asks for. Without an end it is the newest; without a start, the one before.
 * @param {import("../lib/tree.js").Tree} tree @param {URLSearchParams} query
 */
export function askedRange(tree, query) {
  const known = (/** @type {string} */ typed) => tree.versions[findVersion(typed, tree.versions)] ?? typed;
  const to = known(query.get("to") || "latest");
  return [known(query.get("from") || (tree.previous(to) ?? tree.versions[0])), to];
}

/**
 * Appends the list of changed definitions, nearest first, each with its chain and its own diff.
 * @param {import("../lib/site.js").Page} page @param {HTMLElement} output @param {Subject} subject @param {string[]} range
 */
export async function showBeneath(page, output, subject, range) {
  const { site } = page;
  const [index, paths, tree] = await Promise.all([site.index(), site.paths(), site.tree()]);
  const missing = range.find((version) => !tree.versions.includes(version));
  if (missing)
    return output.append(notice(`This site cannot compare a release ${missing} of ${index.package}.`));
  const [from, to] = range;
  const [old, now] = await Promise.all(range.map((version) => loadGraph(site, version)));
  const isTraceback = Array.isArray(subject);
  const starts = isTraceback
    ? await definitionsIn(site, subject, range, [old, now])
    : withMembers(nameAt(subject, to, tree) ?? nameAt(subject, from, tree) ?? "", old, now);
  if (!starts.some((name) => old.nodes.has(name) || now.nodes.has(name))) {
    const none = isTraceback ? "No frame of this traceback is in a function of" : "It is not in";
    return output.append(notice(`${none} ${index.package} ${from} or ${to}.`));
  }

  const entries = changedBeneath(starts, old, now).map((change) => {
    const [graph, version] = change.new ? [now, to] : [old, from];
    const name = change.new ?? change.old ?? "";
    const [file] = paths.filter(({ id }) => id === graph.nodes.get(name)?.id);
    const link = el("a", { class: "wl-path", href: site.viewUrl(file, version) }, file.path);
    const diff = lazyDiff(index.lineLimit, async () => {
      const [was, is] = await Promise.all([
        locate(site, old, change.old, from),
        locate(site, now, change.new, to),
      ]);
      link.href = site.viewUrl(file, version, (is ?? was)?.spans[0]?.[0]);
      return definitionRows(site, { old: was, new: is, version: to }, from);
    });
    const status = change.old
      ? change.new
        ? change.old === name
          ? "modified"
          : "moved"
        : "removed"
      : "added";
    const chain = change.via.map(
      (one, at) => html`${at > 0 && " → "}<code title=${one}>${graph.nodes.get(one)?.short}</code>`,
    );
    const section = html`<section class=wl-event data-name=${name} data-label=${status}>
      <header><a href=${symbolUrl(site, name)}><code>${name}</code></a>${label(status)}${diff.counts}${link}</header>
      ${status === "moved" && html`<p>Moved from <code>${change.old}</code></p>`}
      ${chain.length > 1 && html`<p class=wl-via>via ${chain}</p>`}${diff.element}</section>`;
    return { diff, section };
  });
  const diffs = entries.map(({ diff }) => diff);
  const where = `in or beneath ${isTraceback ? "the frames of this traceback" : "it"} from ${from} to ${to}`;
  const lead = entries.length
    ? `${count(entries.length, "definition")} changed ${where}${entries.length > 1 ? ", nearest first" : ""}.`
    : `No changed definition was found ${where}.`;
  const unread = paths.filter(({ id }) => old.unread.includes(id) || now.unread.includes(id));
  output.append(html`<p class=wl-answer>${lead}</p>
    <p class=wl-about>${NOT_FOLLOWED}${unread.length > 0 && ` Not read: ${unread.map(({ path }) => path).join(", ")}.`}</p>
    ${entries.length > 0 && html`<div class=wl-bar>${preferenceButtons(page, diffs)}</div>`}
    ${entries.map(({ section }) => section)}`);
  for (const diff of diffs) diff.redraw();
  startCopying(page, diffs);
}

/** @param {import("../lib/symbols.js").History} history @param {string} version @param {import("../lib/tree.js").Tree} tree */
const nameAt = ({ events }, version, tree) =>
  events.findLast((event) => tree.leadsTo(event.version, version) && (event.new || !event.namesake))?.new
    ?.name;

/**
 * Finds a definition's lines in a release. Those of a class are neither blank nor a member's.
 * @param {Site} site @param {Graph} graph @param {string | undefined} name @param {string} version
 * @returns {Promise<import("../lib/symbols.js").Location | null>}
 */
async function locate(site, graph, name, version) {
  const node = graph.nodes.get(name ?? "");
  const file = await loadFile(site, node?.id, version);
  if (!(name && node && file)) return null;
  const outline = await site.once(`outline of ${node.id} in ${version}`, () => wholeOutline(site, file));
  const members = outline.filter((span) => span.name.startsWith(`${name}.`));
  const isOwn = (/** @type {number} */ line) =>
    !node.isClass ||
    (textOf(file.lines[line - 1].html).trim() &&
      !members.some(({ first, last }) => first <= line && line <= last));
  const lines = outline
    .filter((span) => span.name === name)
    .flatMap(({ first, last }) => Array.from({ length: last - first + 1 }, (_, at) => first + at));
  return { id: node.id, name, spans: [...new Set(lines)].filter(isOwn).map((line) => [line, line]) };
}
