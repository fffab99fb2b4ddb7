/** The longest common subsequence of two lists of strings, by Myers' algorithm. */

// The search keeps a trace that grows with the square of its cost. Past this, it settles for its best start.
const MOST_EDITS = 2500;

/**
 * @param {string[]} one @param {string[]} other
 * @returns {[number, number][]} the positions of equal items, in order
 */
export function matchEqual(one, other) {
  // An item that the other side lacks cannot match, and leaving it out makes the search much shorter.
  const shared = (/** @type {string[]} */ list, /** @type {Set<string>} */ theirs) =>
    list.flatMap((item, at) => (theirs.has(item) ? [at] : []));
  const [kept, keptOther] = [shared(one, new Set(other)), shared(other, new Set(one))];
  const [a, b] = [kept.map((at) => one[at]), keptOther.map((at) => other[at])];
  /** @type {[number, number][]} */
  const matches = [];
  for (let x = 0, y = 0; x < a.length && y < b.length; ) {
    const found = search(a.slice(x), b.slice(y));
    for (const [i, j] of found.matches) matches.push([kept[x + i], keptOther[y + j]]);
    x += found.x;
    y += found.y;
  }
  return matches;
}

/** @param {string[]} a @param {string[]} b */
function search(a, b) {
  /** @type {Int32Array[]} how far along `a` each cost reaches on each diagonal */
  const trace = [];
  /** @param {number} cost @param {number} slot */
  const comesFromAbove = (cost, slot) =>
    slot === 0 || (slot < cost && trace[cost - 1][slot - 1] < trace[cost - 1][slot]);
  /** @param {number} cost @param {number} slot */
  const startOf = (cost, slot) =>
    cost === 0 ? 0 : comesFromAbove(cost, slot) ? trace[cost - 1][slot] : trace[cost - 1][slot - 1] + 1;

  let best = { cost: 0, slot: 0, x: 0, y: 0 };
  for (let cost = 0; cost <= MOST_EDITS && (best.x < a.length || best.y < b.length); cost++) {
    trace.push(new Int32Array(cost + 1));
    for (let slot = 0; slot <= cost; slot++) {
      let x = startOf(cost, slot);
      let y = x - (2 * slot - cost);
      for (; x < a.length && y < b.length && a[x] === b[y]; x++) y++;
      trace[cost][slot] = x;
      if (x <= a.length && y <= b.length && x + y > best.x + best.y) best = { cost, slot, x, y };
    }
  }

  /** @type {[number, number][]} */
  const matches = [];
  for (let { cost, slot } = best; cost >= 0; cost--) {
    for (let x = trace[cost][slot] - 1; x >= startOf(cost, slot); x--)
      matches.push([x, x - (2 * slot - cost)]);
    if (cost > 0 && !comesFromAbove(cost, slot)) slot--;
  }
  return { matches: matches.reverse(), x: best.x, y: best.y };
}
