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

/** Returns a version's epoch and release numbers. @param {string} version */
function numbersOf(version) {
  const [, epoch = 0, release = ""] = canonical(version).match(/^(?:(\d+)!)?([\d.]*)/) ?? [];
  return [epoch, ...release.split(".")].map(Number);
}

/**
 * Returns the closer of the two versions that the typed one would stand between.
 * @param {string} typed @param {string[]} versions oldest first
 */
export function nearestVersion(typed, versions) {
  const wanted = numbersOf(typed);
  /** Returns the first place in which a version differs, and by how much. @param {string} version */
  const gap = (version) => {
    const own = numbersOf(version);
    const differences = [...own, ...wanted].map((_, at) => (own[at] ?? 0) - (wanted[at] ?? 0));
    const place = differences.findIndex(Boolean);
    return place < 0 ? { place: Number.POSITIVE_INFINITY, by: 0 } : { place, by: differences[place] };
  };
  const next = /^\d/.test(canonical(typed)) ? versions.findIndex((version) => gap(version).by > 0) : -1;
  if (next === 0) return versions[0];
  if (next > 0) {
    const [below, above] = [gap(versions[next - 1]), gap(versions[next])];
    return versions[(above.place - below.place || -below.by - above.by) > 0 ? next : next - 1];
  }
  return versions[versions.length - 1];
}
