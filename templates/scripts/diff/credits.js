/** Which release of a range added or removed each changed line. */

import { textOf } from "./line-html.js";
import { renamesOf } from "./weave.js";

/** @typedef {import("./weave.js").FileVersion} FileVersion */
/**
 * The release, and the place on its page or else another address. `line` is the release's, if the range undoes it.
 * @typedef {{version: string, anchor: string, href?: string, line?: string}} Credit
 */

/** @param {import("./weave.js").Step} step @param {string} [line] @returns {Credit} */
export const creditOf = ({ version, id }, line) => ({ version, anchor: `f-${id}${line ? `-${line}` : ""}` });

/** @param {Credit} credit */
export const creditText = ({ version, line }) =>
  line ? `${version} (${line === version ? "side line" : line})` : version;

/**
 * @param {import("./rows.js").Row[]} rows every line of both versions; the changed ones get their `credit`
 * @param {(FileVersion | null)[]} versions @param {string} from @param {string} to
 */
export function addCredits(rows, versions, from, to) {
  for (const [side, file] of versions.entries()) {
    if (!file) continue;
    const { steps, tree } = file.track;
    const [own, other] = side ? [to, from] : [from, to];
    // A first release made no change that is known.
    const only = (/** @type {{version: string}} */ { version }, /** @type {string} */ end) =>
      tree.previous(version) && tree.leadsOnlyTo(version, end, end === own ? other : own);
    /** @param {import("./weave.js").Step} step @param {string} [place] */
    const credit = (step, place) => ({
      ...creditOf(step, place),
      line: only(step, from) ? tree.lineName(step.version) : "",
    });
    // Compared with another file, a line that its own file kept came to the path, or left it, by a rename.
    const renames = renamesOf(file.track).filter((step) => only(step, to) || only(step, from));
    const rename = versions[1 - side]?.track !== file.track && renames.at(side ? -1 : 0);
    const ours = rows.filter((row) => row.sign !== (side ? "-" : "+"));
    // One end has a line and the other lacks it: it was added on the way to the one, or removed on the way to the other.
    const credits = file.lines.map(({ life: { added, removed } }) => {
      if (only(steps[added.step], own)) return credit(steps[added.step], `R${added.number}`);
      const removal = removed.find(({ step }) => only(steps[step], other));
      if (removal) return credit(steps[removal.step], `L${removal.number}`);
      return rename ? credit(rename) : undefined;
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
