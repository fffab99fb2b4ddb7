/** Starts the script of whichever page this is. A custom element also starts after instant navigation. */

import { showFailure } from "./dom.js";
import { startSearchBox } from "./search-box.js";
import { Site } from "./site.js";

/** @type {Record<string, () => Promise<{start: (page: import("./site.js").Page) => unknown}>>} */
const SCRIPTS = {
  timeline: () => import("./page-timeline.js"),
  files: () => import("./page-files.js"),
  history: () => import("./page-history.js"),
  search: () => import("./page-search.js"),
  compare: () => import("./page-compare.js"),
  pair: () => import("./page-release.js"),
  first: () => import("./page-release.js"),
  gap: () => import("./page-release.js"),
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
