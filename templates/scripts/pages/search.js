/** The search page: keeps the query and filters in the URL. */

import { find, notice, painted, showFailure } from "../lib/dom.js";
import { followQuery, keepPlace, queryOf, queryPart } from "../lib/place.js";
import { findVersion } from "../lib/versions.js";
import { startResultKeys, takeQuery } from "../search/box.js";
import { findUnindexed } from "../search/index.js";
import { results } from "../search/results.js";

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const { element, site } = page;
  const box = takeQuery(page);
  const output = find(element, ".wl-results");
  const filters = /** @type {HTMLSelectElement[]} */ ([
    ...find(element, ".wl-filters", HTMLFormElement).elements,
  ]);
  const pickers = filters.filter(({ name }) => name === "from" || name === "to");
  const given = new URLSearchParams(queryOf(location));
  site.prefetch("index", "paths", "tracks");
  findUnindexed(site).catch(() => {}); // fetched now, and reported by the answer that needs it
  for (const field of filters) field.value = given.get(field.name) ?? "";
  // Laying out every version would hold up the first results, so only the chosen ones are there at first.
  for (const picker of pickers.filter(({ name }) => given.get(name))) {
    const { versions } = await site.index();
    const chosen = versions[findVersion(given.get(picker.name) ?? "", versions)];
    if (chosen) picker.append(new Option(chosen, chosen, true, true));
    else {
      const remark = notice(
        `This site has no release ${given.get(picker.name)}, so the list is not limited by it.`,
      );
      output.before(remark);
      picker.addEventListener("input", () => remark.remove());
    }
  }

  let latest = 0;
  let shown = "";
  /** @param {unknown} state what the browser's history holds of the reader's place */
  const search = async (state = null) => {
    const turn = ++latest;
    const query = new URLSearchParams(
      [box, ...filters].flatMap(({ name, value }) => (value ? [[name, value]] : [])),
    );
    history.replaceState(state, "", location.pathname + queryPart(Object.fromEntries(query)));
    shown = queryOf(location);
    output.ariaBusy = "true";
    try {
      const found = await results(site, query);
      if (turn === latest) output.replaceChildren(found);
    } catch (error) {
      if (turn === latest) showFailure(output, error, () => search());
    }
    if (turn === latest) output.ariaBusy = "false";
  };

  element.addEventListener("input", () => search());
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    await search();
    output.querySelector("a")?.focus();
  });
  startResultKeys(page);
  if (!box.value) box.focus();
  await search(history.state);
  followQuery(page, () => shown);
  keepPlace(page);
  const [{ versions }] = await Promise.all([site.index(), painted()]);
  for (const picker of pickers) {
    const { value } = picker;
    picker.replaceChildren(picker.children[0], ...versions.map((version) => new Option(version)));
    picker.value = value;
  }
}
