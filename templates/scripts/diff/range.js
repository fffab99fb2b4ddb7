/** The files that differ between any two releases. */

import { loadTracks, stepAt } from "./weave.js";

/** @typedef {import("./weave.js").Track} Track */
/**
 * @typedef {import("../lib/site.js").Path & {track: Track, step: number, content: number,
 *   hash: string, size: number, lines: number, fold?: string, undiffed?: string, lastStep: Partial<Change>}} Member
 */
/**
 * A file that differs between the ends of a range. `counts` is missing where only the file's weave can tell.
 * @typedef {{old?: Member, new?: Member, member: Member, status: string, oneSided: boolean, fold?: string | null,
 *   counts?: {added: number, removed: number}}} Change
 */

/** @param {import("../lib/site.js").Site} site @param {string} from @param {string} to */
export async function filesBetween(site, from, to) {
  const [tracks, details, paths, releases, tree] = await Promise.all([
    loadTracks(site),
    site.data("details"),
    site.paths(),
    site.releases(),
    site.tree(),
  ]);
  const byId = new Map(paths.map((path) => [path.id, path]));
  const [old, now] = [from, to].map((version) => {
    const recompressed = tree.versions.findLast(
      (one) => releases[one].recompresses && tree.leadsTo(one, version),
    );
    return tracks.flatMap((track, at) => {
      const step = stepAt(track, version);
      if (!track.steps[step]?.held) return [];
      const { id, version: since } = track.steps[step];
      const [added, removed, fold, content, hash, size, lines, verdicts] = details[at][step];
      // A track has no step for a gzip member's new bytes around the same content.
      const bytes =
        verdicts.gzip && recompressed && !tree.leadsTo(recompressed, since)
          ? { hash: "", size: 0 }
          : { hash, size };
      const lastStep = { counts: { added, removed }, fold };
      return /** @type {Member} */ ({
        ...byId.get(id),
        ...verdicts,
        ...bytes,
        content,
        lines,
        track,
        step,
        lastStep,
      });
    });
  });

  const [removed, added] = [new Set(old), new Set(now)];
  /** @param {(member: Member) => unknown} key */
  const pairBy = (key) => {
    const waiting = new Map([...added].reverse().map((member) => [key(member), member]));
    return [...removed].flatMap((before) => {
      const after = key(before) ? waiting.get(key(before)) : undefined;
      return after && added.delete(after) && removed.delete(before) ? [[before, after]] : [];
    });
  };
  const kept = pairBy((member) => member.id);
  const followed = pairBy((member) => member.track);
  const pairs = [
    ...kept.filter(([before, after]) => before.content !== after.content),
    ...followed,
    ...pairBy((member) => member.role),
    ...pairBy((member) => (member.size || member.lines) && member.content + 1),
    ...[...removed].map((before) => [before, undefined]),
    ...[...added].map((after) => [undefined, after]),
  ];

  const [oldKind, newKind] = [from, to].map((version) => releases[version].kind);
  const [oldTops, newTops] = [old, now].map((members) => new Set(members.map((member) => member.top)));
  const changes = pairs.map(([before, after]) => {
    const member = /** @type {Member} */ (after ?? before);
    const both = before && after;
    const oneSided = oldKind !== newKind && !both && !(oldTops.has(member.top) && newTops.has(member.top));
    const status = !after ? "removed" : !before ? "added" : before.id === after.id ? "modified" : "renamed";
    const aside = oneSided && { fold: `only in the ${after ? newKind : oldKind}` };
    return /** @type {Change} */ ({
      old: before,
      new: after,
      member,
      status,
      oneSided,
      ...known(before, after),
      ...aside,
    });
  });
  return {
    changes: changes.sort(
      (a, b) => Number(a.oneSided) - Number(b.oneSided) || a.member.order - b.member.order,
    ),
    unchanged: kept.filter(([before, after]) => before.content === after.content).length,
    followed: followed.length,
  };
}

/**
 * Returns the line counts and the reason to fold, as far as the generator has judged them.
 * @param {Member} [before] @param {Member} [after]
 */
function known(before, after) {
  if (before && before.track === after?.track && after.track.steps[after.step].base === before.step)
    return after.lastStep;
  if (before?.content === after?.content || !(before?.lines || after?.lines))
    return { counts: { added: 0, removed: 0 } };
  const fold = (after ?? before)?.fold;
  if (before?.lines && after?.lines) return { fold };
  return { counts: { added: after?.lines ?? 0, removed: before?.lines ?? 0 }, fold };
}
