/** A release's static page. It reads without this script, which adds the reader's tools. */

import { findAll } from "./dom.js";
import { FileDiff } from "./file-diff.js";
import { startPickers } from "./pickers.js";
import { startReader } from "./reader.js";

/** @param {import("./site.js").Page} page */
export async function start(page) {
  const { from = "", to = "" } = page.element.dataset;
  const files = findAll(page.element, ".wl-file").map(
    (section) => new FileDiff(section, page.site, { from, to }),
  );
  await Promise.all([startPickers(page), files.length && startReader(page, files)]);
}
