/** A range's summary, in the words of `render/wording.py` and the markup of `parts/macros.html`. */

import { el, label } from "../lib/dom.js";
import { count, thousands, visible } from "../lib/text.js";
import { netSummary } from "./ledger.js";
import { textOf } from "./line-html.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const NOTE_LINES = 60;
const UNSTATED = "Dependencies are not compared: an archive does not state them.";
const UNPARSED = "does not parse under the Python that built this";
/** @type {Record<string, string>} */
const FIELD_NAMES = {
  "Requires-Python": "Python range",
  "Provides-Extra": "extra",
  "Requires-Dist": "dependency",
  "Entry-Point": "entry point",
  License: "licence",
  Tag: "wheel tags",
};

/** @param {string} text */
const code = (text) => el("code", {}, text);

/** @param {string} tag @param {Child} subject @param {string | null | undefined} href @param {Child[]} parts */
const item = (tag, subject, href, ...parts) =>
  el(
    "li",
    {},
    tag && label(tag),
    el("div", {}, href && subject ? el("a", { href }, subject) : subject, " ", ...parts),
  );

/** @param {import("../lib/site.js").Site} site @param {number} from @param {number} to @param {import("./range-table.js").Entry[]} entries */
export async function rangeSummary(site, from, to, entries) {
  const [summary, notes] = await Promise.all([
    netSummary(site, from, to),
    Promise.all(entries.map(authorNote)),
  ]);
  const link = (/** @type {string | null | undefined} */ url) => url && site.url(url);
  const unanalysed = entries.filter(({ change }) =>
    [change.old, change.new].some((side) => side && summary.unparsed.has(side.path)),
  );
  const sections = {
    "Worth a look": summary.findings.map(({ kind, path, url, message }) =>
      item(kind, path && code(path), link(url), message),
    ),
    "Requirements and metadata": summary.metadata.map(({ field, scope, old, new: now, url }) => {
      const tag = old && now ? "changed" : now ? "added" : "removed";
      const values = old && now ? [code(old), " → ", code(now)] : [code(old ?? now)];
      return item(tag, FIELD_NAMES[field], link(url), ...values, scope && ` (${scope})`);
    }),
    "Public API": summary.api.map((change) => apiItem(change, link(change.url))),
    "The authors' notes": notes.flatMap((note) => note ?? []),
    "Not compared": [
      ...(summary.dependenciesUncompared ? [item("", "", null, UNSTATED)] : []),
      ...unanalysed.map(({ change, section }) =>
        item("not analysed", code(change.member.path), `#${section.id}`, UNPARSED),
      ),
    ],
  };
  const list = (/** @type {HTMLElement[]} */ items) => el("ul", { class: "wl-items" }, ...items);
  const parts = Object.entries(sections).flatMap(([title, items]) => {
    const more = items.splice(items.length > 10 ? 8 : 10);
    const folded =
      more.length > 0 &&
      el("details", { class: "wl-more" }, el("summary", {}, `${thousands(more.length)} more`), list(more));
    return items.length ? [el("section", {}, el("h2", {}, title), list(items), folded)] : [];
  });
  const bump = summary.bumpOnly && el("p", {}, label("version bump only"));
  return el("div", {}, bump, parts.length > 0 && el("div", { class: "wl-summary", id: "summary" }, ...parts));
}

/** @param {Awaited<ReturnType<typeof netSummary>>["api"][number]} change @param {string | null | undefined} href */
function apiItem({ symbol, kind, what, breaking, details, aliases, old, new: now }, href) {
  let text = details.join(", ") || (breaking ? `${what} removed from the public API` : `new ${what}`);
  const also = aliases.slice(0, 3).map((/** @type {string} */ alias) => `\`${alias}\``);
  if (also.length)
    text += ` (also ${also.join(", ")}${aliases.length > 3 ? ` and ${aliases.length - 3} more` : ""})`;
  const parts = text
    .split("`")
    .map((/** @type {string} */ part, /** @type {number} */ at) => (at % 2 ? code(part) : part));
  const signature =
    (kind === "changed" || what === "function" || what === "method") &&
    el(
      "details",
      { class: "wl-signature" },
      el("summary", {}, "signature"),
      old && el("del", {}, old),
      now && el("ins", {}, now),
    );
  return item(breaking ? "breaking" : kind, code(symbol), href, ...parts, " ", signature);
}

/** @param {import("./range-table.js").Entry} entry */
async function authorNote({ change, diff, section }) {
  if (!change.member.isChangelog || change.oneSided) return null;
  const added = (await diff.loadRows()).filter((row) => row.sign === "+" && textOf(row.html).trim());
  if (!added.length) return null;
  const quote = el("pre", { class: "wl-quote", tabindex: 0 });
  const lines = added
    .slice(0, NOTE_LINES)
    .map((row) => textOf(row.html).trimEnd().split("\t").map(visible).join("\t"));
  quote.textContent = lines.join("\n");
  const more =
    added.length > NOTE_LINES && `and ${count(added.length - NOTE_LINES, "more line")} in its diff`;
  return item("", code(change.member.path), `#${section.id}-R${added[0].new}`, more, quote);
}
