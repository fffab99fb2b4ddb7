/** The search box on every page, and the suggestions below it. */

import { el, find, findAll, html, isPlainKey } from "../lib/dom.js";
import { framesOnly, isTraceback } from "../lib/frames.js";
import { matchPaths } from "../lib/paths.js";
import { queryOf, queryPart, stored, thisVisit } from "../lib/place.js";
import { Site } from "../lib/site.js";
import { findDefinitions } from "../lib/symbols.js";
import { findVersion } from "../lib/versions.js";
import { queryTerms } from "../lib/words.js";
import { fileUrl } from "./answers.js";
import { complete } from "./index.js";

/** @typedef {{text: string, note: string, href: string}} Suggestion */

/**
 * Suggests the query with its last word completed.
 * @param {Site} site @param {string} query @returns {Promise<string[]>}
 */
export async function completions(site, query) {
  const [, head, last] = query.match(/^(.*\s)?(\S+)$/) ?? [];
  const [term, ...more] = queryTerms(last ?? "");
  if (!term || more.length) return [];
  const words = await complete(site, last.endsWith(".") ? `${term}.` : term);
  return words.slice(0, 6).map((word) => [...queryTerms(head ?? ""), word].join(" "));
}

/** @param {Site} site @param {string} query @returns {Promise<Suggestion[]>} */
async function suggest(site, query) {
  if (isTraceback(query))
    return [{ text: "This traceback", note: "search its frames", href: site.searchUrl(query) }];
  const asked = /** @type {const} */ ([completions(site, query), findDefinitions(site, query)]);
  const [{ versions }, paths, words, definitions] = await Promise.all([site.index(), site.paths(), ...asked]);
  const typed = versions[findVersion(query, versions)];
  const begun = query.includes(".") ? versions.filter((version) => version.startsWith(query)).reverse() : [];
  const files = matchPaths(query, paths, site).slice(0, 5);
  return [
    ...[...new Set(typed ? [typed, ...begun] : begun)]
      .slice(0, 3)
      .map((version) => ({ text: version, note: "release", href: site.releaseUrl(version) })),
    ...files.map(({ file }) => ({ text: file.path, note: file.note, href: fileUrl(site, file, query) })),
    ...definitions.slice(0, 3).map(({ name, note, href }) => ({ text: name, note, href })),
    { text: query, note: "search all changes", href: site.searchUrl(query) },
    ...words.map((word) => ({ text: word, note: "word", href: site.searchUrl(word) })),
  ];
}

/** Puts the URL's query into the box, which it returns. @param {import("../lib/site.js").Page} page */
export function takeQuery({ element }) {
  const box = find(element, ".wl-search input", HTMLInputElement);
  box.value ||= framesOnly(new URLSearchParams(queryOf(location)).get("find") ?? "").replace(
    /\s*\n\s*/g,
    " ",
  );
  return box;
}

/**
 * Lets the arrows and Escape move between the box and the results.
 * @param {import("../lib/site.js").Page} page
 */
export function startResultKeys({ element }) {
  element.addEventListener("keydown", (event) => {
    if (!["ArrowDown", "ArrowUp", "Escape"].includes(event.key) || event.defaultPrevented) return;
    const stops = findAll(element, ".wl-search input, .wl-results :is(a, summary, button)").filter((stop) =>
      stop.checkVisibility(),
    );
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    const step = { ArrowDown: 1, ArrowUp: -1, Escape: -at }[event.key];
    if (at < 0 || !step) return;
    event.preventDefault();
    stops[at + step]?.focus();
  });
}

/**
 * Keeps what is being typed through a reload, which the page may start by itself after a rebuild.
 * @param {HTMLInputElement} input @param {AbortSignal} signal
 */
function keepTyped(input, signal) {
  const key = "wheelog typed";
  const save = () =>
    stored("sessionStorage", key, { text: document.activeElement === input ? framesOnly(input.value) : "" });
  addEventListener("pagehide", save, { signal });
  // A query in the address is the page's to put there.
  const isReload = thisVisit()?.type === "reload" && !new URLSearchParams(queryOf(location)).has("find");
  input.value = (isReload && stored("sessionStorage", key)?.text) || "";
  if (input.value) input.focus();
}

/** @param {import("../lib/site.js").Page} page */
export function startSearchBox({ element, site, signal }) {
  const form = find(element, ".wl-search", HTMLFormElement);
  const input = find(form, "input", HTMLInputElement);
  const focusOnSlash = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "/" || !isPlainKey(event)) return;
    event.preventDefault();
    event.stopPropagation(); // the theme wants the same key
    input.focus();
    input.select();
  };
  addEventListener("keydown", focusOnSlash, { capture: true, signal });
  // The browser's own submission would send the text to the host.
  form.addEventListener("submit", (event) => event.preventDefault());
  input.addEventListener("paste", (event) => {
    // Only the clipboard still has the line breaks that tell a frame's source from a message.
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (!isTraceback(pasted)) return;
    event.preventDefault();
    input.value = framesOnly(pasted);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
  if (element.dataset.kind === "search") return; // that page shows whole results as you type
  // The home page of a site with one package searches that package's own page.
  const [only, ...others] = (element.dataset.kind === "home" && element.dataset.packages?.split(" ")) || [];
  if (only && !others.length) site = new Site(new URL(`${only}/`, location.href));
  form.addEventListener("submit", () => {
    const onHome = location.pathname + queryPart({ find: input.value });
    location.assign(others.length ? onHome : site.searchUrl(input.value));
  });
  keepTyped(input, signal);
  if (others.length) return; // asking every package at each key would load too much

  const list = el("div", { id: "wl-suggestions", class: "wl-suggestions" });
  Object.assign(list, { role: "listbox", ariaLabel: "Suggestions" });
  form.append(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  let chosen = -1;

  /** @param {number} position */
  const choose = (position) => {
    chosen = position;
    for (const [at, option] of [...list.children].entries()) option.ariaSelected = String(at === chosen);
    input.setAttribute("aria-activedescendant", list.children[chosen]?.id ?? "");
  };
  /** @param {Suggestion[]} suggestions */
  const show = (suggestions) => {
    const options = suggestions.map(({ text, note, href }, at) => {
      const content = html`<span>${text}</span><small>${note}</small>`;
      return el("a", { id: `wl-option-${at}`, role: "option", href, tabindex: -1 }, content);
    });
    list.replaceChildren(...options);
    list.hidden = !options.length;
    input.ariaExpanded = String(!list.hidden);
    choose(-1);
  };
  const update = async () => {
    const query = input.value.trim();
    const failed = (/** @type {Error} */ error) => [
      { text: error.message, note: "try again", href: site.searchUrl(query) },
    ];
    const suggestions = query ? await suggest(site, query).catch(failed) : [];
    if (query === input.value.trim() && document.activeElement === input) show(suggestions);
  };

  show([]);
  if (input.value) update();
  input.addEventListener("input", update);
  input.addEventListener("focus", update);
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the list open for the click
  input.addEventListener("keydown", (event) => {
    const slots = list.children.length + 1;
    const link = list.children[chosen];
    if (list.hidden && event.key !== "Escape") return;
    if (event.key === "ArrowDown") choose(((chosen + 2) % slots) - 1);
    else if (event.key === "ArrowUp") choose(((chosen + slots) % slots) - 1);
    else if (event.key === "Enter" && link instanceof HTMLElement) link.click();
    else if (event.key === "Escape") list.hidden ? input.blur() : show([]);
    else return;
    event.preventDefault();
  });
}
