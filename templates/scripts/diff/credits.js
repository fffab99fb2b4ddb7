/** Which release of a range added or removed each changed line. */

import { textOf } from "./line-html.js";

/** @typedef {import("./weave.js").FileVersion} FileVersion */
/** @typedef {{version: string, anchor: string, href?: string}} Credit the release, and the place on its page or else another address */

/** @param {import("./weave.js").Step} step @param {string} [line] @returns {Credit} */
export const creditOf = ({ version, id }, line) => ({ version, anchor: `f-${id}${line ? `-${line}` : ""}` });

/**
 * @param {import("./rows.js").Row[]} rows every line of both versions; the changed ones get their `credit`
 * @param {(FileVersion | null)[]} versions @param {number} from @param {number} to
 */
export function addCredits(rows, versions, from, to) {
  for (const [side, file] of versions.entries()) {
    if (!file) continue;
    const { steps } = file.track;
    const inRange = (/** @type {number} */ step) => from < steps[step].release && steps[step].release <= to;
    // Compared with another file, a line that its own file kept came to the path, or left it, by a rename.
    const renames = steps.filter((step, at) => inRange(at) && at > 0 && step.id !== steps[at - 1].id);
    const rename = versions[1 - side]?.track !== file.track && renames.at(side ? -1 : 0);
    const ours = rows.filter((row) => row.sign !== (side ? "-" : "+"));
    const credits = file.lines.map(({ life }) => {
      const moment = side ? life.added : life.removed;
      if (moment && inRange(moment.step))
        return creditOf(steps[moment.step], `${"LR"[side]}${moment.number}`);
      return rename ? creditOf(rename) : undefined;
    });
    // Of two equal lines, the range's diff may mark the one that stayed. It gets the credit of the other.
    const unmarked = Map.groupBy(
      [...ours.keys()].filter((at) => ours[at].sign === " " && credits[at]),
      (at) => textOf(ours[at].html),
    );
    for (const [at, row] of ours.entries()) {
      if (row.sign === " ") continue;
      const twins = credits[at] ? [at] : (unmarked.get(textOf(row.html)) ?? [at]);
      row.credit = credits[twins.reduce((a, b) => (Math.abs(b - at) < Math.abs(a - at) ? b : a))];
    }
  }
}
