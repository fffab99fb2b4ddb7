/** The RECORD summary and the file sections of a computed comparison, in the markup of a release's page. */

import { button, churn, el, fill, find, html, label, whenVisible } from "../lib/dom.js";
import { count, thousands } from "../lib/text.js";
import { FileDiff } from "./file-diff.js";
import { textOf } from "./line-html.js";
import { countRows } from "./rows.js";

/** @typedef {import("./range.js").Change} Change */

// Counting a file's lines fetches its weave. Past this many, only the rows on screen are counted unasked.
const COUNTED_UNASKED = 100;

/**
 * Makes a changed file's table row and section, which both show its line counts once they are known.
 * @param {Change} change @param {import("../lib/site.js").Site} site @param {{from: string, to: string}} range @param {number} veryLargeDiff
 */
export function entryOf(change, site, range, veryLargeDiff) {
  const { old, new: now, member, status } = change;
  const [id, name] = [`f-${member.id}`, status === "renamed" ? `${old?.path} → ${member.path}` : member.path];
  const [plus, minus] = ["wl-plus", "wl-minus"].map((name) => el("td", { class: name }, "…"));
  const [counts, why] = ["wl-churn", "wl-why"].map((name) => el("span", { class: name }));
  const parts = html`<tr><td>${label(status)}</td><td class=wl-path><a href=${`#${id}`}>${name}</a></td>
    ${[old, now].map((side) => el("td", {}, side?.hash ? thousands(side.size) : "–"))}${plus}${minus}
    ${[old, now].map((side) => el("td", { class: "wl-hash" }, side?.hash || "–"))}</tr>`;
  const body = html`<section class=wl-file style="--rows:40" id=${id} data-old=${old?.id} data-new=${now?.id} data-lines=${now?.lines} data-deferred>
    <div class=wl-file-links><a href=${site.historyUrl(member)}>History</a></div><details open>
    <summary><span class=wl-file-name>${name}</span> ${status !== "modified" && label(status)} ${counts} ${why}</summary>
    <div class=wl-code></div></details></section>`;
  const [row, section] = [find(parts, "tr"), find(body, "section")];
  const diff = new FileDiff(section, site, { ...range, credits: true });

  /** @param {string | false | null} [reason] */
  const fold = (reason) => {
    if (!reason || why.textContent) return;
    why.textContent = `folded: ${reason}`;
    find(section, "details").toggleAttribute("open", location.hash.startsWith(`#${id}`));
  };
  const showCounts = (/** @type {{added: number, removed: number}} */ { added, removed }) => {
    const word = !added && !removed && member.undiffed;
    if (word) plus.className = minus.className = "";
    [plus.textContent, minus.textContent] = word
      ? [word, ""]
      : [`+${thousands(added)}`, `−${thousands(removed)}`];
    counts.replaceChildren(...(word ? [word] : churn(added, removed)));
    section.style.setProperty("--rows", String(added + removed));
    fold(added + removed > veryLargeDiff && "very large diff");
  };
  const countLines = async () => {
    if (change.counts) return;
    const rows = await diff.loadRows();
    const [before, after] = ["+", "-"].map((absent) =>
      rows.map((row) => (row.sign === absent ? "" : textOf(row.html).replace(/\r\n$/, "\n"))).join(""),
    );
    fold(before === after && "line endings only");
    change.counts = countRows(rows);
    showCounts(change.counts);
    row.dispatchEvent(new Event("counted"));
  };
  fold(change.fold);
  if (change.counts) showCounts(change.counts);
  // A failure shows in the file's own section, and the total goes on offering to count.
  for (const part of [row, section]) whenVisible(part, () => countLines().catch(() => {}));
  return { change, row, section, diff, countLines };
}

/** @param {ReturnType<typeof entryOf>[]} entries @param {number} unchanged */
export function recordSummary(entries, unchanged) {
  const [counted, aside] = [false, true].map((side) =>
    entries.filter(({ change }) => change.oneSided === side),
  );
  const [footer, status] = [el("tfoot"), el("div")];
  const pending = () => counted.filter((entry) => !entry.change.counts);
  const countAll = () =>
    fill(status, () => Promise.all(pending().map((one) => one.countLines())).then(() => ""));
  const sum = (/** @type {(change: Change) => number | undefined} */ part) =>
    thousands(counted.reduce((total, entry) => total + (part(entry.change) ?? 0), 0));
  const showTotals = () => {
    const least = footer.toggleAttribute("data-counting", pending().length > 0) && "≥ ";
    if (!least) status.replaceChildren();
    footer.replaceChildren(html`<tr><td><strong>Total</strong>
      <td>${count(counted.length, "file")} changed, ${thousands(unchanged)} unchanged
      <td>${sum((change) => change.old?.size)}<td>${sum((change) => change.new?.size)}
      <td class=wl-plus>${least}+${sum((change) => change.counts?.added)}
      <td class=wl-minus>${least}−${sum((change) => change.counts?.removed)}<td><td>`);
  };
  for (const { row } of counted) row.addEventListener("counted", showTotals);
  showTotals();
  const offer = html`<p class=wl-bar>Lines are counted as files come into view.${button("Count them all now", countAll)}`;
  pending().length > COUNTED_UNASKED ? status.append(offer) : countAll();

  /** @param {typeof entries} rows @param {string} name @param {Node} [foot] */
  const table = (
    rows,
    name,
    foot,
  ) => html`<table class="wl-table wl-record" tabindex=0 aria-label=${name}><thead>
    <tr><th>Status<th>Path<th>Bytes before<th>Bytes after<th>Added<th>Removed<th>Hash before<th>Hash after</thead>
    <tbody>${rows.map((entry) => entry.row)}</tbody>${foot}</table>`;
  const title = `${count(aside.length, "more file")} only in the sdist or only in the wheel, not counted above`;
  return html`<h2 id=record-summary>RECORD summary</h2>${table(counted, "RECORD summary", footer)}${status}
    ${aside.length && html`<details class=wl-more><summary>${title}</summary>${table(aside, title)}</details>`}`;
}
