/** Versions as people type them. */

/** @type {Record<string, string>} */
const PHASES = { alpha: "a", beta: "b", c: "rc", pre: "rc", preview: "rc", rev: "post", r: "post" };

/** @param {string} version */
function canonical(version) {
  return version
    .trim()
    .toLowerCase()
    .replace(/^v/, "")
    .replace(/(?<=\d)[-_](\d+)$/, "post$1")
    .replace(/[-_.]?([a-z]+)[-_.]?(\d*)/g, (_, phase, number) => `${PHASES[phase] ?? phase}${Number(number)}`)
    .replace(/\d+/g, (digits) => digits.replace(/^0+\B/, ""))
    .replace(/^([\d.!]+?)(\.0)+(?![\d.])/, "$1");
}

/**
 * Returns the position of the version that was typed, or -1.
 * @param {string} typed @param {string[]} versions
 */
export function findVersion(typed, versions) {
  if (typed.trim().toLowerCase() === "latest") return versions.length - 1;
  const wanted = canonical(typed);
  const exact = versions.indexOf(typed);
  return exact >= 0 || !/^\d/.test(wanted)
    ? exact
    : versions.findIndex((version) => canonical(version) === wanted);
}

/**
 * Returns the newest of the versions that start most like the typed one.
 * @param {string} typed @param {string[]} versions
 */
export function nearestVersion(typed, versions) {
  for (let length = typed.length; length > 0; length--) {
    const found = versions.findLast((version) => version.startsWith(typed.slice(0, length)));
    if (found) return found;
  }
  return versions[versions.length - 1];
}
