/** What the search says of functions, methods and classes: for a name, and for each frame of a traceback. */

import { el, html } from "../lib/dom.js";
import { framesOf } from "../lib/frames.js";
import { queryPart } from "../lib/place.js";
import { findDefinitions, shortName, symbolUrl } from "../lib/symbols.js";
import { count } from "../lib/text.js";
import { definitionsOf, filesOf } from "./traceback.js";

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {import("../lib/frames.js").Frame} Frame */

const DEFINITIONS_SHOWN = 5;
const RELEASES_SHOWN = 3;
const MOST_FRAMES = 100;

/**
 * @param {Site} site @param {string} query @param {Record<string, string>} range `from` and `to`, where chosen
 * @returns {Promise<{nodes: Node[]}>}
 */
export async function definitionAnswers(site, query, range = {}) {
  const frames = framesOf(query);
  if (frames.length)
    return {
      nodes: await tracebackAnswer(site, frames, site.url(`symbols/${queryPart({ find: query, ...range })}`)),
    };
  const found = await findDefinitions(site, query);
  const shown = found.slice(0, DEFINITIONS_SHOWN);
  if (found.length > shown.length)
    shown.push({ name: `All ${count(found.length, "definition")}`, note: "", href: symbolUrl(site, query) });
  return { nodes: found.length ? [el("h2", {}, "Definitions"), definitionList(shown)] : [] };
}

/** @param {{name: string, note: string, href: string}[]} found */
export const definitionList = (found) =>
  html`<ul class=wl-found>${found.map(
    ({ name, note, href }) => html`<li><a class=wl-path href=${href}>${name}</a><span>${note}</span></li>`,
  )}</ul>`;

/** @param {Site} site @param {Frame[]} frames @param {string} beneathUrl */
async function tracebackAnswer(site, frames, beneathUrl) {
  const [paths, index] = await Promise.all([site.paths(), site.index()]);
  // Recursion and chained exceptions repeat frames.
  const distinct = [...new Map(frames.map((frame) => [`${frame.path}:${frame.line}`, frame])).values()];
  const own = distinct
    .map((frame) => ({ frame, files: filesOf(frame, paths) }))
    .filter(({ files }) => files.length);
  const rows = own
    .slice(-MOST_FRAMES)
    .map(({ frame, files }) => frameRow(site, frame, files, index.versions));
  const order = own.length > MOST_FRAMES ? `the innermost ${MOST_FRAMES} are shown` : "the innermost is last";
  const lead = own.length
    ? `${own.length} of ${count(distinct.length, "frame")} ${own.length > 1 ? `are in ${index.package}; ${order}` : `is in ${index.package}`}.`
    : `No frame of this traceback is in a file of ${index.package}.`;
  const beneath = own.length > 0 && html`<p><a href=${beneathUrl}>What changed beneath these frames</a></p>`;
  return [html`<p class=wl-answer>${lead}</p><ol class=wl-frames>${await Promise.all(rows)}</ol>${beneath}`];
}

/** @param {Site} site @param {Frame} frame @param {import("../lib/site.js").Path[]} files @param {string[]} versions */
async function frameRow(site, frame, files, versions) {
  const [file] = files;
  const isTopLevel = frame.name === "<module>";
  const spans = isTopLevel ? [] : await definitionsOf(site, frame, files);
  const answers = spans.map(
    ({ history, name }) => html`<p>
      <a class=wl-path href=${symbolUrl(site, history.name)}>${shortName(name, history.depth)}</a>
      ${lastChanges(site, history)}</p>`,
  );
  const why = isTopLevel ? "This is the file's top level" : "No definition of any release fits this frame";
  const last = html`<a href=${site.releaseUrl(versions[file.last], `f-${file.id}`)}>${versions[file.last]}</a>`;
  return html`<li>
    <div><a href=${site.historyUrl(file)}>${file.path}</a>
      ${`:${frame.line}${frame.name && ` in ${frame.name}`}`}${spans.length > 1 && " may be any of:"}</div>
    ${answers.length ? answers : html`<p>${why}. The file last changed in ${last}</p>`}</li>`;
}

/**
 * Says when a definition last changed. Cosmetic changes are left out, as they cannot cause a traceback.
 * @param {Site} site @param {import("../lib/symbols.js").History} history
 */
function lastChanges(site, { name, events }) {
  const changes = events.filter(({ label, namesake }) => label !== "cosmetic" && !namesake).reverse();
  const links = changes
    .slice(0, RELEASES_SHOWN)
    .flatMap(({ version, label }, at) => [
      at > 0 && ", ",
      el("a", { href: `${symbolUrl(site, name)}#v-${encodeURIComponent(version)}` }, version),
      label !== "modified" && ` (${label === "present" ? "the first release shown" : label})`,
    ]);
  const more = changes.length - RELEASES_SHOWN;
  const lead = changes[0]?.label === "present" ? " has had the same code since " : " last changed in ";
  return [lead, ...links, more > 0 && ` and ${count(more, "earlier release")}`];
}
