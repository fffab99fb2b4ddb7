/** A file at any release, from its weave: every line it ever had, with the steps that added and removed it. */

/** @typedef {{content: string, size: number, sha256: string}} Described */
/** @typedef {{version: string, id: string, file: Described | null, note: string | null}} Step */
/**
 * @typedef {{steps: Step[], lines: string[], runs: [added: number, removed: number, lines: number][],
 *   recoloured: [at: number, step: number, html: string][]}} Track
 */
/** @typedef {{at: number, number: number, html: string, added: number, removed: number}} Line */
/** @typedef {{track: Track, step: number, lines: Line[]}} FileVersion */

/** The tracks of all files that ever had the path. @param {import("../lib/site.js").Site} site @param {string} id @returns {Promise<Track[]>} */
export async function loadTracks(site, id) {
  const found = await (await fetch(site.url(`data/weaves/${id}.json`))).json();
  return found.see ? loadTracks(site, found.see) : found.tracks;
}

/** @param {Track} track @param {number} step */
export function linesAt(track, step) {
  const recoloured = new Map(
    track.recoloured.filter(([, since]) => since <= step).map(([at, , html]) => [at, html]),
  );
  /** @type {Line[]} */
  const lines = [];
  let start = 0;
  for (const [added, removed, length] of track.runs) {
    const alive = added <= step && (removed < 0 || removed > step);
    for (let at = start; alive && at < start + length; at++) {
      lines.push({
        at,
        number: lines.length + 1,
        html: recoloured.get(at) ?? track.lines[at],
        added,
        removed,
      });
    }
    start += length;
  }
  return lines;
}

/**
 * The file that had this path in this release, if any.
 * @param {import("../lib/site.js").Site} site @param {string | undefined} id @param {string} version
 * @returns {Promise<FileVersion | null>}
 */
export async function loadFile(site, id, version) {
  if (!id) return null;
  const [tracks, { versions }] = await Promise.all([loadTracks(site, id), site.index()]);
  const reached = new Set(versions.slice(0, versions.indexOf(version) + 1));
  for (const track of tracks) {
    const step = track.steps.findLastIndex((one) => reached.has(one.version));
    if (track.steps[step]?.id === id && track.steps[step].file)
      return { track, step, lines: linesAt(track, step) };
  }
  return null;
}
