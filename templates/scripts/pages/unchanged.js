/** The page that all unchanged files share. It draws the one row of the file's history, and is then its page. */

import { packedStep, tracksOf } from "../diff/weave.js";
import { churn, el, find, html, label, notice } from "../lib/dom.js";
import { visible } from "../lib/text.js";
import { askedFile, start as startHistory } from "./history.js";

const MOST_SIGNPOSTS = 4;

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const { element, site } = page;
  site.prefetch("index", "tracks");
  const [paths, releases] = await Promise.all([site.paths(), site.releases()]);
  const asked = askedFile(paths.map(({ id }) => id));
  const file = paths.find(({ id }) => id === asked?.id);
  if (!file) {
    const list = el("a", { href: site.url("files/") }, "all files");
    const why = notice("No release shown here has such a file. Choose one from ", list, ".");
    return find(element, ".wl-blame").replaceChildren(why);
  }
  const [track] = await tracksOf(site, file.id);
  const step = await packedStep(site, track);
  if (!step) return leadBack(site.historyUrl(file));

  const [{ version }] = track.steps;
  const [edits, , , , remark] = step;
  document.title = document.title.replace(find(element, "h1").textContent ?? "", () => visible(file.path));
  document.querySelector("[data-md-component=header-topic] > *")?.replaceChildren(visible(file.path));
  element.dataset.id = file.id;
  find(element, "h1").replaceChildren(el("code", {}, file.path));
  find(element, ".wl-meta").replaceChildren(
    html`The history of <code>${file.path.split("/").at(-1)}</code> in ${site.package}: ${file.note}.`,
  );
  element.append(html`<table class=wl-rows><thead><tr><th>Release<th>Date<th>Change<th>Lines<tbody>
    <tr id=${`v-${version}`}><td><a href=${site.releaseUrl(version, `f-${file.id}`)}>${version}</a>
    <td>${releases[version].date}<td>${label("added")}<td>${churn(edits[0]?.[2].length ?? 0, 0)} · ${remark}</table>`);
  await startHistory(page);
}

/**
 * Goes on to a file's own address, because a release has changed the file since this link was made. The
 * query comes along whole: it is new to the browser's cache, which may still hold the signpost.
 * @param {string} url
 */
function leadBack(url) {
  if (new URLSearchParams(location.search).getAll("file").length > MOST_SIGNPOSTS)
    throw new Error("This file's page and its data are of different builds. The site may be being updated.");
  location.replace(url + location.search + location.hash);
}
