/**
 * One package's folder: its URLs and its data, as `site/data/documents.py` wrote it. Each file is fetched once.
 *
 * Data is asked for by the manifest that the browser has at hand, which saves a round trip, but nothing is
 * handed out until the server has confirmed that manifest. If the site has moved on, the page reloads.
 */

import { queryPart } from "./place.js";
import { Tree } from "./tree.js";

/** @typedef {{element: HTMLElement, site: Site, signal: AbortSignal}} Page */
/** @typedef {{format: number, assets: string, documents: Record<string, string>, shards: Record<string, string[]>}} Manifest */
/**
 * @typedef {{package: string, versions: string[], gaps: number[], jumps?: Record<string, string | null>,
 *   lines?: [end: string, name: string][], segments: Record<string, string[]>, lineLimit: number, veryLargeDiff: number}} Index
 */
/**
 * @typedef {{path: string, id: string, folder: string, top: string, role: string, events: number,
 *   order: number, last: number, lastHeldBy: string | null, note: string}} Path
 */
/** @typedef {{label: string, date: string, kind: string, yanked: boolean, gap: string | null, skips: string[], recompresses: boolean}} Release */

const FORMAT = 1;
const MANIFEST = "manifest.json";

export class Site {
  /** @type {Map<string, Promise<any>>} */
  #kept = new Map();

  /** @param {URL} root */
  constructor(root) {
    this.root = root;
    this.package = root.pathname.match(/([a-z0-9-]*)\/$/)?.[1] ?? ""; // a folder is named after its package
  }

  /**
   * Returns what `make` gives, made once. A failure is not kept.
   * @template T @param {string} key @param {() => Promise<T>} make @returns {Promise<T>}
   */
  once(key, make) {
    const promise = this.#kept.get(key) ?? make();
    this.#kept.set(key, promise);
    promise.catch(() => this.#kept.delete(key));
    return promise;
  }

  /** @returns {Promise<Manifest>} */
  manifest() {
    return this.once(MANIFEST, () => this.#fetch(MANIFEST));
  }

  /** @param {string} name */
  async data(name) {
    return this.#load(`${name}.${(await this.manifest()).documents[name]}`);
  }

  /** Asks now for what is needed soon. Whoever needs it reports a failure. @param {string[]} names */
  prefetch(...names) {
    for (const name of names) this.data(name).catch(() => {});
  }

  /** @param {string} id */
  unlisted(id) {
    return this.#load(`unlisted/${id}`);
  }

  /** Loads one value of a sharded document. @param {string} name @param {string} key */
  async entry(name, key) {
    const [shard] = await this.#shards(name, key, 1);
    return shard && Object.hasOwn(shard, key) ? shard[key] : undefined;
  }

  /**
   * Loads the entries whose keys start with the prefix.
   * @param {string} name @param {string} prefix @returns {Promise<[string, any][]>}
   */
  async entries(name, prefix, mostShards = Number.POSITIVE_INFINITY) {
    const shards = await this.#shards(name, prefix, mostShards);
    return shards.flatMap(Object.entries).filter(([key]) => key.startsWith(prefix));
  }

  /** @returns {Promise<Index>} */
  index() {
    return this.data("index");
  }

  tree() {
    return this.once("tree", async () => new Tree(await this.index()));
  }

  /** @returns {Promise<Record<string, Release>>} by version */
  releases() {
    return this.data("releases");
  }

  /** @returns {Promise<Path[]>} in the order in which a comparison lists them */
  paths() {
    return this.once("paths", async () => {
      const [paths, { versions }] = await Promise.all([this.data("paths"), this.index()]);
      return paths.map((/** @type {any} */ path, /** @type {number} */ order) =>
        Object.assign(path, { order, last: versions.indexOf(path.lastChange) }),
      );
    });
  }

  /** Reloads a page that is older than the data. Never returns, and gives up if reloading has not helped. */
  async reload() {
    const reloadedFor = JSON.stringify(await this.#fetch(MANIFEST, "no-cache"));
    if (history.state?.reloadedFor === reloadedFor)
      throw new Error("This page and its data are of different builds. The site may be being updated.");
    history.replaceState({ ...history.state, reloadedFor }, "");
    location.reload();
    return /** @type {Promise<never>} */ (new Promise(() => {}));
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
  historyUrl(file) {
    return this.url(file.folder);
  }

  /** @param {Path} file @param {string} version @param {number} [line] */
  viewUrl(file, version, line) {
    return `${this.historyUrl(file)}?at=${encodeURIComponent(version)}${line ? `#L${line}` : ""}`;
  }

  /** @param {string} query */
  searchUrl(query) {
    return this.url(`search/${queryPart({ find: query })}`);
  }

  /**
   * Loads the shards that may hold keys with the prefix. A shard's name starts with its lowest key, as UTF-8
   * in hex.
   * @param {string} name @param {string} prefix @param {number} most
   */
  async #shards(name, prefix, most) {
    const names = (await this.manifest()).shards[name] ?? [];
    const hex = [...new TextEncoder().encode(prefix)]
      .map((byte) => byte.toString(16).padStart(2, "0"))
      .join("");
    const first = names.findLastIndex((shard) => shard.split("-")[0] <= hex);
    const wanted = names.filter((shard, at) => at === first || (at > first && shard.startsWith(hex)));
    return Promise.all(wanted.slice(0, most).map((shard) => this.#load(`${name}/${shard}`)));
  }

  /** @param {string} name @returns {Promise<any>} */
  #load(name) {
    return this.once(name, async () => {
      const loading = this.#fetch(`${name}.json.gz`).catch(async (error) => {
        await this.#confirm(); // a newer build may have deleted the file while this page was open
        throw error;
      });
      return (await Promise.all([loading, this.once("confirmed", () => this.#confirm())]))[0];
    });
  }

  async #confirm() {
    const held = await this.manifest();
    const served = await this.#fetch(MANIFEST, "no-cache");
    const otherScripts = import.meta.url.startsWith(this.root.href) && !import.meta.url.includes(held.assets);
    if (otherScripts || JSON.stringify(held) !== JSON.stringify(served)) await this.reload();
    if (held.format !== FORMAT) throw new Error("Another version of wheelog wrote this package's data.");
  }

  /** @param {string} name @param {RequestCache} [cache] */
  async #fetch(name, cache) {
    try {
      const reply = await fetch(this.url(`data/${name}`), { cache });
      if (!reply.ok) throw new Error(`HTTP ${reply.status}`);
      const bytes = new Uint8Array(await reply.arrayBuffer());
      // A server that declares the gzip as an encoding has had the browser inflate it already.
      if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return JSON.parse(new TextDecoder().decode(bytes));
      return await new Response(
        new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")),
      ).json();
    } catch (error) {
      throw new Error(`Could not load data/${name} (${error instanceof Error ? error.message : error}).`);
    }
  }
}
