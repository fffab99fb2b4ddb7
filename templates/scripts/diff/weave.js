/** A file at any release. Its track lists its changes, and replaying its weave gives its lines. */

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {{version: string, release: number, id: string, held: boolean, base: number}} Step `base` is the step that it builds on, or -1 */
/** @typedef {{steps: Step[], weave: string[], tree: import("../lib/tree.js").Tree}} Track one file, on every line and under any name */
/** @typedef {{step: number, number: number}} Moment a step, and the line's number in that step's diff */
/** @typedef {{html: string, life: {added: Moment, removed: Moment[]}}} Line each line of releases may remove it once */
/** @typedef {{track: Track, step: number, lines: Line[], note?: string, remark?: string}} FileVersion */
/**
 * @typedef {[edits: [number, number, string[]][], recoloured: [number, string][], note?: string, remark?: string,
 *   rowRemark?: string]} WovenStep as in `site/data/weaves.py`
 */

/** @param {Site} site @returns {Promise<Track[]>} */
export const loadTracks = (site) =>
  site.once("tracks", async () => {
    const [tracks, { versions }, tree] = await Promise.all([site.data("tracks"), site.index(), site.tree()]);
    const positions = new Map(versions.map((version, release) => [version, release]));
    return tracks.map((/** @type {[string[], any[][]]} */ [weave, rows]) => {
      const changedIn = rows.map(([version]) => version);
      const steps = rows.map(([version, id, held], at) => {
        return { version, release: positions.get(version), id, held, base: tree.entryBefore(changedIn, at) };
      });
      return { weave, steps, tree };
    });
  });

/** Loads the tracks of all files that ever had the path. @param {Site} site @param {string} id */
export const tracksOf = (site, id) =>
  site.once(`tracks of ${id}`, async () =>
    (await loadTracks(site)).filter(({ steps }) => steps.some((step) => step.id === id)),
  );

/**
 * Finds the step that gave the file its state in that release, or -1.
 * @param {Track} track @param {string} version
 */
export const stepAt = ({ steps, tree }, version) =>
  steps.findLastIndex((step) => tree.leadsTo(step.version, version));

/** Lists the steps that renamed the file, each with the id of its former path. @param {Track} track */
export const renamesOf = ({ steps }) =>
  steps
    .map((step) => ({ ...step, former: steps[step.base]?.id ?? step.id }))
    .filter(({ id, former }) => id !== former);

/** @param {Site} site @param {Track} track @param {number} step @returns {Promise<FileVersion>} */
export async function loadStep(site, track, step) {
  const versions = await site.once(`weave ${track.steps[0].version} ${track.weave}`, async () => {
    const only = await packedStep(site, track);
    const steps = only ? [only] : (await Promise.all(track.weave.map((id) => site.unlisted(id)))).flat();
    return replay(steps, track);
  });
  return { track, step, ...(versions[step] ?? { lines: [] }) };
}

/**
 * Loads the only step of a file that never changed, which lies in a pack with others. Any other file has none.
 * @param {Site} site @param {Track} track @returns {Promise<WovenStep | undefined>}
 */
export async function packedStep(site, { weave }) {
  const [pack, place] = weave[0].split(":");
  return place && (await site.unlisted(pack))[place];
}

/**
 * Loads the file that had this path in this release, if any.
 * @param {Site} site @param {string | undefined} id @param {string} version
 */
export async function loadFile(site, id, version) {
  if (!id) return null;
  for (const track of await tracksOf(site, id)) {
    const step = stepAt(track, version);
    if (track.steps[step]?.id === id && track.steps[step].held) return loadStep(site, track, step);
  }
  return null;
}

/** @param {WovenStep[]} steps @param {Track} track */
function replay(steps, track) {
  /** @type {Line[][]} */
  const after = [];
  return steps.map(([edits, recoloured, note, remark], step) => {
    const before = after[track.steps[step].base] ?? [];
    /** @type {Line[]} */
    const lines = [];
    let at = 0;
    for (const [kept, dropped, added] of edits) {
      for (const end = at + kept; at < end; ) lines.push(before[at++]);
      for (const end = at + dropped; at < end; at++) before[at].life.removed.push({ step, number: at + 1 });
      for (const html of added)
        lines.push({ html, life: { added: { step, number: lines.length + 1 }, removed: [] } });
    }
    while (at < before.length) lines.push(before[at++]);
    for (const [index, html] of recoloured) lines[index] = { ...lines[index], html };
    after.push(lines);
    return { lines, note, remark };
  });
}
