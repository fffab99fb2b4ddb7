/**
 * One package's folder: its URLs (the twin of `urls.py`) and its data, each file fetched once.
 *
 * data/index.json      versions, oldest first; other files number releases by this list
 * data/paths.json      every path; other files number paths by this list
 * data/releases.json   what the index says about each release
 * data/tracks.json     each file's changes, for comparing any two releases (range.js)
 * data/ledger.json     each release's changes to API, metadata and findings (ledger.js)
 * data/weaves/ID.json  every line that a file ever had (weave.js)
 * data/shards.json     where to find a word (data/words/), a symbol or a dependency (data/names/)
 */

/** @typedef {{element: HTMLElement, site: Site, signal: AbortSignal}} Page */
/** @typedef {{package: string, versions: string[], gaps: number[], lineLimit: number}} Index */
/** @typedef {{path: string, id: string, events: number, last: number, fate?: string}} Path */
/**
 * @typedef {{label: string, date: string, flavor: string, yanked: boolean, yankReason: string | null,
 *   provenance: boolean, bumpOnly: boolean, gap: string | null}} Release
 */

export class Site {
  /** @type {Map<string, Promise<any>>} */
  #fetched = new Map();
  /** @type {Path[] | undefined} */
  #paths;

  /** @param {URL} root */
  constructor(root) {
    this.root = root;
  }

  /** @param {string} name @returns {Promise<any>} */
  data(name) {
    const promise = this.#fetched.get(name) ?? this.#fetch(name);
    this.#fetched.set(name, promise);
    return promise;
  }

  /** @returns {Promise<Index>} */
  index() {
    return this.data("index");
  }

  async paths() {
    /** @type {[string, string, number, number, string?][]} */
    const rows = await this.data("paths");
    this.#paths ??= rows.map(([path, id, events, last, fate]) => ({ path, id, events, last, fate }));
    return this.#paths;
  }

  /** @param {string} relative */
  url(relative) {
    return new URL(relative, this.root).href;
  }

  /** @param {string} version @param {string} [anchor] */
  releaseUrl(version, anchor) {
    const folder = encodeURIComponent(version).replaceAll("!", "%21");
    return this.url(`releases/${folder}/${anchor ? `#${anchor}` : ""}`);
  }

  /** @param {Path} file */
  historyUrl({ path, id }) {
    const dashed = path.replace(/[^A-Za-z0-9]+/g, "-").toLowerCase();
    return this.url(`files/${dashed.slice(-60).replace(/^-|-$/g, "") || "file"}-${id}/`);
  }

  /** @param {Path} file @param {string} version @param {number} [line] */
  viewUrl(file, version, line) {
    return `${this.historyUrl(file)}?at=${encodeURIComponent(version)}${line ? `#L${line}` : ""}`;
  }

  /** @param {string} query */
  searchUrl(query) {
    return this.url(`search/?${new URLSearchParams({ q: query })}`);
  }

  /** @param {string} name */
  async #fetch(name) {
    try {
      const reply = await fetch(this.url(`data/${name}.json`));
      if (!reply.ok) throw new Error(`HTTP ${reply.status}`);
      return await reply.json();
    } catch (error) {
      this.#fetched.delete(name);
      throw new Error(
        `Could not load data/${name}.json (${error instanceof Error ? error.message : error}).`,
      );
    }
  }
}
