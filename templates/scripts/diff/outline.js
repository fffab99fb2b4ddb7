/** Which definition a line of a file belongs to, at any release. */

import { historiesThrough } from "../lib/symbols.js";
import { textOf } from "./line-html.js";
import { loadStep, stepAt } from "./weave.js";

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {import("./weave.js").FileVersion} FileVersion */
/** @typedef {import("./weave.js").Line} Line */
/** @typedef {{history: import("../lib/symbols.js").History, name: string, first: number, last: number}} Span */

/**
 * Finds the innermost definition that holds the line: a method, not its class.
 * @param {Span[]} outline @param {number} line @returns {Span | undefined}
 */
export const innermost = (outline, line) =>
  outline.filter(({ first, last }) => first <= line && line <= last).sort((a, b) => b.first - a.first)[0];

/**
 * Lists the definitions that one release changed in a file, on one side of its diff. This needs no weave.
 * @param {Site} site @param {string} id @param {string} version @param {"old" | "new"} side @returns {Promise<Span[]>}
 */
export async function changedOutline(site, id, version, side) {
  return (await historiesThrough(site, [id])).flatMap((history) =>
    history.events.flatMap((event) => {
      const at = event[side];
      if (event.version !== version || event.namesake || at?.id !== id) return [];
      return at.spans.map(([first, last]) => ({ history, name: at.name, first, last }));
    }),
  );
}

/**
 * Lists every definition of a file. Each has the text of its last change, which is found again where it now
 * stands.
 * @param {Site} site @param {FileVersion} file @returns {Promise<Span[]>}
 */
export async function wholeOutline(site, { track, step, lines }) {
  const ids = [...new Set(track.steps.map(({ id }) => id))];
  const histories = await historiesThrough(site, ids);
  const isReached = (/** @type {string} */ version) => track.tree.leadsTo(version, track.steps[step].version);
  const positions = new Map(lines.map((line, at) => [line.life, at]));
  const outline = [];
  for (const history of histories) {
    const event = history.events.findLast(({ version, namesake }) => isReached(version) && !namesake);
    const then = event ? stepAt(track, event.version) : -1;
    if (!event?.new || track.steps[then]?.id !== event.new.id) continue;
    const earlier = await loadStep(site, track, then);
    for (const [first, last] of event.new.spans) {
      const text = earlier.lines.slice(first - 1, last);
      const standsAt = (/** @type {number} */ start) =>
        text.every((line, at) => same(line, lines[start + at]));
      const kept = positions.get(text[0]?.life) ?? -1;
      const start = standsAt(kept) ? kept : lines.findIndex((_, at) => standsAt(at));
      if (start >= 0)
        outline.push({ history, name: event.new.name, first: start + 1, last: start + text.length });
    }
  }
  return outline;
}

/** @param {Line} one @param {Line | undefined} other */
const same = (one, other) =>
  other && (one.life === other.life || textOf(one.html).trimEnd() === textOf(other.html).trimEnd());
