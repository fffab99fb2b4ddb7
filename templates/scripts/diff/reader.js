/** Reading many diffs: the toolbar, the list of files that follows the scroll, and the keys. */

import { button, el, find, findAll, html, isPlainKey } from "../lib/dom.js";
import { pathFilter } from "../lib/paths.js";
import { startCopying } from "./copy.js";
import { startLineLinks } from "./line-links.js";
import { preferenceButtons } from "./preferences.js";
import { startSignatureMarks } from "./signature-marks.js";

/** @typedef {import("./file-diff.js").FileDiff} FileDiff */

// A file is being read once its top is this near to where a link to it would put it.
const NEARLY = 16;

/** Lists the paths in a file's heading, which may be `a → b` or `{a → b}/c`. @param {string} name */
const pathsIn = (name) => name.replace(/^\{(.*) → (.*?)\}(\/.*)/, "$1$3 → $2$3").split(" → ");

/** @param {import("../lib/site.js").Page} page @param {FileDiff[]} files */
export async function startReader(page, files) {
  const { element, site, signal } = page;
  const sections = findAll(element, ".wl-files > .wl-file");
  const names = sections.map((section) => find(section, ".wl-file-name").textContent ?? "");
  const links = sections.map((section, at) => {
    const status = section.querySelector("summary .wl-label")?.textContent;
    const cut = names[at].lastIndexOf("/") + 1;
    const name = html`${names[at].slice(cut)}<small>${names[at].slice(0, cut)}</small>`;
    return el("a", { href: `#${section.id}`, "data-status": status }, name);
  });
  const list = el("div", {}, ...links);
  const filter = el("input", {
    type: "text",
    placeholder: "Filter files",
    "aria-label": "Filter the files below",
  });
  const tally = el("output");
  const applyFilter = () => {
    const fits = pathFilter(filter.value, site);
    for (const [at, name] of names.entries())
      links[at].hidden = sections[at].hidden = !pathsIn(name).some(fits);
    tally.value =
      filter.value && `${sections.filter((one) => !one.hidden).length} of ${sections.length} files`;
  };
  filter.addEventListener("input", applyFilter);

  const foldAll = button("Fold all", () => {
    const open = foldAll.textContent !== "Fold all";
    for (const section of sections) find(section, "details", HTMLDetailsElement).open = open;
    foldAll.textContent = open ? "Fold all" : "Unfold all";
  });
  const keys = html`<span class=wl-keys><kbd>j</kbd> <kbd>k</kbd> file · <kbd>[</kbd> <kbd>]</kbd> release`;
  find(element, ".wl-reader").prepend(html`
    <div class="wl-bar wl-toolbar">${filter}${preferenceButtons(page, files)}${foldAll}${tally}${keys}</div>
    <nav class=wl-outline aria-label="Changed files">${list}</nav>`);

  /** Returns the position of the file being read among those shown, or -1 above them all. */
  const reading = () => {
    const shown = sections.filter((section) => !section.hidden);
    const top = (/** @type {HTMLElement} */ section) => section.getBoundingClientRect().top;
    const line = shown.length && Number.parseFloat(getComputedStyle(shown[0]).scrollMarginTop) + NEARLY;
    // Near the page's end a file cannot scroll up to the reading line, so the keys mark theirs by focus.
    const focused = shown.findIndex(
      (section) => section.matches(":focus-within") && top(section) > 0 && top(section) < innerHeight,
    );
    return { shown, at: focused >= 0 ? focused : shown.findLastIndex((section) => top(section) <= line) };
  };
  const followScroll = () => {
    const { shown, at } = reading();
    const link = links[sections.indexOf(shown[Math.max(at, 0)])];
    if (!link || link.ariaCurrent === "true") return;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    link.ariaCurrent = "true";
    list.scrollTop = link.offsetTop - list.clientHeight / 2;
  };
  addEventListener("scroll", followScroll, { passive: true, signal });

  const moveByKey = (/** @type {KeyboardEvent} */ event) => {
    const step = { j: 1, k: -1 }[event.key];
    if (!step || !isPlainKey(event)) return;
    const { shown, at } = reading();
    const section = shown[at + step];
    section?.scrollIntoView();
    section?.querySelector("summary")?.focus({ preventScroll: true });
    followScroll();
  };
  addEventListener("keydown", moveByKey, { signal });
  startCopying(page, files);
  startSignatureMarks(element);
  await startLineLinks(page, files, (section) => {
    if (section.hidden) {
      filter.value = "";
      applyFilter();
    }
    section.querySelector("summary")?.focus({ preventScroll: true });
  });
}
