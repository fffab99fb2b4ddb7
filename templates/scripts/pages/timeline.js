/** The timeline: its chart, its filters and the version pickers. */

import { find, findAll } from "../lib/dom.js";
import { count } from "../lib/text.js";
import { startChart } from "./chart.js";
import { startPickers } from "./pickers.js";

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const rows = findAll(page.element, ".wl-rows > li");
  const topics = find(page.element, ".wl-topics");
  const filter = () => {
    const wanted = findAll(topics, ":checked").map((box) => box.getAttribute("value") ?? "");
    for (const row of rows)
      row.hidden = wanted.length > 0 && !wanted.some((topic) => row.dataset.topics?.includes(topic));
    const shown = rows.filter((row) => !row.hidden).length;
    find(topics, "output").textContent = wanted.length ? `${shown} of ${count(rows.length, "release")}` : "";
  };
  topics.addEventListener("change", filter);
  addEventListener("pageshow", filter, { signal: page.signal }); // going back restores the ticks
  startChart(page.element, rows);
  await startPickers(page);
}
