/** The timeline: its chart, its filters and the version pickers. */

import { find, findAll } from "../lib/dom.js";
import { count } from "../lib/text.js";
import { startChart } from "./chart.js";
import { startPickers } from "./pickers.js";

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const rows = findAll(page.element, ".wl-rows tbody tr");
  const topics = find(page.element, ".wl-topics");
  const boxes = [...topics.querySelectorAll("input")];
  const filter = () => {
    const wanted = boxes.filter((box) => box.checked).map((box) => box.value);
    for (const row of rows)
      row.hidden = wanted.length > 0 && !wanted.some((topic) => row.dataset.topics?.includes(topic));
    const shown = rows.filter((row) => !row.hidden).length;
    find(topics, "output").textContent = wanted.length ? `${shown} of ${count(rows.length, "release")}` : "";
    return wanted;
  };
  // The ticks are kept in the address, for a link, a reload and the way back.
  const given = new URLSearchParams(location.search).get("with")?.split(",") ?? [];
  for (const box of boxes) box.checked = given.includes(box.value);
  filter();
  topics.addEventListener("change", () => {
    const wanted = filter();
    history.replaceState(history.state, "", wanted.length ? `?with=${wanted}` : location.pathname);
  });
  startChart(page.element, rows);
  await startPickers(page);
}
