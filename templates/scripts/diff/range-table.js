/** The RECORD summary and the file sections of a computed comparison, in the markup of a release's page. */

import { button, churn, el, find, label, showFailure, whenVisible } from "../lib/dom.js";
import { count, thousands } from "../lib/text.js";
import { FileDiff } from "./file-diff.js";
import { textOf } from "./line-html.js";
import { countRows } from "./rows.js";

/** @typedef {import("./range.js").Change} Change */

// Counting a file's lines fetches its weave. Past this many, only the rows on screen are counted unasked.
const COUNTED_UNASKED = 100;

/** One changed file: its table row and its section, which both show its line counts once they are known. */
export class Entry {
  #cells = ["wl-plus", "wl-minus"].map((name) => el("td", { class: name }, "…"));
  #churn = el("span", { class: "wl-churn" });
  #why = el("span", { class: "wl-why" });
  onCounted = () => {};

  /** @param {Change} change @param {import("../lib/site.js").Site} site @param {{from: string, to: string}} range @param {number} veryLargeDiff */
  constructor(change, site, range, veryLargeDiff) {
    const { old, new: now, member, status } = change;
    const id = `f-${member.id}`;
    const name = status === "renamed" ? `${old?.path} → ${member.path}` : member.path;
    this.change = change;
    this.veryLargeDiff = veryLargeDiff;
    this.row = el(
      "tr",
      {},
      el("td", {}, label(status)),
      el("td", { class: "wl-path" }, el("a", { href: `#${id}` }, name)),
      ...[old, now].map((side) => el("td", {}, side?.hash ? thousands(side.size) : "–")),
      ...this.#cells,
      ...[old, now].map((side) => el("td", { class: "wl-hash" }, side?.hash || "–")),
    );
    const title = [el("span", { class: "wl-file-name" }, name), " ", status !== "modified" && label(status)];
    const code = el("div", { class: "wl-code" });
    this.details = el(
      "details",
      { open: true },
      el("summary", {}, ...title, " ", this.#churn, " ", this.#why),
      code,
    );
    this.section = el(
      "section",
      {
        class: "wl-file",
        style: "--rows:40",
        id,
        "data-old": old?.id,
        "data-new": now?.id,
        "data-lines": now?.lines,
        "data-deferred": true,
      },
      el("div", { class: "wl-file-links" }, el("a", { href: site.historyUrl(member) }, "History")),
      this.details,
    );
    this.diff = new FileDiff(this.section, site, { ...range, credits: true });
    this.#fold(change.fold);
    this.#showCounts();
    // A failure shows in the file's own section, and the total goes on offering to count.
    for (const part of [this.row, this.section]) whenVisible(part, () => this.count().catch(() => {}));
  }

  async count() {
    if (this.change.counts) return;
    const rows = await this.diff.loadRows();
    const [before, after] = ["+", "-"].map((absent) =>
      rows.map((row) => (row.sign === absent ? "" : textOf(row.html).replace(/\r\n$/, "\n"))).join(""),
    );
    if (before === after) this.#fold("line endings only");
    this.change.counts = countRows(rows);
    this.#showCounts();
    this.onCounted();
  }

  #showCounts() {
    if (!this.change.counts) return;
    const { added, removed } = this.change.counts;
    const word = this.change.member.undiffed;
    if (word && !added && !removed) {
      for (const cell of this.#cells) cell.removeAttribute("class");
      [this.#cells[0].textContent, this.#cells[1].textContent, this.#churn.textContent] = [word, "", word];
      return;
    }
    this.#cells[0].textContent = `+${thousands(added)}`;
    this.#cells[1].textContent = `−${thousands(removed)}`;
    this.#churn.replaceChildren(...churn(added, removed));
    this.section.style.setProperty("--rows", String(added + removed));
    if (added + removed > this.veryLargeDiff && !this.#why.textContent) this.#fold("very large diff");
  }

  /** @param {string | null | undefined} reason */
  #fold(reason) {
    if (!reason) return;
    this.#why.textContent = `folded: ${reason}`;
    this.details.open = location.hash.startsWith(`#${this.section.id}`);
  }
}

/** @param {HTMLElement} page @param {Entry[]} entries @param {number} unchanged */
export function recordSummary(page, entries, unchanged) {
  const counted = entries.filter((entry) => !entry.change.oneSided);
  const aside = entries.filter((entry) => entry.change.oneSided);
  const footer = el("tfoot");
  const pending = () => counted.filter((entry) => !entry.change.counts);
  const status = el("div");
  const countAll = async () => {
    status.replaceChildren();
    await Promise.all(pending().map((entry) => entry.count())).catch((error) =>
      showFailure(status, error, countAll),
    );
  };
  const showTotals = () => {
    const sum = (/** @type {(change: Change) => number | undefined} */ part) =>
      thousands(counted.reduce((total, entry) => total + (part(entry.change) ?? 0), 0));
    const least = pending().length ? "≥ " : "";
    const cells = [
      el("td", {}, el("strong", {}, "Total")),
      el("td", {}, `${count(counted.length, "file")} changed, ${thousands(unchanged)} unchanged`),
      el(
        "td",
        {},
        sum((change) => change.old?.size),
      ),
      el(
        "td",
        {},
        sum((change) => change.new?.size),
      ),
      el("td", { class: "wl-plus" }, `${least}+${sum((change) => change.counts?.added)}`),
      el("td", { class: "wl-minus" }, `${least}−${sum((change) => change.counts?.removed)}`),
    ];
    footer.replaceChildren(el("tr", {}, ...cells, el("td"), el("td")));
    footer.toggleAttribute("data-counting", Boolean(least));
    if (!least) status.replaceChildren();
  };
  for (const entry of counted) entry.onCounted = showTotals;
  showTotals();
  if (pending().length <= COUNTED_UNASKED) countAll();
  else
    status.append(
      el(
        "p",
        { class: "wl-bar" },
        "Lines are counted as files come into view.",
        button("Count them all now", countAll),
      ),
    );

  /** @param {Entry[]} rows @param {string} name @param {HTMLElement[]} more */
  const table = (rows, name, ...more) => {
    const blank = find(
      document.importNode(find(page, "template", HTMLTemplateElement).content, true),
      "table",
    );
    blank.append(el("tbody", {}, ...rows.map((entry) => entry.row)), ...more);
    return Object.assign(blank, { tabIndex: 0, ariaLabel: name });
  };
  const asideTitle = `${count(aside.length, "more file")} only in the sdist or only in the wheel, not counted above`;
  return el(
    "div",
    {},
    el("h2", { id: "record-summary" }, "RECORD summary"),
    table(counted, "RECORD summary", footer),
    status,
    aside.length > 0 &&
      el("details", { class: "wl-more" }, el("summary", {}, asideTitle), table(aside, asideTitle)),
  );
}
