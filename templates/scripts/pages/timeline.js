/** The timeline: its chart, its filters, its folded pre-releases and the version pickers. */

import { find, findAll } from "../lib/dom.js";
import { keepAiming } from "../lib/place.js";
import { count } from "../lib/text.js";
import { startChart } from "./chart.js";
import { startPickers } from "./pickers.js";

const lineOf = (/** @type {HTMLElement} */ row) => row.dataset.line ?? "main";

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const rows = findAll(page.element, ".wl-rows tbody tr");
  const rowsById = new Map(rows.map((row) => [row.id, row]));
  const finalOf = (/** @type {HTMLElement} */ row) => rowsById.get(`v-${row.dataset.under}`);
  const filters = find(page.element, ".wl-topics");
  const boxes = [...filters.querySelectorAll("input")];
  const lines = filters.querySelector("select");
  const toggles = new Map(findAll(page.element, ".wl-rows button").map((one) => [one.closest("tr"), one]));
  const toggleOf = (/** @type {HTMLElement | undefined} */ row) =>
    toggles.get(/** @type {HTMLTableRowElement} */ (row));
  const chosen = () => ({
    topics: boxes.filter((box) => box.checked).map((box) => box.value),
    line: lines?.value ?? "",
  });

  const draw = () => {
    const { topics, line } = chosen();
    for (const row of rows) {
      const hasTopic = !topics.length || topics.some((topic) => row.dataset.topics?.includes(topic));
      row.hidden = !hasTopic || (line !== "" && line !== lineOf(row));
    }
    // No fold hides a release that has a wanted topic, or whose final is itself hidden.
    for (const toggle of toggles.values()) toggle.hidden = topics.length > 0;
    for (const row of rows) {
      const final = finalOf(row);
      const isOpen = topics.length > 0 || final?.hidden || toggleOf(final)?.ariaExpanded === "true";
      if (final) row.classList.toggle("wl-unfolded", Boolean(isOpen));
    }
    const shown = `${rows.filter((row) => !row.hidden).length} of ${count(rows.length, "release")}`;
    find(filters, "output").textContent = topics.length || line ? shown : "";
  };
  const unfoldTarget = () => {
    const row = page.element.querySelector("tr[data-under]:target");
    if (!(row instanceof HTMLElement)) return;
    toggleOf(finalOf(row))?.setAttribute("aria-expanded", "true");
    draw();
    keepAiming(page.element, () => row.scrollIntoView());
  };

  // The choices are kept in the address, for a link, a reload and the way back.
  const given = new URLSearchParams(location.search);
  for (const box of boxes) box.checked = Boolean(given.get("with")?.split(",").includes(box.value));
  // A release stands for its line, so an address outlives the name of a line that had only that release.
  const named = given.get("line");
  const onLine = rows.find((row) => lineOf(row) === named) ?? rowsById.get(`v-${named}`);
  if (lines) lines.value = onLine ? lineOf(onLine) : "";
  draw();
  if (named && !onLine) {
    filters.hidden = false;
    find(filters, "output").append(` No line is named ${named}, so all are shown.`);
  }
  filters.addEventListener("change", () => {
    draw();
    const { topics, line } = chosen();
    const query = [topics.length && `with=${topics}`, line && `line=${encodeURIComponent(line)}`];
    const search = query.filter(Boolean).join("&");
    history.replaceState(history.state, "", search ? `?${search}` : location.pathname);
  });
  for (const toggle of toggles.values())
    toggle.addEventListener("click", () => {
      toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
      draw();
    });
  addEventListener("hashchange", unfoldTarget, { signal: page.signal });
  unfoldTarget();
  startChart(page.element, rows);
  await startPickers(page);
}
