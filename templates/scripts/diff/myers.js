/**
 * Which items of two lists are the same, by Myers' algorithm. It takes the short cuts that git takes, so
 * that both count the same lines; past 65,000 shared lines git takes one more.
 */

const NEIGHBOURS_SCANNED = 100;

/** Git's rough square root: a power of two. @param {number} number */
const roughRoot = (number) => 2 ** Math.ceil((32 - Math.clz32(number)) / 2);

/**
 * @param {string[]} one @param {string[]} other
 * @returns {[number, number][]} the positions of equal items, in order
 */
export function matchEqual(one, other) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const [a, b] = [one, other].map((list) =>
    list.map((item) => numbers.get(item) ?? numbers.set(item, numbers.size).size - 1),
  );
  const [changedA, changedB] = [a, b].map((list) => list.map(() => true));
  const pair = (/** @type {number} */ x, /** @type {number} */ y) => {
    changedA[x] = changedB[y] = false;
  };
  const [start, endA, , endB] = trimmed(a, b, [0, a.length, 0, b.length], pair);
  const [keptA, keptB] = [worthMatching(a, start, endA, b), worthMatching(b, start, endB, a)];
  const [itemsA, itemsB] = [keptA.map((at) => a[at]), keptB.map((at) => b[at])];
  const mostCost = Math.max(roughRoot(keptA.length + keptB.length + 3), 256);
  const boxes = [[0, keptA.length, 0, keptB.length]];
  for (let box = boxes.pop(); box; box = boxes.pop()) {
    const [x0, x1, y0, y1] = trimmed(itemsA, itemsB, box, (x, y) => pair(keptA[x], keptB[y]));
    if (x0 === x1 || y0 === y1) continue;
    const [x, y] = middle(itemsA.slice(x0, x1), itemsB.slice(y0, y1), mostCost);
    boxes.push([x0, x0 + x, y0, y0 + y], [x0 + x, x1, y0 + y, y1]);
  }
  slide(a, changedA, changedB);
  slide(b, changedB, changedA);
  const [xs, ys] = [changedA, changedB].map((flags) => [...flags.keys()].filter((at) => !flags[at]));
  return xs.map((x, at) => [x, ys[at]]);
}

/**
 * Returns the box without its equal ends.
 * @param {number[]} a @param {number[]} b @param {number[]} box @param {(x: number, y: number) => void} pair
 */
function trimmed(a, b, [x0, x1, y0, y1], pair) {
  while (x0 < x1 && y0 < y1 && a[x0] === b[y0]) pair(x0++, y0++);
  while (x0 < x1 && y0 < y1 && a[x1 - 1] === b[y1 - 1]) pair(--x1, --y1);
  return [x0, x1, y0, y1];
}

/**
 * Picks the items worth matching: not those that the other side lacks, nor a common one, such as a blank
 * line, in the midst of those.
 * @param {number[]} ours @param {number} start @param {number} end @param {number[]} theirs
 */
function worthMatching(ours, start, end, theirs) {
  const counts = new Int32Array(ours.length + theirs.length);
  for (const item of theirs) counts[item]++;
  const often = Math.min(roughRoot(ours.length), 1024);
  const run = (/** @type {number} */ from, /** @type {number} */ direction) => {
    const found = { lacking: 0, common: 1 };
    for (let at = from + direction; at >= start && at < end; at += direction) {
      const count = counts[ours[at]];
      if (Math.abs(at - from) > NEIGHBOURS_SCANNED || (count && count < often)) break;
      found[count ? "common" : "lacking"]++;
    }
    return found;
  };
  return [...ours.keys()].slice(start, end).filter((at) => {
    if (counts[ours[at]] < often) return counts[ours[at]] > 0;
    const [up, down] = [run(at, -1), run(at, 1)];
    return !up.lacking || !down.lacking || up.lacking + down.lacking <= 3 * (up.common + down.common);
  });
}

/**
 * Finds where searches from both ends meet or, past `mostCost`, how far the better of them came.
 * @param {number[]} a @param {number[]} b @param {number} mostCost
 */
function middle(a, b, mostCost) {
  const [n, m] = [a.length, b.length];
  const zero = Math.min(mostCost, n + m) + 1; // the slot of diagonal 0 in `reach`
  const [forward, backward] = [false, true].map((reversed) => ({
    reversed,
    a: reversed ? a.toReversed() : a,
    b: reversed ? b.toReversed() : b,
    reach: new Int32Array(2 * zero + 1).fill(-1).fill(0, zero, zero + 1),
    low: 0,
    high: 0,
    best: [0, 0],
  }));
  /** @param {typeof forward} search @param {number[]} point */
  const fromStart = ({ reversed }, [x, y]) => (reversed ? [n - x, m - y] : [x, y]);
  for (let cost = 1; cost <= mostCost; cost++) {
    for (const [search, opposite] of [
      [forward, backward],
      [backward, forward],
    ]) {
      const { reach, reversed } = search;
      const canMeet = reversed === ((n - m) % 2 === 0);
      search.low += search.low > -m ? -1 : 1;
      search.high += search.high < n ? 1 : -1;
      for (let step = 0; step <= search.high - search.low; step += 2) {
        const diagonal = reversed ? search.low + step : search.high - step;
        let x = Math.max(reach[zero + diagonal - 1] + 1, reach[zero + diagonal + 1]);
        while (x < n && x - diagonal < m && search.a[x] === search.b[x - diagonal]) x++;
        reach[zero + diagonal] = x;
        const theirs = n - m - diagonal;
        if (
          canMeet &&
          opposite.low <= theirs &&
          theirs <= opposite.high &&
          x + opposite.reach[zero + theirs] >= n
        )
          return fromStart(search, [x, x - diagonal]);
        x = Math.min(x, n, m + diagonal);
        if (cost === mostCost && 2 * x - diagonal > search.best[0] + search.best[1])
          search.best = [x, x - diagonal];
      }
    }
  }
  const better = forward.best[0] + forward.best[1] > backward.best[0] + backward.best[1] ? forward : backward;
  return fromStart(better, better.best);
}

/**
 * Moves each run of changes to where git would show it. Where equal items let a run of changes move, it
 * joins its neighbours, and ends up facing a change on the other side or else as low as it can.
 * @param {number[]} items @param {boolean[]} changed @param {boolean[]} theirs
 */
function slide(items, changed, theirs) {
  const facing = [false]; // by the number of unchanged items above
  for (const flag of theirs) flag ? facing.splice(-1, 1, true) : facing.push(false);
  let [start, end, above] = [0, 0, 0];
  const move = (/** @type {number} */ direction) => {
    const [entered, left] = direction > 0 ? [end, start] : [start - 1, end - 1];
    if (items[entered] !== items[left]) return false;
    [changed[entered], changed[left]] = [true, false];
    [start, end, above] = [start + direction, end + direction, above + direction];
    while (changed[start - 1]) start--;
    while (changed[end]) end++;
    return true;
  };
  for (; start < items.length; start = ++end, above++) {
    while (changed[end]) end++;
    let [length, canFace] = [0, false];
    while (length !== end - start) {
      length = end - start;
      while (move(-1));
      canFace = facing[above];
      while (move(1)) canFace ||= facing[above];
    }
    while (canFace && !facing[above]) move(-1);
  }
}
