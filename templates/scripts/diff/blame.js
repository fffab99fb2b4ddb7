/** A file at one release, with the release that last changed each line. */

import { el, find, findAll, html, notice } from "../lib/dom.js";
import { followQuery } from "../lib/place.js";
import { creditOf } from "./credits.js";
import { describe } from "./file-diff.js";
import { lineHtml } from "./hunks.js";
import { shortened } from "./line-html.js";
import { startLineLinks } from "./line-links.js";
import { loadStep, renamesOf, stepAt, tracksOf } from "./weave.js";

/** @param {import("../lib/site.js").Page} page @param {string} id @param {string} version */
export async function showBlame(page, id, version) {
  const { element, site } = page;
  const container = find(element, ".wl-blame");
  site.prefetch("tracks", "paths");
  const [index, releases] = await Promise.all([site.index(), site.releases()]);
  const [tracks, paths] = await Promise.all([tracksOf(site, id), site.paths()]);
  followQuery(page);
  const release = index.versions.indexOf(version);
  // The file under this path or, failing that, one that had this path in another release.
  const held = tracks.filter((track) => track.steps[stepAt(track, version)]?.held);
  const track = held.find((one) => one.steps[stepAt(one, version)].id === id) ?? held.at(-1);
  if (!track || releases[version].gap) {
    const { gap } = releases[version] ?? {};
    const lack = gap ? `${version} is skipped: ${gap}.` : `Release ${version} does not hold this file.`;
    const why = release < 0 ? `There is no release ${version} here.` : lack;
    return container.replaceChildren(notice(`${why} Choose another above.`));
  }

  const file = await loadStep(site, track, stepAt(track, version));
  const { steps } = track;
  const code = el("div", { class: "wl-code", style: `--rows:${file.lines.length}` });
  const creditFor = (/** @type {import("./weave.js").Moment} */ { step, number }) => {
    // A first release has no diff, so its lines are shown in its file.
    const then =
      !track.tree.previous(steps[step].version) && paths.find((path) => path.id === steps[step].id);
    return {
      ...creditOf(steps[step], `R${number}`),
      href: then ? site.viewUrl(then, steps[step].version, number) : undefined,
    };
  };
  const draw = (/** @type {number} */ lineLimit) => {
    const lines = file.lines.map(({ html: line, life: { added } }, at) => {
      const first = file.lines[at - 1]?.life.added.step !== added.step;
      const credit = first ? creditFor(added) : undefined;
      const row = { old: at + 1, new: at + 1, html: shortened(line, lineLimit), credit };
      return lineHtml({ ...row, sign: " " }, { split: false, lineLimit, site }, "new");
    });
    code.innerHTML = lines.join("");
  };
  draw(index.lineLimit);
  code.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches("b.m")) draw(Number.POSITIVE_INFINITY);
  });

  const pathOf = (/** @type {string} */ wanted) => paths.find((path) => path.id === wanted)?.path;
  const name = pathOf(steps[file.step].id);
  const left = renamesOf(track).findLast(
    (step) => step.former === id && track.tree.leadsTo(step.version, version),
  );
  const renamed = left
    ? `${pathOf(id)} was renamed to ${pathOf(left.id)} in ${left.version}.`
    : `This file became ${pathOf(id)} in ${steps.find((step) => step.id === id)?.version}.`;
  const remark = describe([file], file.lines.length > 0);
  const section = el("section", { class: "wl-file" });
  section.append(html`<details open>
    <summary><span class=wl-file-name>${name} at ${version}</span> with the release that last changed each line</summary>
    ${remark && html`<p class=wl-remark>${remark}`}${code}`);
  container.replaceChildren(section);
  if (steps[file.step].id !== id) container.prepend(notice(`${renamed} In ${version} it is ${name}.`));
  /** @type {import("./line-links.js").Linkable["lines"]} */
  const lines = (_, first, last) => (first ? findAll(code, "[data-n]").slice(first - 1, last) : []);
  await startLineLinks(page, [{ element: section, onDrawn() {}, async reveal() {}, lines }]);
}
