/** What a file's diff gains each time it is drawn: links from its hunks to definitions, and marks on moved code. */

import { el, findAll } from "../lib/dom.js";
import { shortName, symbolUrl } from "../lib/symbols.js";
import { changedOutline, innermost, wholeOutline } from "./outline.js";
import { loadFile } from "./weave.js";

/** @typedef {import("./file-diff.js").FileDiff} FileDiff */
/** @typedef {[anchor: string, last: number, ...edits: number[]]} Side of a move, as in `site/data/moves.py` */

/** @param {FileDiff} file */
export function markDefinitions(file) {
  const moves = file.element.closest("wheelog-page")?.getAttribute("data-moves");
  if (moves) markMoves(file, JSON.parse(moves));
  // The diff reads as well without these links, so a failure to load them is no news.
  linkHunks(file).catch(() => {});
}

/** @param {FileDiff} file @param {Side[][]} moves */
function markMoves({ element, code }, moves) {
  const split = (/** @type {string} */ anchor) => anchor.split(/-[LR]/);
  for (const [side, rowsOfSide] of [".d", ".a"].entries()) {
    const own = moves.filter((move) => split(move[side][0])[0] === element.id);
    const rows = new Map((own.length ? findAll(code, rowsOfSide) : []).map((row) => [numberOf(row), row]));
    for (const move of own) {
      const [anchor, last, ...edits] = move[side];
      const first = Number(split(anchor)[1]);
      for (let line = first; line <= last; line++) {
        rows.get(line)?.classList.add(edits.includes(line) ? "wl-moved-edit" : "wl-moved");
      }
      const [otherAnchor, otherLast, ...otherEdits] = move[1 - side];
      const [section, otherFirst] = split(otherAnchor);
      const link = el(
        "a",
        { class: "wl-move", href: `#${otherAnchor}` },
        `${side ? "Moved from" : "Moved to"} lines ${otherFirst}–${otherLast}`,
        section !== element.id && ` of ${pathOf(section, side)}`,
        edits.length + otherEdits.length > 0 && ", with edits",
      );
      rows.get(first)?.append(link);
    }
  }
}

/** @param {string} section @param {number} wantsOld a renamed file's name has both paths */
function pathOf(section, wantsOld) {
  const name = document.getElementById(section)?.querySelector(".wl-file-name")?.textContent ?? "";
  return name.split(" → ").at(wantsOld ? 0 : -1);
}

/** @param {HTMLElement} row */
const numberOf = ({ dataset }) => Number(dataset.n ?? dataset.o);

/**
 * Links each hunk's header to a definition. Git's header names the nearest line above the hunk that starts
 * with a letter: a method's class, or even the function before. Its text stays, and the link leads to the
 * definition that the hunk changes.
 * @param {FileDiff} file
 */
async function linkHunks(file) {
  const { code, site, element } = file;
  const ids = [element.dataset.old, element.dataset.new];
  if (!(await site.paths()).some(({ id, path }) => ids.includes(id) && path.endsWith(".py"))) return;
  const rows = findAll(code, ".h > span, .a, .d");
  const outlines = await outlinesOf(file);
  /** @type {HTMLElement | undefined} */
  let header;
  for (const row of rows) {
    if (row.localName === "span") header = row;
    else if (header?.textContent && !header.children.length && row.firstChild?.textContent?.trim()) {
      const span = innermost(outlines[Number(row.matches(".a"))], numberOf(row));
      if (!span) continue;
      const [, range, heading] = header.textContent.match(/^(@@.*?@@ ?)(.*)/s) ?? [];
      const name = shortName(span.name, span.history.depth);
      const named = heading.match(/^(?:async +)?(?:def|class) +([^\s(:[]+)/)?.[1];
      const link = el("a", {
        href: symbolUrl(site, span.history.name),
        title: `History of ${name}`,
        "aria-label": `History of ${name}`,
        "data-name": named !== name && name,
      });
      link.textContent = heading;
      header.replaceChildren(range, link);
    }
  }
}

/** Loads the outlines of the old side and of the new side. @param {FileDiff} file */
async function outlinesOf({ site, element, range: { from, to } }) {
  const isOneStep = (await site.tree()).previous(to) === from;
  /** @param {"old" | "new"} side @param {string} version */
  const outline = async (side, version) => {
    const id = element.dataset[side];
    if (id && isOneStep) return changedOutline(site, id, to, side);
    const file = await loadFile(site, id, version);
    return file ? wholeOutline(site, file) : [];
  };
  return Promise.all([outline("old", from), outline("new", to)]);
}
