/** The reader's query and place on a page that scripts fill, which the browser cannot restore by itself. */

import { findAll } from "./dom.js";
import { framesOnly } from "./frames.js";

const SETTLING_MS = 2000;
const LONGEST_QUERY = 2000;
const LANDMARKS = ".wl-file, .wl-hit";
let stopAiming = () => {};

/**
 * Keeps a target in view while the page settles. Files take their real height only once they are near the
 * screen, so aim again whenever the page changes size, until it has settled or the reader takes over.
 * @param {HTMLElement} page @param {() => void} aim
 */
export function keepAiming(page, aim) {
  stopAiming();
  const done = new AbortController();
  let timer = 0;
  const observer = new ResizeObserver(() => {
    aim();
    clearTimeout(timer);
    timer = setTimeout(stop, SETTLING_MS);
  });
  const stop = () => {
    observer.disconnect();
    done.abort();
  };
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, stop, { capture: true, signal: done.signal });
  stopAiming = stop;
  observer.observe(page);
  aim();
}

/**
 * Saves the scroll position and the open files, and restores them on return. Call it once the page is
 * filled.
 * @param {import("./site.js").Page} page
 */
export function keepPlace({ element, signal }) {
  const folds = () => /** @type {HTMLDetailsElement[]} */ (findAll(element, ".wl-file > details"));
  const save = () => {
    const boxes = findAll(element, LANDMARKS).map((one) => one.getBoundingClientRect());
    const landmark = boxes.findLastIndex(({ top, height }) => height > 0 && top <= innerHeight / 2);
    const place = {
      y: scrollY,
      landmark,
      offset: boxes[landmark]?.top,
      open: folds().map((fold) => fold.open),
    };
    stored("sessionStorage", `wheelog ${location.href}`, place);
  };
  addEventListener("pagehide", save, { signal });

  const isReturn = ["reload", "back_forward"].includes(thisVisit()?.type ?? "");
  // Instant navigation never leaves the page, but the theme keeps a `y` of its own.
  const { y, landmark, offset, open } =
    (isReturn && stored("sessionStorage", `wheelog ${location.href}`)) || history.state || {};
  if (open?.length === folds().length) for (const [at, fold] of folds().entries()) fold.open = open[at];
  const mark = findAll(element, LANDMARKS)[landmark];
  const aim = () => {
    if (!mark) return scrollTo(0, y);
    // Never past the landmark, which is drawn, and takes its height, only while it is near.
    const { top, height } = mark.getBoundingClientRect();
    scrollBy(0, top - Math.max(offset, -height));
  };
  if (y) keepAiming(element, aim);
}

/** Returns the browser's record of loading this page, unless the theme's instant navigation brought it. */
export const thisVisit = () =>
  /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation")).find(
    ({ name }) => name === location.href,
  );

/**
 * Reloads a page that came from the browser's cache if the host has another by now.
 * @param {HTMLElement} page
 */
export async function reloadIfStale(page) {
  const { digest = "" } = page.dataset;
  if (thisVisit()?.transferSize || history.state?.staleDigest === digest) return;
  const reply = await fetch(location.pathname, { cache: "no-cache" });
  if (!reply.ok || (await reply.text()).includes(digest) || !page.isConnected) return;
  history.replaceState({ ...history.state, staleDigest: digest }, ""); // once, in case reloading does not help
  location.reload();
}

/** Reads a value, or writes one. Storage may be blocked. @param {"localStorage" | "sessionStorage"} storage @param {string} key @param {object} [value] */
export function stored(storage, key, value) {
  try {
    return value ? window[storage].setItem(key, JSON.stringify(value)) : JSON.parse(window[storage][key]);
  } catch {
    return undefined;
  }
}

/**
 * Returns a search as the end of a URL. Of a traceback it keeps only the frames. Only a short text without
 * spaces is sent to the host; anything else may have been pasted, and goes into the fragment.
 * @param {Record<string, string>} fields
 */
export function queryPart({ find = "", ...filters }) {
  const query = String(new URLSearchParams(find ? { find: framesOnly(find), ...filters } : filters));
  return query && `${/\s/.test(find) || query.length > LONGEST_QUERY ? "#" : "?"}${query}`;
}

/** @param {Location} url */
export const queryOf = ({ search, hash }) => (hash.startsWith("#find=") ? hash : search).slice(1);

/**
 * Keeps the theme's instant navigation out of moves within the page. It ignores queries, and at the
 * first such move it would fetch the page anew, which loses whatever the reader has opened.
 * @param {import("./site.js").Page} page
 */
export function stayInPage({ element, signal }) {
  const { pathname } = location;
  element.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("a")?.pathname === pathname)
      event.stopPropagation();
  });
  // Chromium calls a window's listeners in their order, capturing or not. The page has reserved this
  // handler's turn, ahead of the theme's.
  window.onpopstate = (event) => {
    if (signal.aborted || location.pathname !== pathname) return;
    // After it has brought a page, the theme restores the scrolling, and fetches this one no more.
    if (history.scrollRestoration === "auto") event.stopImmediatePropagation();
    element.dispatchEvent(new Event("moved"));
  };
}

/**
 * Reloads the page whenever its query is no longer the one that it shows.
 * @param {import("./site.js").Page} page @param {() => string} [shown] for a page that rewrites its own query
 */
export function followQuery({ element }, shown) {
  const query = queryOf(location);
  element.addEventListener("moved", () => queryOf(location) !== (shown?.() ?? query) && location.reload());
}
