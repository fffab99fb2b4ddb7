/** Any two releases, compared in the browser. */

import { filesBetween } from "../diff/range.js";
import { Entry, recordSummary } from "../diff/range-table.js";
import { startReader } from "../diff/reader.js";
import { rangeSummary } from "../diff/summary.js";
import { el, find, label, painted, showFailure } from "../lib/dom.js";
import { count } from "../lib/text.js";
import { findVersion, nearestVersion } from "../lib/versions.js";
import { startPickers } from "./pickers.js";

/** @typedef {import("../lib/site.js").Site} Site */

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const { element, site } = page;
  const output = find(element, ".wl-comparison");
  const notice = (/** @type {import("../lib/dom.js").Child[]} */ ...parts) =>
    output.append(el("p", { class: "wl-notice" }, ...parts));
  const query = new URLSearchParams(location.search);
  /** @type {[import("../lib/site.js").Index, import("../lib/site.js").Release[]]} */
  const [index, releases] = await Promise.all([site.index(), site.data("releases")]);
  const { versions } = index;
  const readable = versions.filter((_, release) => !releases[release].gap);

  // One version alone means "up to the newest", or "since the one before".
  const typedTo = query.get("to") || readable[readable.length - 1];
  const typed = [query.get("from") || readable[Math.max(findVersion(typedTo, readable) - 1, 0)], typedTo];
  const ends = typed.map((version) => findVersion(version, versions));
  const usable = ends.map((release, side) =>
    releases[release]?.gap === null ? versions[release] : nearestVersion(typed[side], readable),
  );
  if (ends.some((release) => releases[release]?.gap !== null)) {
    for (const [side, release] of ends.entries()) {
      if (release < 0) notice(`This site has no release ${typed[side]} of ${index.package}.`);
      else if (releases[release].gap) notice(`${typed[side]} is skipped: ${releases[release].gap}.`);
    }
    output.append(
      el("p", {}, "Did you mean ", el("a", { href: compareUrl(usable) }, usable.join(" → ")), "?"),
    );
    return startPickers(page, usable);
  }
  const [from, to] = ends.toSorted((a, b) => a - b);
  const range = { from: versions[from], to: versions[to] };
  await startPickers(page, [range.from, range.to]);
  if (from === to)
    return notice(
      `Both sides are ${range.to}, so nothing differs. Choose two releases, or see `,
      el("a", { href: site.releaseUrl(range.to) }, "what it changed"),
      ".",
    );
  if (ends[0] > ends[1])
    notice(`${typed[0]} is the newer release, so the two are shown in their order of release.`);

  const title = `${index.package} ${releases[from].label} → ${releases[to].label}`;
  document.title = title;
  const [oldLabel, newLabel] = [from, to].map((release) => [
    versions[release],
    el("span", {}, releases[release].label.slice(versions[release].length)),
  ]);
  find(element, "h1").replaceChildren(`${index.package} `, ...oldLabel, " → ", ...newLabel);
  const at = readable.indexOf(range.to);
  const steps = [
    readable[at - 1] !== range.from && stepLink("prev", range.from, readable[at - 1]),
    readable[at + 1] && stepLink("next", range.from, readable[at + 1]),
  ];
  find(element, ".wl-pickers").before(...steps.filter((step) => step instanceof Node));

  const { changes, unchanged } = await filesBetween(site, from, to);
  const entries = changes.map((change) => new Entry(change, site, range));
  const summary = el("div", {}, el("p", { class: "wl-facts" }, "Working out the summary…"));
  const changed = count(changes.filter((change) => !change.oneSided).length, "file");
  output.append(
    el("p", { class: "wl-facts" }, `${changed} changed`, el("a", { href: "#diffs" }, "Jump to the diffs")),
    spannedReleases(site, versions, releases, from, to),
    summary,
    recordSummary(element, entries, unchanged),
    el("h2", { id: "diffs" }, "Diffs"),
    el(
      "div",
      { class: "wl-reader" },
      el("div", { class: "wl-files" }, ...entries.map((entry) => entry.section)),
    ),
  );
  const summarize = async () => {
    try {
      summary.replaceChildren(await rangeSummary(site, from, to, entries));
    } catch (error) {
      showFailure(summary, error, summarize);
    }
  };
  // The summary's data is the largest fetch, so the table is painted first.
  await painted();
  await summarize();
  await startReader(
    page,
    entries.map((entry) => entry.diff),
  );
}

/** @param {string[]} versions */
const compareUrl = ([from, to]) => `?${new URLSearchParams({ from, to })}`;

/** @param {"prev" | "next"} rel @param {string} from @param {string} to */
const stepLink = (rel, from, to) =>
  el(
    "a",
    { class: "wl-button", rel, href: compareUrl([from, to]) },
    rel === "prev" ? `← End at ${to}` : `End at ${to} →`,
  );

/** @param {Site} site @param {string[]} versions @param {import("../lib/site.js").Release[]} releases @param {number} from @param {number} to */
function spannedReleases(site, versions, releases, from, to) {
  const links = versions.slice(from + 1, to + 1).map((version, at) => {
    const { yanked, gap, date } = releases[from + 1 + at];
    const link = el("a", { href: site.releaseUrl(version), "aria-description": date }, version);
    return el("span", {}, link, " ", yanked && label("yanked"), gap && label("skipped"));
  });
  const dates = releases[from].date && `, ${releases[from].date} to ${releases[to].date}`;
  const title = el("summary", {}, `Spans ${count(links.length, "release")}${dates}`);
  return el(
    "details",
    { class: "wl-more wl-spanned", open: links.length <= 30 },
    title,
    el("p", { class: "wl-facts" }, ...links),
  );
}
