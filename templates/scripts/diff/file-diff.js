/** One file's diff on any page: drawn when it comes into view, expandable up to the whole file. */

import { button, el, find, findAll, showFailure, whenVisible } from "../lib/dom.js";
import { thousands } from "../lib/text.js";
import { CONTEXT, hunksHtml, hunksOf } from "./hunks.js";
import { preferences } from "./preferences.js";
import { diffRows, ignoringWhitespace, readRows } from "./rows.js";
import { linesAt, loadFile } from "./weave.js";

/** @typedef {import("./rows.js").Row} Row */
/** @typedef {import("./weave.js").FileVersion} FileVersion */

export class FileDiff {
  /** @type {Row[] | undefined} */
  #rows;
  /** @type {(FileVersion | null)[] | undefined} both versions, once the weave is here */
  #versions;
  /** @type {[number, number][]} ranges of the new file's lines */
  #expanded = [];
  #wholeLines = false;
  #stale = true;
  /** Called whenever the lines have been drawn anew. */
  onDrawn = () => {};

  /**
   * @param {HTMLElement} element has the path ids in data-old and data-new
   * @param {import("../lib/site.js").Site} site
   * @param {{from: string, to: string, credits?: boolean}} range
   */
  constructor(element, site, range) {
    this.element = element;
    this.site = site;
    this.range = range;
    this.code = find(element, ".wl-code");
    this.code.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLElement)) return;
      const [first, last] = target.dataset.expand?.split(" ").map(Number) ?? [];
      if (first) this.#expand(first, last);
      if (target.matches("b.m")) {
        this.#wholeLines = true;
        this.#expand(0, 0);
      }
    });
    if (Number(element.dataset.lines) && element.dataset.old) {
      element.querySelector(".wl-file-links")?.prepend(button("Whole file", () => this.#toggleWhole()));
    }
    this.redraw();
  }

  redraw() {
    this.#stale = true;
    whenVisible(this.code, () => this.draw());
  }

  /** @param {boolean} [needsWeave] */
  async draw(needsWeave = false) {
    try {
      if (needsWeave || "deferred" in this.element.dataset) await this.loadRows();
      const { lineLimit } = await this.site.index();
      if (this.#stale) this.#paint(this.#wholeLines ? Number.POSITIVE_INFINITY : lineLimit);
    } catch (error) {
      const notice = el("aside");
      this.code.querySelector("aside")?.remove();
      this.#rows ??= readRows(this.code);
      this.code.prepend(notice);
      showFailure(notice, error, () => this.draw(needsWeave));
    }
  }

  /** Every line of both versions. */
  async loadRows() {
    const { old, new: now } = this.element.dataset;
    const versions = await Promise.all([
      loadFile(this.site, old, this.range.from),
      loadFile(this.site, now, this.range.to),
    ]);
    if (!this.#versions) {
      this.#versions = versions;
      const own = "deferred" in this.element.dataset ? [] : (this.#rows ?? readRows(this.code));
      this.#rows = own.length ? withContext(own, versions) : diffRows(versions[0], versions[1]);
    }
    return this.#rows ?? [];
  }

  /** Open the file and show these lines. @param {"L" | "R"} side @param {number} first @param {number} last */
  async reveal(side, first, last) {
    this.element.querySelector("details")?.setAttribute("open", "");
    await this.draw();
    if (first && this.lines(side, first, last).length <= last - first) {
      const rows = await this.loadRows().catch(() => []);
      const inNew = (/** @type {number} */ line) =>
        side === "R" ? line : (rows.find((row) => row.old === line && row.sign !== "+")?.new ?? line);
      await this.#expand(inNew(first) - CONTEXT, inNew(last) + CONTEXT);
    }
  }

  /** @param {"L" | "R"} side @param {number} first @param {number} last */
  lines(side, first, last) {
    const key = side === "L" ? "o" : "n";
    return findAll(this.code, `[data-${key}]`).filter(
      ({ dataset }) => Number(dataset[key]) >= first && Number(dataset[key]) <= last,
    );
  }

  /** @param {number} first @param {number} last */
  #expand(first, last) {
    this.#expanded.push([first, last]);
    this.#stale = true;
    return this.draw(true);
  }

  #toggleWhole() {
    this.element.querySelector("details")?.setAttribute("open", "");
    const whole = this.#expanded.some(([, last]) => last === Number.POSITIVE_INFINITY);
    this.#expanded = [];
    this.#expand(0, whole ? 0 : Number.POSITIVE_INFINITY);
  }

  /** @param {number} lineLimit */
  #paint(lineLimit) {
    this.#rows ??= readRows(this.code);
    const rows = preferences.hideWhitespace ? ignoringWhitespace(this.#rows) : this.#rows;
    const hunks = hunksOf(rows, (line) =>
      this.#expanded.some(([first, last]) => first <= line && line <= last),
    );
    const total = this.#versions
      ? (this.#versions[1]?.lines.length ?? 0)
      : Number(this.element.dataset.lines ?? 0);
    const split = preferences.split && Boolean(this.element.dataset.old && this.element.dataset.new);
    const creditUrl = this.range.credits ? this.#creditUrls() : undefined;
    this.code.innerHTML = hunksHtml(rows, hunks, total, { split, lineLimit, creditUrl });
    const changes = (/** @type {Row[]} */ some) => some.some((row) => row.sign !== " ");
    const remarks = [
      changes(this.#rows) && !changes(rows) && "Only white space changed, and that is hidden.",
      ...(this.element.querySelector("details > .wl-remark") ? [] : describe(this.#versions ?? [])),
    ];
    this.code.prepend(...remarks.flatMap((text) => (text ? [el("p", { class: "wl-remark" }, text)] : [])));
    delete this.element.dataset.deferred;
    this.#stale = false;
    this.onDrawn();
  }

  /** Links a credit to that very line on its release's page. */
  #creditUrls() {
    /** @type {Map<string, Map<number, number>>} */
    const numbers = new Map();
    return (/** @type {Row} */ row, /** @type {string} */ version) => {
      const added = row.sign === "+";
      const file = this.#versions?.[Number(added)];
      if (!file) return this.site.releaseUrl(version);
      const step = file.track.steps.findIndex((one) => one.version === version);
      const key = `${row.sign}${step}`;
      if (!numbers.has(key)) {
        numbers.set(
          key,
          new Map(linesAt(file.track, added ? step : step - 1).map((line) => [line.at, line.number])),
        );
      }
      const number = numbers.get(key)?.get(file.lines[(added ? row.new : row.old) - 1].at);
      const line = number ? `-${added ? "R" : "L"}${number}` : "";
      return this.site.releaseUrl(version, `f-${file.track.steps[step].id}${line}`);
    };
  }
}

/** A static page's own rows, made whole from the weave. @param {Row[]} own @param {(FileVersion | null)[]} versions */
function withContext(own, [before, after]) {
  const [old, now] = [before?.lines ?? [], after?.lines ?? []];
  /** @type {Row[]} */
  const rows = [];
  let [i, j] = [1, 1];
  const fillUpTo = (/** @type {number} */ end) => {
    while (j < end) rows.push({ sign: " ", old: i++, html: now[j - 1].html, new: j++ });
  };
  for (const row of own) {
    fillUpTo(row.new);
    rows.push({ ...row, html: (row.sign === "-" ? old[i - 1] : now[j - 1]).html });
    if (row.sign !== "+") i++;
    if (row.sign !== "-") j++;
  }
  fillUpTo(now.length + 1);
  return rows;
}

/** What the lines alone would not tell. The twin of `file_remark` in `wording.py`. @param {(FileVersion | null)[]} versions */
export function describe(versions) {
  const steps = versions.flatMap((version) => (version ? [version.track.steps[version.step]] : []));
  const files = steps.flatMap(({ file }) => file ?? []);
  const has = (/** @type {string} */ content) => files.some((file) => file.content === content);
  const facts = files.map(({ size, sha256 }) => `${thousands(size)} bytes, sha256 ${sha256}`).join(" → ");
  if (has("binary")) return [`Binary file: ${facts}`];
  if (has("large")) return [`Text past the size limit (--max-text-size), not diffed: ${facts}`];
  if (has("link")) return ["A link: its target is shown, and never followed."];
  if (files.length === 2 && files[0].sha256 === files[1].sha256) return ["Same content under a new name."];
  return files.length === 1 && !files[0].size ? ["Empty file."] : [steps.findLast(({ note }) => note)?.note];
}
