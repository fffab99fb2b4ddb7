/** The search page: keeps the query and filters in the URL, and the keyboard in the results. */

import { find, findAll, painted, showFailure } from "../lib/dom.js";
import { findVersion } from "../lib/versions.js";
import { results } from "../search/results.js";

/** @param {import("../lib/site.js").Page} page */
export async function start({ element, site }) {
  const box = find(element, ".wl-search input", HTMLInputElement);
  const filters = find(element, ".wl-filters", HTMLFormElement);
  const output = find(element, ".wl-results");
  const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([box, ...filters.elements]);
  const given = new URLSearchParams(location.search);
  box.value = given.get("q") ?? "";
  // The page has preloaded these. A failure is reported by the search that needs them.
  site.paths().catch(() => {});

  const { versions } = await site.index();
  const later = [];
  for (const field of fields.slice(1)) {
    const typed = given.get(field.name) ?? "";
    if (field.name !== "from" && field.name !== "to") {
      field.value = typed;
      continue;
    }
    const chosen = typed && versions[findVersion(typed, versions)];
    if (chosen) field.append(new Option(chosen, chosen, true, true));
    // Laying out every version would hold up the first results.
    const fill = () => {
      const { value } = field;
      field.replaceChildren(field.children[0], ...versions.map((version) => new Option(version)));
      field.value = value;
    };
    later.push(fill);
  }

  let latest = 0;
  const search = async () => {
    const turn = ++latest;
    const query = new URLSearchParams(
      fields.filter((field) => field.value).map(({ name, value }) => [name, value]),
    );
    history.replaceState(history.state, "", query.size ? `?${query}` : location.pathname);
    output.ariaBusy = "true";
    try {
      const found = await results(site, query);
      if (turn === latest) output.replaceChildren(...found);
    } catch (error) {
      if (turn === latest) showFailure(output, error, search);
    }
    if (turn === latest) output.ariaBusy = "false";
  };

  element.addEventListener("input", search);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    await search();
    output.querySelector("a")?.focus();
  });
  element.addEventListener("keydown", (event) => {
    const stops = [box, ...findAll(output, "a[href]")];
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    const step = { ArrowDown: 1, ArrowUp: -1, Escape: -at }[event.key];
    if (at < 0 || !step) return;
    event.preventDefault();
    stops[at + step]?.focus();
  });
  if (!box.value) box.focus();
  await search();
  await painted();
  for (const fill of later) fill();
}
