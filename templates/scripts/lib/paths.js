/** Paths as people type them. The twin of `match_paths` in `history/events.py`. */

import { byText } from "./text.js";

/** @typedef {import("./site.js").Path} Path */

/**
 * Every path that fits, best first. `tier` is 0 for the whole path, 1 for whole trailing parts, 2 for a fragment.
 * @param {string} typed @param {Path[]} paths @param {string} packageName
 */
export function matchPaths(typed, paths, packageName) {
  const name = packageName.replaceAll("-", "[-_.]+");
  const wanted = typed
    .trim()
    .toLowerCase()
    .replaceAll("\\", "/")
    .replace(/^(\.?\/)+/, "")
    .replace(new RegExp(`^${name}-[^/]+\\.(dist-info|data)(?=/|$)`), `${packageName.replaceAll("-", "_")}.$1`)
    .replace(new RegExp(`^${name}-\\d[^/]*/`), "");
  const matches = [];
  for (const file of wanted ? paths : []) {
    const folded = `/${file.path.toLowerCase().replaceAll("\\", "/")}`;
    if (!folded.includes(wanted)) continue;
    const tier = folded === `/${wanted}` ? 0 : folded.endsWith(`/${wanted}`) ? 1 : 2;
    const inName = folded.slice(folded.lastIndexOf("/")).includes(wanted);
    const ranks = [tier, !file.path.endsWith(typed), !inName, Boolean(file.fate)];
    matches.push({ file, tier, rank: ranks.map(Number).join("") });
  }
  return matches.sort(
    (a, b) => byText(a.rank, b.rank) || b.file.events - a.file.events || byText(a.file.path, b.file.path),
  );
}
