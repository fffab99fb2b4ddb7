/** A file's history: each event's diff opens in place, and the file can be viewed at any release. */

import { showBlame } from "../diff/blame.js";
import { startCopying } from "../diff/copy.js";
import { FileDiff } from "../diff/file-diff.js";
import { preferenceButtons } from "../diff/preferences.js";
import { diffRows } from "../diff/rows.js";
import { loadFile } from "../diff/weave.js";
import { button, el, find, findAll } from "../lib/dom.js";
import { findVersion } from "../lib/versions.js";
import { startChart } from "./chart.js";

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const { element, site } = page;
  const rows = findAll(element, ".wl-rows tbody tr");
  /** @type {FileDiff[]} */
  const opened = [];
  const held = rows.map((row) => addButtons(row, site, opened));
  startChart(element, rows);

  const { versions, gaps } = await site.index();
  const options = versions.flatMap((version, at) => (gaps.includes(at) ? [] : [new Option(version)]));
  const select = el("select", { name: "at" }, ...options.reverse());
  find(element, ".wl-viewer").replaceChildren(
    el("label", {}, "View the file at ", select),
    el("button", {}, "View"),
    ...preferenceButtons(page, opened),
  );
  const typed = new URLSearchParams(location.search).get("at");
  const version = typed && (versions[findVersion(typed, versions)] ?? typed);
  // `latest` moves on, and a link to a line must not.
  if (version) history.replaceState(history.state, "", `?at=${encodeURIComponent(version)}${location.hash}`);
  select.value = version || (held.find(Boolean) ?? "");
  const loadRows = async () => diffRows(null, await loadFile(site, element.dataset.id, select.value));
  startCopying(page, opened, { element: find(element, ".wl-blame"), loadRows });
  if (version) await showBlame(page, version);
}

/**
 * Adds the buttons to a row of the history. Returns the row's release, if that holds the file.
 * @param {HTMLElement} row @param {import("../lib/site.js").Site} site @param {FileDiff[]} opened
 */
function addButtons(row, site, opened) {
  const [release, otherName] = row.querySelectorAll("a");
  const [to, id] = [release.text, release.hash.replace("#f-", "")];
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
  const href = `${otherName?.href ?? ""}?at=${encodeURIComponent(to)}`;
  const view = el("a", { class: "wl-button", href, "aria-label": `File at ${to}` }, "File");
  row.lastElementChild?.append(toggle, now ? view : "");
  return now ? to : undefined;
}
