/** The lines behind one search hit, each linked to its place in the release's diff. */

import { markWords, textOf } from "../diff/line-html.js";
import { linesAt, loadTracks } from "../diff/weave.js";
import { el, showFailure } from "../lib/dom.js";
import { count } from "../lib/text.js";
import { wordsIn } from "../lib/words.js";

const LINES_SHOWN = 4;

/**
 * @param {HTMLElement} container @param {import("../lib/site.js").Site} site @param {import("../lib/site.js").Path} file
 * @param {string} version @param {string[]} terms @param {string} only "added", "removed" or nothing
 */
export async function showExcerpt(container, site, file, version, terms, only) {
  try {
    const [tracks, { versions, gaps }] = await Promise.all([loadTracks(site, file.id), site.index()]);
    const hasDiff = versions.find((_, release) => !gaps.includes(release)) !== version;
    const links = changedLines(tracks, file.id, version)
      .filter(({ side }) => only !== (side === "R" ? "removed" : "added"))
      .map((line) => ({
        ...line,
        held: terms.filter((term) => wordsIn(textOf(line.html).replace(/\n$/, "")).has(term)),
      }))
      .filter(({ held }) => held.length)
      .sort((a, b) => b.held.length - a.held.length)
      .map(({ side, number, html }) => {
        const href = hasDiff
          ? site.releaseUrl(version, `f-${file.id}-${side}${number}`)
          : site.viewUrl(file, version, number);
        const code = el("span");
        code.innerHTML = markWords(html, new Set(terms.flatMap((term) => term.split("."))));
        const sign = side === "R" ? "+" : "−";
        return el("a", { class: side === "R" ? "a" : "d", href }, el("span", {}, `${number} ${sign}`), code);
      });
    container.replaceChildren(...links.slice(0, LINES_SHOWN));
    const more = links.length - LINES_SHOWN;
    if (more > 0)
      container.append(
        el(
          "details",
          { class: "wl-more" },
          el("summary", {}, count(more, "more line")),
          ...links.slice(LINES_SHOWN),
        ),
      );
  } catch (error) {
    showFailure(container, error, () => showExcerpt(container, site, file, version, terms, only));
  }
}

/** @param {import("../diff/weave.js").Track[]} tracks @param {string} id @param {string} version */
function changedLines(tracks, id, version) {
  return tracks.flatMap((track) => {
    const step = track.steps.findIndex((one) => one.version === version && one.id === id);
    if (step < 0) return [];
    const removed = linesAt(track, step - 1).filter((line) => line.removed === step);
    const added = linesAt(track, step).filter((line) => line.added === step);
    const lines = [
      ...removed.map((line) => ({ ...line, side: "L" })),
      ...added.map((line) => ({ ...line, side: "R" })),
    ];
    return lines.sort((a, b) => a.at - b.at);
  });
}
