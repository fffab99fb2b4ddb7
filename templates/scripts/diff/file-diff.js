/** One file's diff on any page: drawn when it comes into view, expandable up to the whole file. */

import { button, el, find, findAll, showFailure, whenVisible } from "../lib/dom.js";
import { addCredits } from "./credits.js";
import { markDefinitions } from "./definition-marks.js";
import { CONTEXT, hunksHtml, hunksOf } from "./hunks.js";
import { textOf } from "./line-html.js";
import { preferences } from "./preferences.js";
import { diffRows, ignoringWhitespace, readRows } from "./rows.js";
import { loadFile } from "./weave.js";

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
      if (first) this.#expandByArrow(target, first, last);
      if (target.matches("b.m")) {
        this.#wholeLines = true;
        this.#expand(0, 0);
      }
    });
    if (Number(element.dataset.lines) && element.dataset.old) {
      const toggle = button("Whole file", () => this.#toggleWhole(toggle));
      toggle.ariaPressed = "false";
      element.querySelector(".wl-file-links")?.prepend(toggle);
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

  /** Loads a row for every line of both versions. */
  async loadRows() {
    const { site, range } = this;
    const ids = [this.element.dataset.old, this.element.dataset.new];
    const versions = await Promise.all([
      loadFile(site, ids[0], range.from),
      loadFile(site, ids[1], range.to),
    ]);
    if (!this.#versions) {
      const shown = this.#rows ?? readRows(this.code);
      if (ids.some((id, side) => id && !versions[side]) || !shown.every((row) => isIn(versions, row)))
        await site.reload();
      this.#versions = versions;
      this.#rows = diffRows(versions[0], versions[1]);
      if (range.credits) addCredits(this.#rows, versions, range.from, range.to);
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

  /** Expands, and keeps the first line in view where it is. @param {number} first @param {number} last */
  async #expandInPlace(first, last) {
    const top = (/** @type {Element} */ row) => row.getBoundingClientRect().top;
    const header = this.element.querySelector("summary")?.getBoundingClientRect().bottom ?? 0;
    const read = findAll(this.code, "[data-n]").find((row) => top(row) >= Math.max(header, 0));
    const before = read ? top(read) : innerHeight;
    await this.#expand(first, last);
    const rows = findAll(this.code, "[data-n]");
    const same = rows.find((row) => Number(row.dataset.n) >= Number(read?.dataset.n)) ?? rows.at(-1);
    if (same && before < innerHeight) scrollBy(0, top(same) - before);
  }

  /**
   * Expands, and moves the focus from the arrow, which is gone then, to the like one or else to the new lines.
   * @param {HTMLElement} arrow @param {number} first @param {number} last
   */
  async #expandByArrow(arrow, first, last) {
    await this.#expandInPlace(first, last);
    const beside = `[data-expand^="${last + 1} "], [data-expand$=" ${first - 1}"]`;
    const arrows = findAll(this.code, beside);
    const [line] = this.lines("R", first, first);
    if (line) line.tabIndex = -1;
    const next = arrows.find((one) => one.textContent === arrow.textContent) ?? arrows[0] ?? line;
    next?.focus({ preventScroll: true });
  }

  /** @param {HTMLElement} toggle */
  #toggleWhole(toggle) {
    this.element.querySelector("details")?.setAttribute("open", "");
    const whole = this.#expanded.some(([, last]) => last === Number.POSITIVE_INFINITY);
    this.#expanded = [];
    toggle.ariaPressed = String(!whole);
    this.#expandInPlace(0, whole ? 0 : Number.POSITIVE_INFINITY);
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
    this.code.innerHTML = hunksHtml(rows, hunks, total, { split, lineLimit, site: this.site });
    const changes = (/** @type {Row[]} */ some) => some.some((row) => row.sign !== " ");
    const remark =
      changes(this.#rows) && !changes(rows)
        ? "Only white space changed, and that is hidden."
        : !this.element.querySelector("details > .wl-remark") &&
          describe(this.#versions ?? [], changes(rows));
    if (remark) this.code.prepend(el("p", { class: "wl-remark" }, remark));
    delete this.element.dataset.deferred;
    this.#stale = false;
    markDefinitions(this);
    this.onDrawn();
  }
}

/**
 * Tells whether the row's text is in these versions. A static page of an earlier build may have compared
 * others.
 * @param {(FileVersion | null)[]} versions @param {Row} row
 */
function isIn([before, after], row) {
  const line = row.sign === "-" ? before?.lines[row.old - 1] : after?.lines[row.new - 1];
  return line && textOf(line.html).startsWith(textOf(row.html).replace(/\n$/, ""));
}

/**
 * Returns a remark on the file that its lines alone would not tell, if there is one.
 * @param {(FileVersion | null)[]} versions @param {boolean} hasLines
 */
export function describe(versions, hasLines) {
  const files = versions.flatMap((version) => version ?? []);
  const [first, second] = new Set(files.flatMap((file) => file.remark ?? []));
  if (second) return `${first} → ${second.replace(`${first.split(": ")[0]}: `, "")}`;
  if (hasLines || !files.length) return first ?? files.at(-1)?.note;
  return files[1] && (!first || files[0].remark === files[1].remark)
    ? "Same content under a new name."
    : (first ?? "Empty file.");
}
