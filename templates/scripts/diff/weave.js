/** A file at any release. Its track lists its changes, and replaying its weave gives its lines. */

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {{version: string, release: number, id: string, held: boolean}} Step */
/** @typedef {{steps: Step[], weave: string[]}} Track one file, under whatever names it had */
/** @typedef {{step: number, number: number}} Moment a step, and the line's number in that step's diff */
/** @typedef {{html: string, life: {added: Moment, removed?: Moment}}} Line */
/** @typedef {{track: Track, step: number, lines: Line[], note?: string, remark?: string}} FileVersion */

/** @param {Site} site @returns {Promise<Track[]>} */
export const loadTracks = (site) =>
  site.once("tracks", async () => {
    const [tracks, { versions }] = await Promise.all([site.data("tracks"), site.index()]);
    const positions = new Map(versions.map((version, release) => [version, release]));
    /** @param {any[]} row */
    const readStep = ([version, id, held]) => ({ version, release: positions.get(version), id, held });
    return tracks.map((/** @type {any[]} */ [weave, steps]) => ({ weave, steps: steps.map(readStep) }));
  });

/** Loads the tracks of all files that ever had the path. @param {Site} site @param {string} id */
export const tracksOf = (site, id) =>
  site.once(`tracks of ${id}`, async () =>
    (await loadTracks(site)).filter(({ steps }) => steps.some((step) => step.id === id)),
  );

/**
 * Finds the step that gave the file its state in that release, or -1.
 * @param {Track} track @param {number} release
 */
export const stepAt = (track, release) => track.steps.findLastIndex((step) => step.release <= release);

/** @param {Site} site @param {Track} track @param {number} step @returns {Promise<FileVersion>} */
export async function loadStep(site, track, step) {
  const versions = await site.once(`weave ${track.weave}`, async () =>
    replay((await Promise.all(track.weave.map((id) => site.unlisted(id)))).flat()),
  );
  return { track, step, ...(versions[step] ?? { lines: [] }) };
}

/**
 * Loads the file that had this path in this release, if any.
 * @param {Site} site @param {string | undefined} id @param {string} version
 */
export async function loadFile(site, id, version) {
  if (!id) return null;
  const [tracks, { versions }] = await Promise.all([tracksOf(site, id), site.index()]);
  for (const track of tracks) {
    const step = stepAt(track, versions.indexOf(version));
    if (track.steps[step]?.id === id && track.steps[step].held) return loadStep(site, track, step);
  }
  return null;
}

/** @param {[edits: [number, number, string[]][], recoloured: [number, string][], note?: string, remark?: string][]} steps as in `history/weave.py` */
function replay(steps) {
  /** @type {Line[]} */
  let before = [];
  return steps.map(([edits, recoloured, note, remark], step) => {
    /** @type {Line[]} */
    const lines = [];
    let at = 0;
    for (const [kept, dropped, added] of edits) {
      for (const end = at + kept; at < end; ) lines.push(before[at++]);
      for (const end = at + dropped; at < end; at++) before[at].life.removed = { step, number: at + 1 };
      for (const html of added) lines.push({ html, life: { added: { step, number: lines.length + 1 } } });
    }
    while (at < before.length) lines.push(before[at++]);
    for (const [index, html] of recoloured) lines[index] = { ...lines[index], html };
    before = lines;
    return { lines, note, remark };
  });
}
