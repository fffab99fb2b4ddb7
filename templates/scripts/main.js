/** Starts the script of whichever page this is. A custom element also starts after instant navigation. */

import { findAll, html, showFailure } from "./lib/dom.js";
import { reloadIfStale, stayInPage } from "./lib/place.js";
import { Site } from "./lib/site.js";
import { startSearchBox } from "./search/box.js";

/** @param {import("./lib/site.js").Page} page */
function fillTop(page) {
  const { element } = page;
  const here = findAll(element, ".wl-nav a").findLast(
    (link) => link instanceof HTMLAnchorElement && link.pathname === location.pathname,
  );
  here?.setAttribute("aria-current", "page");
  const form = element.querySelector(".wl-search");
  if (!form) return;
  Object.assign(form, { role: "search", ariaLabel: "Release history" });
  const [placeholder, name] = ["When did it change? File,", "Search the release history for a file,"].map(
    (start) => `${start} function, word or version`,
  );
  form.replaceChildren(html`<input type=search name=find placeholder=${placeholder} aria-label=${name} autocomplete=off autocapitalize=off spellcheck=false>
    <kbd aria-hidden=true>/</kbd>`);
  startSearchBox(page);
}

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
    reloadIfStale(this).catch(() => {}); // without a connection, the cached page is the best there is
    try {
      stayInPage(page);
      fillTop(page);
      if (this.dataset.script) await (await import(`./pages/${this.dataset.script}.js`)).start(page);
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
