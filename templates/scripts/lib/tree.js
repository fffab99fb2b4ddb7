/** Which readable release followed which. The twin of `model/tree.py`. */

/** @typedef {{name: string, versions: string[], fork: string | undefined}} ReleaseLine the main one has no name */

export class Tree {
  /** @type {Map<string, {previous: string | undefined, position: number, line?: ReleaseLine}>} */
  #nodes;

  /** @param {import("./site.js").Index} index one that 0.1.0 wrote has no forks; the home page may still search it */
  constructor({ versions, gaps, jumps = {}, lines }) {
    this.versions = versions.filter((_, release) => !gaps.includes(release));
    this.#nodes = new Map(
      this.versions.map((version, position) => {
        const previous = version in jumps ? (jumps[version] ?? undefined) : this.versions[position - 1];
        return [version, { previous, position }];
      }),
    );
    /** The main line is first. */
    this.lines = (lines ?? [[this.versions[this.versions.length - 1], ""]]).map(([end, name]) => {
      /** @type {ReleaseLine} */
      const line = { name, versions: [], fork: end };
      for (let node = this.#nodes.get(end); line.fork && node && !node.line; ) {
        node.line = line;
        line.versions.push(line.fork);
        line.fork = node.previous;
        node = this.#nodes.get(line.fork ?? "");
      }
      line.versions.reverse();
      return line;
    });
  }

  /** Returns the release that this one is compared with. @param {string} version */
  previous(version) {
    return this.#nodes.get(version)?.previous;
  }

  /** Returns the release that carries on this one's line. @param {string} version */
  next(version) {
    const { versions = [] } = this.#nodes.get(version)?.line ?? {};
    return versions.at(versions.indexOf(version) + 1);
  }

  /** Returns the name of the release's line, which is empty for the main one. @param {string} version */
  lineName(version) {
    return this.#nodes.get(version)?.line?.name ?? "";
  }

  /** Tells whether `ancestor` is this release, or one that led to it. @param {string} ancestor @param {string} version */
  leadsTo(ancestor, version) {
    const wanted = this.#nodes.get(ancestor);
    let node = this.#nodes.get(version);
    while (node && node.line !== wanted?.line) node = this.#nodes.get(node.line?.fork ?? "");
    return Boolean(node && wanted && wanted.position <= node.position);
  }

  /** Tells whether the release led to `end` and not to `other`. @param {string} version @param {string} end @param {string} other */
  leadsOnlyTo(version, end, other) {
    return this.leadsTo(version, end) && !this.leadsTo(version, other);
  }

  /** Returns the nearest release that led to both. @param {string} one @param {string} other */
  commonAncestor(one, other) {
    return this.versions.findLast((version) => this.leadsTo(version, one) && this.leadsTo(version, other));
  }

  /**
   * Finds the entry that came before this one on the way to its release, or -1.
   * @param {string[]} versions of a history's entries, in version order @param {number} entry
   */
  entryBefore(versions, entry) {
    let at = entry - 1;
    while (at >= 0 && !this.leadsTo(versions[at], versions[entry])) at--;
    return at;
  }
}

/** @param {string} name of a line */
export const onLine = (name) => name && `on the ${name} line`;
