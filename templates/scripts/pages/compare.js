/** Any two releases, compared in the browser. */

import { filesBetween } from "../diff/range.js";
import { entryOf, recordSummary } from "../diff/range-table.js";
import { startReader } from "../diff/reader.js";
import { rangeSummary, summaryData } from "../diff/summary.js";
import { el, fill, find, html, label, notice, painted } from "../lib/dom.js";
import { followQuery, keepPlace } from "../lib/place.js";
import { count } from "../lib/text.js";
import { findVersion, nearestVersion } from "../lib/versions.js";
import { startPickers } from "./pickers.js";

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const { element, site } = page;
  const output = find(element, ".wl-comparison");
  site.prefetch("tracks", "details", "paths");
  summaryData(site).catch(() => {}); // asked for now, and reported where it is needed
  const [index, releases, tree] = await Promise.all([site.index(), site.releases(), site.tree()]);
  const { versions } = index;
  const readable = tree.versions;
  const resolve = (/** @type {string} */ typed) =>
    readable[findVersion(typed, readable)] ?? versions[findVersion(typed, versions)] ?? typed;

  // One version alone means "up to the newest", or "since its previous release".
  const query = new URLSearchParams(location.search);
  const last = resolve(query.get("to") || "latest");
  const ends = [
    resolve(query.get("from") || (tree.previous(last) ?? (readable.includes(last) ? last : readable[0]))),
    last,
  ];
  const unusable = ends.filter((version) => !readable.includes(version));
  // With an open end, a link to a line would mark another one after the next release.
  if (!unusable.length) history.replaceState(history.state, "", compareUrl(ends) + location.hash);
  followQuery(page);
  if (unusable.length) {
    const nearest = nearestRange(ends, readable);
    const why = (/** @type {string} */ version) =>
      versions.includes(version)
        ? `${version} is skipped: ${releases[version].gap}.`
        : `This site has no release ${version} of ${index.package}.`;
    const suggestion = html`<p>Did you mean <a href=${compareUrl(nearest)}>${nearest.join(" → ")}</a>?`;
    output.append(...unusable.map((one) => notice(why(one))), readable.length > 1 ? suggestion : "");
    return startPickers(page, nearest);
  }
  const [from, to] = ends.toSorted((a, b) => versions.indexOf(a) - versions.indexOf(b));
  await startPickers(page, [from, to]);
  if (from === to) {
    const link = el("a", { href: site.releaseUrl(to) }, "what it changed");
    return output.append(notice(html`Both sides are ${to}, so nothing differs. Choose two, or see ${link}.`));
  }
  if (from !== ends[0])
    output.append(notice(`${to} is the newer release, so the two are shown in their order of release.`));
  if (!tree.leadsTo(from, to)) output.append(notice(acrossLines(tree, from, to)));

  document.title = `${index.package} ${releases[from].label} → ${releases[to].label}`;
  const [old, now] = [from, to].map(
    (one) => html`${one}<span>${releases[one].label.slice(one.length)}</span>`,
  );
  find(element, "h1").replaceChildren(`${index.package} `, old, " → ", now);
  const [previous, next] = [tree.previous(to), tree.next(to)];
  const stepLink = (
    /** @type {string} */ rel,
    /** @type {string | undefined} */ end,
    /** @type {string} */ text,
  ) => (end && end !== from ? el("a", { class: "wl-button", rel, href: compareUrl([from, end]) }, text) : "");
  find(element, ".wl-pickers").before(
    stepLink("prev", previous, `← End at ${previous}`),
    stepLink("next", next, `End at ${next} →`),
  );

  const files = await filesBetween(site, from, to);
  const entries = files.changes.map((change) => entryOf(change, site, { from, to }, index.veryLargeDiff));
  const diffs = entries.map((entry) => entry.diff);
  const spanned = readable
    .filter((version) => tree.leadsTo(version, from) !== tree.leadsTo(version, to))
    .flatMap((version) => [...releases[version].skips, version]);
  const links = spanned.map((version) => {
    const { yanked, gap, date } = releases[version];
    const line = tree.leadsTo(version, from) && tree.lineName(version);
    const link = html`<a href=${site.releaseUrl(version)} aria-description=${date}>${version}</a>`;
    return html`<span>${link} ${line && label(line)}${yanked && label("yanked")}${gap && label("skipped")}</span>`;
  });
  const dates =
    releases[from].date && tree.leadsTo(from, to) && `, ${releases[from].date} to ${releases[to].date}`;
  const summary = el("div", {}, html`<p class=wl-facts>Working out the summary…`);
  const changed = count(files.changes.filter((change) => !change.oneSided).length, "file");
  output.append(html`<p class=wl-facts>${changed} changed<a href=#diffs>Jump to the diffs</a></p>
    <details class="wl-more wl-spanned" open=${links.length <= 30}>
    <summary>Spans ${count(links.length, "release")}${dates}</summary><p class=wl-facts>${links}</p></details>
    ${summary}${recordSummary(entries, files.unchanged)}${previous !== from && pairingRemark(files)}
    ${spanned.some((version) => releases[version].recompresses) && html`<p class=wl-facts>${RECOMPRESSED}`}
    <h2 id=diffs>Diffs</h2><div class=wl-reader><div class=wl-files>${entries.map((one) => one.section)}`);
  // The summary's data is the largest fetch, so the table is painted first.
  await painted();
  await fill(summary, () => rangeSummary(site, from, to));
  await startReader(page, diffs);
  keepPlace(page);
}

/** @param {import("../lib/tree.js").Tree} tree @param {string} from @param {string} to */
function acrossLines(tree, from, to) {
  const fork = tree.commonAncestor(from, to);
  const parted = fork
    ? `their lines parted after ${fork}`
    : "their lines parted before the first release shown";
  return `${to} does not follow ${from}: ${parted}. What only the ${tree.lineName(from) || "main"} line did shows here as undone.`;
}

const RECOMPRESSED =
  "Gzip members that were only recompressed count as unchanged. Their sizes and hashes are in each " +
  "release's changes.json, and are left out here.";

/** Returns the range nearest to these ends that runs forward. @param {string[]} ends @param {string[]} readable */
function nearestRange(ends, readable) {
  const [from, to] = ends
    .map((end) => readable.indexOf(readable.includes(end) ? end : nearestVersion(end, readable)))
    .sort((a, b) => a - b);
  const start = Math.max(Math.min(from, to - 1), 0);
  return [readable[start], readable[Math.max(to, start + 1)] ?? readable[start]];
}

/** @param {string[]} versions */
const compareUrl = ([from, to]) => `?${new URLSearchParams({ from, to })}`;

/** @param {Awaited<ReturnType<typeof filesBetween>>} files */
function pairingRemark({ changes, followed }) {
  const has = (/** @type {string} */ status) => changes.some((change) => change.status === status);
  if (!followed && !(has("added") && has("removed"))) return "";
  const rule = `Files are paired with their old names through the renames in between (${count(followed, "file")} here).`;
  const caveat = "sees only the two ends, so it may pair files otherwise, and give other totals.";
  return html`<p class="wl-facts wl-pairing"><span>${rule} <code>wheelog diff</code> ${caveat}`;
}
