/** A file at one release, with the release that last changed each line. */

import { el, find, findAll } from "../lib/dom.js";
import { describe } from "./file-diff.js";
import { lineHtml } from "./hunks.js";
import { shortened } from "./line-html.js";
import { startLineLinks } from "./line-links.js";
import { loadFile, loadTracks } from "./weave.js";

/** @param {import("../lib/site.js").Page} page @param {string} version */
export async function showBlame(page, version) {
  const { element, site } = page;
  const container = find(element, ".wl-blame");
  const file = await fileOnThisPage(site, element.dataset.id ?? "", version);
  if (!file) {
    const { versions } = await site.index();
    const why = versions.includes(version)
      ? `Release ${version} does not hold this file.`
      : `There is no release ${version} here.`;
    container.replaceChildren(el("p", { class: "wl-notice" }, `${why} Choose another above.`));
    return;
  }
  const { steps } = file.track;
  const code = el("div", { class: "wl-code", style: `--rows:${file.lines.length}` });
  const draw = (/** @type {number} */ lineLimit) => {
    const lines = file.lines.map(({ number, html, added }, at) => {
      const { version: credit, id } = steps[added];
      const first = file.lines[at - 1]?.added !== added;
      const row = {
        sign: /** @type {" "} */ (" "),
        old: number,
        new: number,
        html: shortened(html, lineLimit),
      };
      const style = { split: false, lineLimit, creditUrl: () => site.releaseUrl(credit, `f-${id}`) };
      return lineHtml(first ? { ...row, credit } : row, style, "new");
    });
    code.innerHTML = lines.join("");
  };
  draw((await site.index()).lineLimit);
  code.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches("b.m")) draw(Number.POSITIVE_INFINITY);
  });

  const path = (await site.paths()).find(({ id }) => id === steps[file.step].id)?.path;
  const title = el(
    "summary",
    {},
    el("span", { class: "wl-file-name" }, `${path} at ${version}`),
    " with the release that last changed each line",
  );
  const [remark] = describe([file]);
  const section = el(
    "section",
    { class: "wl-file" },
    el("details", { open: true }, title, remark && el("p", { class: "wl-remark" }, remark), code),
  );
  container.replaceChildren(section);
  /** @type {import("./line-links.js").Linkable["lines"]} */
  const lines = (_, first, last) => (first ? findAll(code, "[data-n]").slice(first - 1, last) : []);
  await startLineLinks(page, [{ element: section, onDrawn() {}, async reveal() {}, lines }]);
}

/** The file under this path or, if it had another name in that release, under that one.
 * @param {import("../lib/site.js").Site} site @param {string} id @param {string} version */
async function fileOnThisPage(site, id, version) {
  const tracks = (await loadTracks(site, id)).filter((track) => track.steps.some((step) => step.id === id));
  for (const name of new Set([id, ...tracks.flatMap((track) => track.steps.map((step) => step.id))])) {
    const file = await loadFile(site, name, version);
    if (file && tracks.includes(file.track)) return file;
  }
  return null;
}
