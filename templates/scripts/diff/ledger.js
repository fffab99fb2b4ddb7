/** A summary netted over a range: the facts at both ends are replayed from the ledger, then compared. */

import { byText } from "../lib/text.js";
import { compareApi, readSymbol } from "./api-changes.js";

/** @typedef {Record<string, [value: any, url: string | null]>} Changes */
/** @typedef {{release: number, metadata: Changes, api: Changes, marks: Changes, unstated: string[], unparsed: string[]}} LedgerEntry */
/** @typedef {{kind: string, path: string | null, message: string, url?: string | null}} Finding */

const FIELDS = ["Requires-Python", "Provides-Extra", "Requires-Dist", "Entry-Point", "License", "Tag"];
const KINDS =
  "record-mismatch duplicate-member new-pth new-binary new-entry-point new-script new-top-level hidden-characters".split(
    " ",
  );

/**
 * The facts of one kind at both ends, and the link to each fact's latest change.
 * @param {LedgerEntry[]} ledger @param {"metadata" | "api" | "marks"} kind @param {number} from @param {number} to
 */
function replay(ledger, kind, from, to) {
  /** @type {Map<string, any>} */
  const now = new Map();
  /** @type {Map<string, string | null>} */
  const urls = new Map();
  let old = now;
  for (const entry of ledger.filter(({ release }) => release <= to)) {
    for (const [key, [value, url]] of Object.entries(entry[kind])) {
      if (value) now.set(key, value);
      else now.delete(key);
      urls.set(key, url);
    }
    if (entry.release === from) old = new Map(now);
  }
  return { old, now, urls };
}

/** @param {import("../lib/site.js").Site} site @param {number} from @param {number} to */
export async function netSummary(site, from, to) {
  /** @type {[LedgerEntry[], import("../lib/site.js").Release[], import("../lib/site.js").Index]} */
  const [ledger, releases, { versions }] = await Promise.all([
    site.data("ledger"),
    site.data("releases"),
    site.index(),
  ]);
  const ends = ledger.filter(({ release }) => release === from || release === to);
  const unstated = ends.flatMap((entry) => entry.unstated);
  const api = replay(ledger, "api", from, to);
  const [oldSymbols, newSymbols] = [api.old, api.now].map(
    (values) => new Map([...values].map(([name, value]) => [name, readSymbol(value)])),
  );
  return {
    metadata: metadataChanges(replay(ledger, "metadata", from, to), unstated),
    api: compareApi(oldSymbols, newSymbols).map((change) => ({
      ...change,
      url: api.urls.get(change.symbol),
    })),
    findings: [
      ...newFindings(replay(ledger, "marks", from, to), ends[0].unstated),
      ...listingFindings(releases[from], releases[to], versions[from], versions[to]),
    ],
    unparsed: new Set(ends.flatMap((entry) => entry.unparsed)),
    dependenciesUncompared: unstated.includes("Requires-Dist"),
    bumpOnly: releases.slice(from + 1, to + 1).every(({ bumpOnly, gap }) => bumpOnly || gap),
  };
}

/** The twin of `compare_metadata`. @param {ReturnType<typeof replay>} facts @param {string[]} unstated */
function metadataChanges({ old, now, urls }, unstated) {
  const changed = [...new Set([...old.keys(), ...now.keys()])].filter(
    (key) => old.get(key)?.[0] !== now.get(key)?.[0],
  );
  return changed
    .sort(byText)
    .map((key) => {
      const [field, scope, name] = key.split("\n");
      return {
        field,
        scope,
        name,
        old: old.get(key)?.[1] ?? null,
        new: now.get(key)?.[1] ?? null,
        url: urls.get(key),
      };
    })
    .filter(({ field }) => !unstated.includes(field))
    .sort((a, b) => FIELDS.indexOf(a.field) - FIELDS.indexOf(b.field));
}

/** The twin of `new_findings`. @param {ReturnType<typeof replay>} marks @param {string[]} oldUnstated */
function newFindings({ old, now, urls }, oldUnstated) {
  /** @type {Map<string, Finding>} */
  const findings = new Map();
  const further = " (and further lines)";
  for (const [key, [kind, path, message]] of now) {
    if (old.has(key) || (kind === "new-entry-point" && oldUnstated.includes("Entry-Point"))) continue;
    const group = kind === "hidden-characters" ? `${kind} ${path}` : key;
    const first = findings.get(group);
    if (!first) findings.set(group, { kind, path, message, url: urls.get(key) });
    else if (!first.message.endsWith(further)) first.message += further;
  }
  return [...findings.values()].sort(
    (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || byText(a.path ?? "", b.path ?? ""),
  );
}

/**
 * The twin of `listing_findings`.
 * @param {import("../lib/site.js").Release} old @param {import("../lib/site.js").Release} now @param {string} from @param {string} to
 * @returns {Finding[]}
 */
function listingFindings(old, now, from, to) {
  const messages = {
    yanked: now.yanked && `${to} is yanked${now.yankReason ? `: ${now.yankReason}` : ""}`,
    "provenance-lost":
      old.provenance && !now.provenance && `the index offers provenance for ${from}, but none for ${to}`,
    "artifact-changed":
      old.flavor !== now.flavor &&
      `the artifacts are not alike (${old.flavor} → ${now.flavor}), so packaging explains some changes`,
  };
  return Object.entries(messages).flatMap(([kind, message]) =>
    message ? [{ kind, path: null, message }] : [],
  );
}
