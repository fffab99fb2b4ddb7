/** The list of all paths: filter and sorting. */

import { find, findAll } from "../lib/dom.js";
import { pathFilter } from "../lib/paths.js";
import { count } from "../lib/text.js";

/** @param {import("../lib/site.js").Page} page */
export async function start({ element, site }) {
  const body = find(element, "tbody");
  const filter = find(element, ".wl-filter", HTMLInputElement);
  const sort = find(element, ".wl-sort", HTMLSelectElement);
  const position = new Map((await site.index()).versions.map((version, at) => [version, at]));
  const rows = findAll(body, "tr").map((row, at) => {
    const [path, changes, last] = [row.querySelector("a"), row.children[1], row.children[2]].map(
      (cell) => cell?.textContent?.trim() ?? "",
    );
    /** @type {Record<string, number>} */
    const ranks = { "": at, changes: -Number(changes), last: -(position.get(last) ?? 0) };
    return { row, path, ranks };
  });

  const applyFilter = () => {
    const fits = pathFilter(filter.value, site);
    for (const { row, path } of rows) row.hidden = !fits(path);
    const shown = rows.filter(({ row }) => !row.hidden).length;
    find(element, ".wl-bar output").textContent = filter.value && `${shown} of ${count(rows.length, "path")}`;
  };
  const applySort = () => {
    for (const { row } of rows.toSorted((a, b) => a.ranks[sort.value] - b.ranks[sort.value]))
      body.append(row);
  };
  filter.addEventListener("input", applyFilter);
  sort.addEventListener("change", applySort);
  if (filter.value) applyFilter();
  if (sort.value) applySort();
}
