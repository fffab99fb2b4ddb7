/** The files that differ between any two releases. The twin of `compare/files.py`. */

import { byText } from "../lib/text.js";

/** @typedef {[release: number, path: number, content: number, added: number, removed: number]} TrackStep */
/** @typedef {[hash: string, digest: number, size: number, lines: number, kind: string, fold: string | null]} Content */
/** @typedef {{tracks: TrackStep[][], contents: Content[], changelogs: number[]}} Tracks */
/**
 * @typedef {import("../lib/site.js").Path & {track: number, step: number, hash: string, digest: number, size: number,
 *   lines: number, kind: string, fold: string | null, isChangelog: boolean}} Member
 */
/**
 * `counts` is missing where only the file's weave can tell.
 * @typedef {{old?: Member, new?: Member, member: Member, status: string, oneSided: boolean, fold: string | null,
 *   counts?: {added: number, removed: number}}} Change
 */

/** @param {import("../lib/site.js").Site} site @param {number} from @param {number} to */
export async function filesBetween(site, from, to) {
  /** @type {[Tracks, import("../lib/site.js").Path[], import("../lib/site.js").Release[], import("../lib/site.js").Index]} */
  const [data, paths, releases, index] = await Promise.all([
    site.data("tracks"),
    site.paths(),
    site.data("releases"),
    site.index(),
  ]);
  const [old, now] = [from, to].map((release) => membersAt(data, paths, release));

  /** @type {[Member | undefined, Member | undefined][]} */
  const pairs = [];
  let unchanged = 0;
  for (const [path, after] of now) {
    const before = old.get(path);
    if (before?.digest === after.digest && before.kind === after.kind) unchanged++;
    else if (before) pairs.push([before, after]);
  }
  const removed = new Set([...old.values()].filter(({ path }) => !now.has(path)));
  const added = new Set([...now.values()].filter(({ path }) => !old.has(path)));
  /** @type {((member: Member) => number | null)[]} */
  const sameFileKeys = [(member) => member.track, (member) => (member.size ? member.digest : null)];
  for (const key of sameFileKeys) {
    const waiting = new Map([...added].map((member) => [key(member), member]));
    for (const before of removed) {
      const after = key(before) === null ? undefined : waiting.get(key(before));
      if (after && added.delete(after) && removed.delete(before)) pairs.push([before, after]);
    }
  }
  for (const before of removed) pairs.push([before, undefined]);
  for (const after of added) pairs.push([undefined, after]);

  const [oldIsSdist, newIsSdist] = [from, to].map((release) => releases[release].flavor === "sdist");
  const [oldTops, newTops] = [old, now].map((members) => new Set([...members.keys()].map(topOf)));
  const changes = pairs.map(([before, after]) => {
    const member = /** @type {Member} */ (after ?? before);
    const status = !after
      ? "removed"
      : !before
        ? "added"
        : before.path === after.path
          ? "modified"
          : "renamed";
    const top = topOf(member.path);
    const oneSided =
      oldIsSdist !== newIsSdist && !(before && after) && !(oldTops.has(top) && newTops.has(top));
    const fold = oneSided
      ? `only in the ${(after ? newIsSdist : oldIsSdist) ? "sdist" : "wheel"}`
      : member.fold;
    return /** @type {Change} */ ({
      old: before,
      new: after,
      member,
      status,
      oneSided,
      fold,
      counts: knownCounts(data, before, after),
    });
  });
  const stem = index.package.replaceAll("-", "_");
  const rank = (/** @type {Change} */ { member: { path }, oneSided }) =>
    4 * Number(oneSided) +
    (path === `${stem}.dist-info/RECORD`
      ? 3
      : path.startsWith(`${stem}.dist-info/`)
        ? 2
        : Number(path.startsWith(`${stem}.data/`)));
  changes.sort((a, b) => rank(a) - rank(b) || byText(a.member.path, b.member.path));
  return { changes, unchanged };
}

/** @param {string} path */
const topOf = (path) => path.replace(/^(src\/|lib\/|[^/]+\.data\/(purelib|platlib)\/)/, "").split("/")[0];

/** @param {Tracks} data @param {import("../lib/site.js").Path[]} paths @param {number} release */
function membersAt(data, paths, release) {
  /** @type {Map<string, Member>} */
  const members = new Map();
  for (const [track, steps] of data.tracks.entries()) {
    const step = steps.findLastIndex(([since]) => since <= release);
    if (step < 0 || steps[step][2] < 0) continue;
    const [, path, content] = steps[step];
    const [hash, digest, size, lines, kind, fold] = data.contents[content];
    const isChangelog = data.changelogs.includes(path);
    members.set(paths[path].path, {
      ...paths[path],
      track,
      step,
      hash,
      digest,
      size,
      lines,
      kind,
      fold,
      isChangelog,
    });
  }
  return members;
}

/** @param {Tracks} data @param {Member | undefined} before @param {Member | undefined} after */
function knownCounts(data, before, after) {
  if (!before?.lines || !after?.lines) return { added: after?.lines ?? 0, removed: before?.lines ?? 0 };
  if (before.digest === after.digest) return { added: 0, removed: 0 };
  if (before.track !== after.track || after.step !== before.step + 1) return undefined;
  const [, , , added, removed] = data.tracks[after.track][after.step];
  return { added, removed };
}
