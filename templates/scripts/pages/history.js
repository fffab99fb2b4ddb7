/** A file's history: each event's diff opens in place, and the file can be viewed at any release. */

import { showBlame } from "../diff/blame.js";
import { startCopying } from "../diff/copy.js";
import { FileDiff } from "../diff/file-diff.js";
import { preferenceButtons } from "../diff/preferences.js";
import { button, el, find, findAll } from "../lib/dom.js";
import { findVersion } from "../lib/versions.js";
import { startChart } from "./chart.js";

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const { element, site } = page;
  const rows = findAll(element, ".wl-rows > li");
  /** @type {FileDiff[]} */
  const opened = [];
  for (const row of rows) {
    const { from = "", to = "", old, new: now } = row.dataset;
    const attributes = { class: "wl-file", "data-old": old, "data-new": now, "data-deferred": true };
    const section = el("section", attributes, el("div", { class: "wl-code" }));
    const toggle = button("Diff", () => {
      if (section.isConnected) section.hidden = !section.hidden;
      else opened.push(new FileDiff(row.appendChild(section), site, { from, to }));
      toggle.ariaExpanded = String(!section.hidden);
    });
    Object.assign(toggle, { ariaExpanded: "false", ariaLabel: `Diff of ${to}` });
    const view = el(
      "a",
      { class: "wl-button", href: `?at=${encodeURIComponent(to)}`, "aria-label": `File at ${to}` },
      "File",
    );
    find(row, ".wl-churn").append(toggle, now ? view : "");
  }
  const viewer = find(element, ".wl-viewer");
  viewer.append(
    ...preferenceButtons(() => {
      for (const file of opened) file.redraw();
    }),
  );
  startChart(element, rows);
  startCopying(page);

  const { versions, gaps } = await site.index();
  const select = find(viewer, "select", HTMLSelectElement);
  select.append(
    ...versions
      .filter((_, release) => !gaps.includes(release))
      .map((version) => new Option(version))
      .reverse(),
  );
  const typed = new URLSearchParams(location.search).get("at");
  const version = typed && (versions[findVersion(typed, versions)] ?? typed);
  select.value = version || (rows.find((row) => row.dataset.new)?.dataset.to ?? "");
  if (version) await showBlame(page, version);
}
