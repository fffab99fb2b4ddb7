/** The lines behind one search hit, each linked to its place in the release's diff. */

import { markWords, textOf } from "../diff/line-html.js";
import { loadStep } from "../diff/weave.js";
import { el, html } from "../lib/dom.js";
import { count, escapeHtml, visible } from "../lib/text.js";
import { wordsIn } from "../lib/words.js";

const LINES_SHOWN = 4;
const LONGEST_SHOWN = 300;

/**
 * @param {import("../lib/site.js").Site} site @param {import("./index.js").Hit} hit
 * @param {string[]} terms @param {string} only "added", "removed" or nothing
 */
export async function excerptOf(site, { file, version, track, step }, terms, only) {
  const hasDiff = track.tree.previous(version);
  const sides = await Promise.all([
    loadStep(site, track, track.steps[step].base),
    loadStep(site, track, step),
  ]);
  const found = sides.flatMap(({ lines }, side) =>
    lines.flatMap((line, at) => {
      const moments = side ? [line.life.added] : line.life.removed;
      if (only === (side ? "removed" : "added") || !moments.some((moment) => moment.step === step)) return [];
      const text = textOf(line.html).replace(/\n$/, "");
      const mayHold = /[^ -~\t]/.test(text) || terms.some((term) => text.toLowerCase().includes(term));
      const held = mayHold ? [...wordsIn(text)].filter((word) => terms.includes(word)) : [];
      const shown = held.length && text.length > LONGEST_SHOWN ? around(text, held[0]) : line.html;
      return held.length ? { side, number: at + 1, shown, held: held.length } : [];
    }),
  );
  found.sort((a, b) => b.held - a.held || a.number - b.number);
  const links = found.map(({ side, number, shown }) => {
    const anchor = `f-${file.id}-${"LR"[side]}${number}`;
    const href = hasDiff ? site.releaseUrl(version, anchor) : site.viewUrl(file, version, number);
    const code = el("span");
    code.innerHTML = markWords(shown, new Set(terms.flatMap((term) => term.split("."))));
    return el("a", { class: "da"[side], href }, el("span", {}, `${number} ${"−+"[side]}`), code);
  });
  const more = links.splice(LINES_SHOWN);
  const fold = html`<details class=wl-more><summary>${count(more.length, "more line")}</summary>${more}`;
  return html`${links}${more.length && fold}`;
}

/** Returns the part of a long line that holds the word. @param {string} text @param {string} word */
function around(text, word) {
  const start = Math.max(text.toLowerCase().indexOf(word) - LONGEST_SHOWN / 3, 0);
  const end = start + LONGEST_SHOWN;
  return escapeHtml(visible(`${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`));
}
