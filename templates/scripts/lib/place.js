/** The reader's place on a page that scripts fill, which the browser cannot restore by itself. */

import { findAll } from "./dom.js";

const SETTLING_MS = 2000;
const LANDMARKS = ".wl-file, .wl-hit";
let stopAiming = () => {};

/** Kept with this entry of the browser's history. @param {object} state */
export const remember = (state) => history.replaceState({ ...history.state, ...state }, "");

/**
 * Files take their real height only once they are near the screen, so aim again whenever the page
 * changes size, until it has settled or the reader takes over.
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

/** Call it once the page is filled. @param {import("./site.js").Page} page */
export function keepPlace({ element, signal }) {
  const folds = () => /** @type {HTMLDetailsElement[]} */ (findAll(element, ".wl-file > details"));
  // With instant navigation the theme overwrites the state, but it keeps a `y` too.
  const { y, landmark, offset, open } = history.state ?? {};
  if (open?.length === folds().length) for (const [at, fold] of folds().entries()) fold.open = open[at];
  const mark = findAll(element, LANDMARKS)[landmark];
  if (mark) keepAiming(element, () => scrollBy(0, mark.getBoundingClientRect().top - offset));
  else if (y) keepAiming(element, () => scrollTo(0, y));

  const save = () => {
    const boxes = findAll(element, LANDMARKS).map((one) => one.getBoundingClientRect());
    const landmark = boxes.findLastIndex(({ top, height }) => height > 0 && top <= 0);
    remember({ y: scrollY, landmark, offset: boxes[landmark]?.top, open: folds().map((fold) => fold.open) });
  };
  for (const type of ["scrollend", "beforeunload"]) addEventListener(type, save, { signal });
}

/** For a page that shows what its query asks: instant navigation takes a new query for the same page. @param {import("./site.js").Page} page */
export function followQuery({ element, signal }) {
  const { pathname, search } = location;
  const differs = (/** @type {Location | HTMLAnchorElement | null} */ url) =>
    url?.pathname === pathname && url.search !== search;
  element.addEventListener("click", (event) => {
    if (event.target instanceof Element && differs(event.target.closest("a"))) event.stopPropagation();
  });
  addEventListener("popstate", () => differs(location) && location.reload(), { signal });
}
