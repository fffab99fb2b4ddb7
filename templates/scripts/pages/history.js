/** A file's history: each event's diff opens in place, and the file can be viewed at any release. */

import { showBlame } from "../diff/blame.js";
import { startCopying } from "../diff/copy.js";
import { FileDiff } from "../diff/file-diff.js";
import { preferenceButtons } from "../diff/preferences.js";
import { diffRows } from "../diff/rows.js";
import { loadFile } from "../diff/weave.js";
import { button, el, find, findAll, notice } from "../lib/dom.js";
import { findVersion } from "../lib/versions.js";
import { startChart } from "./chart.js";

/**
 * Returns the file whose signpost led here, if it is among these. Each further signpost on the way has put
 * its own name first.
 * @param {string[]} ids
 */
export const askedFile = (ids) =>
  new URLSearchParams(location.search)
    .getAll("file")
    .map((slug) => ({ slug, id: slug.slice(slug.lastIndexOf("-") + 1) }))
    .findLast(({ id }) => ids.includes(id));

/** @param {HTMLElement} row */
const pathIdOf = (row) => find(row, "a", HTMLAnchorElement).hash.replace("#f-", "");

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const { element, site } = page;
  const rows = findAll(element, ".wl-rows tbody tr");
  const asked = askedFile(rows.map(pathIdOf));
  const id = asked?.id ?? element.dataset.id ?? "";
  /** @type {Record<string, string>} what each query must keep, unless this is the file's own address */
  const kept = asked && !location.pathname.includes(`/${asked.slug}/`) ? { file: asked.slug } : {};
  /** @type {FileDiff[]} */
  const opened = [];
  const held = rows.map((row) => addButtons(row, site, opened, kept));
  startChart(element, rows);

  const { versions, gaps } = await site.index();
  const options = versions.flatMap((version, at) => (gaps.includes(at) ? [] : [new Option(version)]));
  const select = el("select", { name: "at" }, ...options.reverse());
  find(element, ".wl-viewer").replaceChildren(
    ...Object.entries(kept).map(([name, value]) => el("input", { type: "hidden", name, value })),
    el("label", {}, "View the file at ", select),
    el("button", {}, "View"),
    ...preferenceButtons(page, opened),
  );
  const typed = new URLSearchParams(location.search).get("at");
  const version = typed && (versions[findVersion(typed, versions)] ?? typed);
  // `latest` moves on, and a link to a line must not.
  const query = String(new URLSearchParams(version ? { ...kept, at: version } : kept));
  if (version || asked)
    history.replaceState(history.state, "", location.pathname + (query && `?${query}`) + location.hash);
  select.value = version || (held.find(Boolean) ?? "");
  const loadRows = async () => diffRows(null, await loadFile(site, id, select.value));
  startCopying(page, opened, { element: find(element, ".wl-blame"), loadRows });
  if (version) return showBlame(page, id, version);
  const other = id !== element.dataset.id && (await site.paths()).find((path) => path.id === id);
  if (other) find(element, ".wl-blame").append(notice(`${other.path} is another name that this file had.`));
  // A row's id ends in that of its path, except on the page of that path, which a rename moves.
  const release = (/** @type {string} */ rowId) => rowId.replace(/-[0-9a-f]{12}$/, "");
  const anchor = decodeURIComponent(location.hash.slice(1));
  if (asked) rows.find((row) => release(row.id) === release(anchor))?.scrollIntoView();
}

/**
 * Adds the buttons to a row of the history. Returns the row's release, if that holds the file.
 * @param {HTMLElement} row @param {import("../lib/site.js").Site} site @param {FileDiff[]} opened
 * @param {Record<string, string>} kept
 */
function addButtons(row, site, opened, kept) {
  const [release, otherName] = row.querySelectorAll("a");
  const [to, id] = [release.text, pathIdOf(row)];
  const status = find(row, ".wl-label").dataset.is;
  const [old, now] = [status !== "added" && (row.dataset.old ?? id), status !== "removed" && id];
  const attributes = { class: "wl-file", "data-old": old, "data-new": now, "data-deferred": true };
  const section = el("section", attributes, el("div", { class: "wl-code" }));
  const cell = el("td", {}, section);
  const toggle = button("Diff", () => {
    if (cell.isConnected) cell.hidden = !cell.hidden;
    else opened.push(new FileDiff(section, site, { from: row.dataset.from ?? "", to }));
    row.append(cell);
    toggle.ariaExpanded = String(!cell.hidden);
  });
  Object.assign(toggle, { ariaExpanded: "false", ariaLabel: `Diff of ${to}` });
  // By then another file may have this page's path, so the row's own path is asked for.
  const href = `${otherName?.href ?? ""}?${new URLSearchParams({ ...(otherName ? {} : kept), at: to })}`;
  const view = el("a", { class: "wl-button", href, "aria-label": `File at ${to}` }, "File");
  row.lastElementChild?.append(toggle, now ? view : "");
  return now ? to : undefined;
}
