/** The changed definitions that some others can reach. The twin of `calls/beneath.py`, on `site/data/calls.py`. */

import { shortName } from "./symbols.js";
import { byText } from "./text.js";

/** @typedef {import("./site.js").Site} Site */
/** @typedef {{id: string, short: string, isClass: boolean, code: number}} Definition `short` lacks its module */
/** @typedef {{nodes: Map<string, Definition>, calls: Map<string, string[]>, unread: string[]}} Graph */
/** @typedef {{old: string | undefined, new: string | undefined, via: string[]}} Reached */

/**
 * Loads one release's graph, by replaying the changes of those that led to it.
 * @param {Site} site @param {string} version @returns {Promise<Graph>}
 */
export async function loadGraph(site, version) {
  const [{ segments }, tree] = await Promise.all([site.index(), site.tree()]);
  const isOnTheWay = (/** @type {string} */ one) => tree.leadsTo(one, version);
  const needed = Object.keys(segments).filter((name) => segments[name].some(isOnTheWay));
  const parts = await Promise.all(needed.map((name) => site.data(name.replace("words", "calls"))));
  const changes = Object.assign({}, ...parts);
  /** @type {Graph} */
  const graph = { nodes: new Map(), calls: new Map(), unread: changes[version][2] };
  for (const [definitions, calls] of tree.versions.filter(isOnTheWay).map((one) => changes[one])) {
    for (const [name, row] of Object.entries(definitions)) {
      if (row)
        graph.nodes.set(name, { id: row[0], short: shortName(name, row[1]), isClass: row[2], code: row[3] });
      else graph.nodes.delete(name);
    }
    for (const [name, called] of Object.entries(calls)) graph.calls.set(name, called ?? []);
  }
  return graph;
}

/**
 * Lists the changed definitions that the starting points are or can reach, nearest first.
 * @param {string[]} starts @param {Graph} old @param {Graph} now @returns {Reached[]}
 */
export function changedBeneath(starts, old, now) {
  const origins = movedFrom(old, now);
  const moved = new Map([...origins].map(([name, origin]) => [origin, name]));
  /** @type {Reached[]} */
  const found = [];
  for (const [name, { id, code }, via] of chains(starts, moved, now)) {
    const origin = origins.get(name) ?? name;
    const was = old.nodes.get(origin);
    if (was ? was.code !== code : !old.unread.includes(id))
      found.push({ old: was && origin, new: name, via });
  }
  for (const [name, { id }, via] of chains(starts, origins, old))
    if (!(now.nodes.has(name) || moved.has(name) || now.unread.includes(id)))
      found.push({ old: name, new: undefined, via });
  return found.sort((one, other) => one.via.length - other.via.length);
}

/**
 * Yields each definition that can be reached with the shortest chain to it, breadth first.
 * @param {string[]} starts @param {Map<string, string>} renamed to their names in this graph @param {Graph} graph
 * @returns {Generator<[string, Definition, string[]]>}
 */
function* chains(starts, renamed, { nodes, calls }) {
  const found = new Map(starts.map((name) => renamed.get(name) ?? name).map((name) => [name, [name]]));
  for (const [name, via] of found) {
    const node = nodes.get(name);
    if (node) yield [name, node, via];
    for (const called of calls.get(name) ?? []) if (!found.has(called)) found.set(called, [...via, called]);
  }
}

/**
 * Maps new names to old ones, where one definition went and one came with the same short name, or else code.
 * @param {Graph} old @param {Graph} now
 */
function movedFrom(old, now) {
  /** @type {Map<string, string>} */
  const origins = new Map();
  for (const key of /** @type {const} */ (["short", "code"])) {
    const paired = new Set([...origins].flat());
    /** @param {Graph} one @param {Graph} other */
    const alone = (one, other) => {
      /** @type {Map<string | number, string[]>} */
      const groups = new Map();
      for (const [name, node] of one.nodes)
        if (!other.nodes.has(name) && !paired.has(name))
          groups.set(node[key], [...(groups.get(node[key]) ?? []), name]);
      return groups;
    };
    const gone = alone(old, now);
    for (const [shared, names] of alone(now, old)) {
      const former = gone.get(shared) ?? [];
      if (names.length === 1 && former.length === 1) origins.set(names[0], former[0]);
    }
  }
  return origins;
}

/**
 * Lists a definition and, if it is a class, the methods that it defines or inherits in either release.
 * @param {string} name in either release @param {Graph} old @param {Graph} now
 */
export function withMembers(name, old, now) {
  const [former, latest] = [...movedFrom(old, now)].find((pair) => pair.includes(name))?.reverse() ?? [
    name,
    name,
  ];
  return [latest, ...membersOf(latest, now), ...membersOf(former, old)];
}

/** @param {string} name @param {Graph} graph */
function membersOf(name, { nodes, calls }) {
  /** @type {Map<string, string>} */
  const members = new Map();
  for (const owner of nodes.get(name)?.isClass ? [name, ...(calls.get(name) ?? [])] : [])
    for (const one of [...nodes.keys()].filter((one) => one.startsWith(`${owner}.`)).sort(byText)) {
      const member = one.slice(owner.length + 1);
      if (!member.includes(".") && !members.has(member)) members.set(member, one);
    }
  return members.values();
}
