/** The lines behind one search hit, each linked to its place in the release's diff. */

import { markWords, textOf } from "../diff/line-html.js";
import { loadStep } from "../diff/weave.js";
import { el, showFailure } from "../lib/dom.js";
import { count, escapeHtml, visible } from "../lib/text.js";
import { wordsIn } from "../lib/words.js";

const LINES_SHOWN = 4;
const LONGEST_SHOWN = 300;

/**
 * @param {HTMLElement} container @param {import("../lib/site.js").Site} site @param {import("./index.js").Hit} hit
 * @param {string[]} terms @param {string} only "added", "removed" or nothing
 */
export async function showExcerpt(container, site, hit, terms, only) {
  try {
    const { file, version, release } = hit;
    const hasDiff = release > (await site.index()).gaps.filter((gap) => gap < release).length;
    const links = (await changedLines(site, hit))
      .filter(({ side }) => only !== (side === "R" ? "removed" : "added"))
      .map((line) => {
        const text = textOf(line.html).replace(/\n$/, "");
        const mayHold = /[^ -~\t]/.test(text) || terms.some((term) => text.toLowerCase().includes(term));
        const words = mayHold ? wordsIn(text) : new Set();
        return { ...line, text, held: terms.filter((term) => words.has(term)) };
      })
      .filter(({ held }) => held.length)
      .sort((a, b) => b.held.length - a.held.length || a.number - b.number)
      .map(({ side, number, html, text, held }) => {
        const href = hasDiff
          ? site.releaseUrl(version, `f-${file.id}-${side}${number}`)
          : site.viewUrl(file, version, number);
        const code = el("span");
        const shown = text.length > LONGEST_SHOWN ? around(text, held[0]) : html;
        code.innerHTML = markWords(shown, new Set(terms.flatMap((term) => term.split("."))));
        const sign = side === "R" ? "+" : "−";
        return el("a", { class: side === "R" ? "a" : "d", href }, el("span", {}, `${number} ${sign}`), code);
      });
    const more = links.splice(LINES_SHOWN);
    const fold = el("details", { class: "wl-more" }, el("summary", {}, count(more.length, "more line")));
    for (const link of more) fold.append(link);
    container.replaceChildren(...links, more.length ? fold : "");
  } catch (error) {
    showFailure(container, error, () => showExcerpt(container, site, hit, terms, only));
  }
}

/** The part of a long line that holds the word. @param {string} text @param {string} word */
function around(text, word) {
  const start = Math.max(text.toLowerCase().indexOf(word) - LONGEST_SHOWN / 3, 0);
  const end = start + LONGEST_SHOWN;
  return escapeHtml(visible(`${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`));
}

/** @param {import("../lib/site.js").Site} site @param {import("./index.js").Hit} hit */
async function changedLines(site, { track, step }) {
  const sides = await Promise.all([loadStep(site, track, step - 1), loadStep(site, track, step)]);
  return sides.flatMap(({ lines }, side) =>
    lines.flatMap(({ html, life }, at) =>
      (side ? life.added : life.removed)?.step === step ? [{ html, side: "LR"[side], number: at + 1 }] : [],
    ),
  );
}
