/** A release's static page. It reads without this script, which adds the reader's tools. */

import { FileDiff } from "../diff/file-diff.js";
import { startReader } from "../diff/reader.js";
import { findAll } from "../lib/dom.js";
import { startPickers } from "./pickers.js";

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const { from = "", to = "" } = page.element.dataset;
  const files = findAll(page.element, ".wl-file:has(.wl-code)").map(
    (section) => new FileDiff(section, page.site, { from, to }),
  );
  await Promise.all([startPickers(page), page.element.querySelector(".wl-file") && startReader(page, files)]);
}
