/** Paths as people type and paste them. `tests/history/path_cases.json` holds this and `history/events.py` together. */

import { byText } from "./text.js";

/** @typedef {{package: string}} Site */

const AROUND_PATH = /^(File )?["'`]?(\.?\/)*|["'`]?((:|#L|, line )\d[^/]*)?$/g;

/** Returns the line that was named after a path, or 0. @param {string} typed */
export const lineIn = (typed) => Number(typed.match(/(?::|#L|, line )(\d+)[^/\\]*$/)?.[1] ?? 0);

/**
 * Returns a function that rates how well a path fits: 0 as a whole, 1 by its last parts or a pattern, 2 as
 * the end of a longer path that was pasted, 3 by a fragment, and -1 not at all.
 * @param {string} typed @param {Site} site
 */
function fitOf(typed, { package: packageName }) {
  const name = packageName.replaceAll("-", "[-_.]+");
  const wanted = typed
    .trim()
    .replaceAll("\\", "/")
    .replace(AROUND_PATH, "")
    .toLowerCase()
    .replace(
      new RegExp(`(^|.*/)${name}-[^/]+\\.(dist-info|data)(?=/|$)`),
      `${packageName.replaceAll("-", "_")}.$2`,
    )
    .replace(new RegExp(`^${name}-\\d[^/]*/`), "");
  const pattern = wanted
    .replace(/[.+^${}()|[\]]/g, "\\$&")
    .replace(/\*+/g, ".*")
    .replaceAll("?", ".");
  const ending = new RegExp(`/${pattern}$`);
  return (/** @type {string} */ path) => {
    const folded = `/${path.toLowerCase().replaceAll("\\", "/")}`;
    const tests = [
      folded === `/${wanted}`,
      ending.test(folded),
      `/${wanted}`.endsWith(folded),
      folded.includes(wanted),
    ];
    return wanted ? tests.indexOf(true) : -1;
  };
}

/**
 * Returns the test of a filter's field, which lets all paths through while it is empty.
 * @param {string} typed @param {Site} site
 */
export function pathFilter(typed, site) {
  const fit = fitOf(typed, site);
  // A release's page has the names as shipped, with the version that `fitOf` takes out of what is typed.
  const plain = (/** @type {string} */ path) => path.replace(/^([^/-]+)-[^/]+(?=\.(dist-info|data)\/)/, "$1");
  return (/** @type {string} */ path) => !typed.trim() || fit(path) >= 0 || fit(plain(path)) >= 0;
}

/**
 * Lists every path that fits, best first.
 * @param {string} typed @param {import("./site.js").Path[]} paths @param {Site} site
 */
export function matchPaths(typed, paths, site) {
  const fit = fitOf(typed, site);
  const found = paths.map((file) => ({ file, tier: fit(file.path) })).filter(({ tier }) => tier >= 0);
  // Of the paths that end a pasted one, only the longest is meant.
  const longest = Math.max(...found.filter(({ tier }) => tier % 2 === 0).map(({ file }) => file.path.length));
  return found
    .filter(({ file, tier }) => tier !== 2 || file.path.length === longest)
    .map(({ file, tier }) => {
      const inName = file.path
        .slice(file.path.lastIndexOf("/") + 1)
        .toLowerCase()
        .includes(typed.toLowerCase());
      const ranks = [tier, !file.path.endsWith(typed), !inName, Boolean(file.lastHeldBy)];
      return { file, tier, rank: ranks.map(Number).join("") };
    })
    .sort(
      (a, b) => byText(a.rank, b.rank) || b.file.events - a.file.events || byText(a.file.path, b.file.path),
    );
}
