/** Starts the script of whichever page this is. A custom element also starts after instant navigation. */

import { showFailure } from "./lib/dom.js";
import { Site } from "./lib/site.js";
import { startSearchBox } from "./search/box.js";

/** @type {Record<string, () => Promise<{start: (page: import("./lib/site.js").Page) => unknown}>>} */
const SCRIPTS = {
  timeline: () => import("./pages/timeline.js"),
  files: () => import("./pages/files.js"),
  history: () => import("./pages/history.js"),
  search: () => import("./pages/search.js"),
  compare: () => import("./pages/compare.js"),
  pair: () => import("./pages/release.js"),
  first: () => import("./pages/release.js"),
  gap: () => import("./pages/release.js"),
};

class WheelogPage extends HTMLElement {
  #leaving = new AbortController();

  async connectedCallback() {
    this.#leaving = new AbortController();
    const site = new Site(new URL(this.dataset.root ?? "", location.href));
    const page = { element: this, site, signal: this.#leaving.signal };
    // The theme's own search, where there is one, finds pages; say so, since ours stands right below it.
    for (const part of document.querySelectorAll(".md-search, .md-search__input")) {
      part.setAttribute("aria-label", "Search pages");
      if (part instanceof HTMLInputElement) part.placeholder = "Search pages";
    }
    try {
      startSearchBox(page);
      await (await SCRIPTS[this.dataset.kind ?? ""]?.())?.start(page);
    } catch (error) {
      const notice = document.createElement("div");
      this.querySelector("h1")?.after(notice);
      showFailure(notice, error, () => location.reload());
    }
    this.dataset.ready = "";
  }

  disconnectedCallback() {
    this.#leaving.abort();
  }
}

if (!customElements.get("wheelog-page")) customElements.define("wheelog-page", WheelogPage);
