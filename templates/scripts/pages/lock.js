/** The home page of a lock's site: its table sorts and filters, and keeps both in the address. */

import { button, find, findAll } from "../lib/dom.js";
import { followQuery, queryOf } from "../lib/place.js";
import { count } from "../lib/text.js";
import { start as startSearch } from "./home.js";

/** @typedef {(row: DOMStringMap) => (string | number)[]} Rank */

const words = (text = "") => text.split(" ").filter(Boolean);
/** For each column that sorts, its name in the address and a row's rank. Figures start with the largest.
 * @type {([string, Rank] | null)[]} */
const COLUMNS = [
  ["package", (row) => [row.name ?? ""]],
  null,
  ["behind", (row) => [Number(row.behind ?? -1)]],
  ["clear", (row) => [Number(row.clear ?? -1)]],
  ["impacts", (row) => words(row.impacts ?? "-1").map(Number)],
  ["advisories", (row) => [words(row.advisories).length]],
];

/** @param {import("../lib/site.js").Page} page */
export async function start(page) {
  const table = page.element.querySelector(".wl-pins");
  if (table) startTable(table, find(page.element, ".wl-topics"));
  if (new URLSearchParams(queryOf(location)).get("find")) await startSearch(page);
  else followQuery(page, () => location.search.slice(1));
}

/** @param {Element} table @param {HTMLElement} filters */
function startTable(table, filters) {
  const rows = findAll(table, "tbody tr");
  const heads = findAll(table, "th");
  const boxes = [...filters.querySelectorAll("input")].filter((box) => box.type === "checkbox");
  const text = find(filters, "[type=search]", HTMLInputElement);
  const given = new URLSearchParams(location.search);
  for (const box of boxes) box.checked = Boolean(given.get("with")?.split(",").includes(box.value));
  text.value = given.get("name") ?? "";
  let sort = given.get("sort") ?? ""; // a column's name, after "-" if the largest come first
  const topics = () => boxes.filter((box) => box.checked).map((box) => box.value);

  const draw = () => {
    const wanted = spelled(text.value.trim());
    for (const row of rows) {
      const { name = "", advisories = "", topics: own } = row.dataset;
      const isNamed = spelled(`${name} ${advisories}`).includes(wanted);
      row.hidden = !isNamed || !topics().every((topic) => words(own).includes(topic));
    }
    const shown = `${rows.filter((row) => !row.hidden).length} of ${count(rows.length, "package")}`;
    find(filters, "output").textContent = wanted || topics().length ? shown : "";

    const at = COLUMNS.findIndex((column) => column?.[0] === sort.replace("-", ""));
    const [rank, sign] = [COLUMNS[at]?.[1], sort.startsWith("-") ? -1 : 1];
    const sorted = rank ? rows.toSorted((a, b) => sign * compare(rank(a.dataset), rank(b.dataset))) : rows;
    find(table, "tbody").append(...sorted);
    for (const [column, head] of heads.entries())
      head.ariaSort = column !== at ? null : sign < 0 ? "descending" : "ascending";
  };
  const change = () => {
    draw();
    const fields = Object.entries({ with: topics().join(), name: text.value.trim(), sort });
    const query = String(new URLSearchParams(fields.filter(([, value]) => value)));
    history.replaceState(history.state, "", query ? `?${query}` : location.pathname);
  };

  for (const [at, head] of heads.entries()) {
    const name = COLUMNS[at]?.[0];
    if (!name) continue;
    const [first, second] = name === "package" ? [name, `-${name}`] : [`-${name}`, name];
    const sorter = button(head.textContent?.trim() ?? "", () => {
      sort = sort === first ? second : sort === second ? "" : first;
      change();
    });
    sorter.title = `Sort by ${name === "clear" ? "how far the pin is clear" : name}`;
    head.replaceChildren(sorter);
  }
  filters.addEventListener("input", change);
  draw();
}

/** Returns one spelling of a package's name. @param {string} name */
const spelled = (name) => name.toLowerCase().replace(/[-_.]+/g, "-");

/** @param {(string | number)[]} one @param {(string | number)[]} other */
function compare(one, other) {
  const at = one.findIndex((value, place) => value !== other[place]);
  return at < 0 ? 0 : one[at] < other[at] ? -1 : 1;
}
