/** The file and the definition that each frame of a traceback is in. The twin of `calls/tracebacks.py`. */

import { textOf } from "../diff/line-html.js";
import { innermost, wholeOutline } from "../diff/outline.js";
import { loadFile, loadStep, tracksOf } from "../diff/weave.js";
import { byText } from "../lib/text.js";

/** @typedef {import("../lib/site.js").Site} Site */
/** @typedef {import("../lib/site.js").Path} Path */
/** @typedef {import("../diff/outline.js").Span} Span */
/** @typedef {import("../lib/frames.js").Frame} Frame */

// A shorter line, such as `raise`, starts too many others.
const TELLING_LINE = 10;
// Rich crops a long line. One of this length is known by its start.
const CROPPED_LINE = 40;

/** @param {string} text */
const squeezed = (text) => text.replace(/[\s\\]+/g, "");

/**
 * Finds the package's files that the frame is in: as a wheel has it, and as an sdist does.
 * @param {Frame} frame @param {Path[]} paths
 */
export function filesOf(frame, paths) {
  const typed = `/${frame.path}`;
  // Below site-packages the whole path must fit: another package may vendor a copy.
  const installed = typed.match(/.*\/(?:site|dist)-packages(\/.*)/i)?.[1];
  const tail = (/** @type {Path} */ { path }) => `/${path.replace(/^(src|lib)\//, "")}`;
  const fitting = paths.filter((file) => (installed ? installed === tail(file) : typed.endsWith(tail(file))));
  const longest = Math.max(...fitting.map((file) => tail(file).length));
  return fitting.filter((file) => tail(file).length === longest).sort((one, other) => other.last - one.last);
}

/**
 * Finds the definitions that the frame may be in. It names neither its class nor its release, so every
 * version of the file is tried.
 * @param {Site} site @param {Frame} frame @param {Path[]} files @returns {Promise<Span[]>}
 */
export async function definitionsOf(site, frame, files) {
  const best = fittingSpans(frame, await versionsOf(site, files));
  return [...new Map(best.map((span) => [span.history, span])).values()].sort((a, b) => a.first - b.first);
}

/**
 * Names the definitions that the frames may be in, in any of these releases. The innermost is first.
 * @param {Site} site @param {Frame[]} frames @param {string[]} releases @param {import("../lib/calls.js").Graph[]} graphs theirs
 */
export async function definitionsIn(site, frames, releases, graphs) {
  const ids = new Set(graphs.flatMap(({ nodes }) => [...nodes.values()].map(({ id }) => id)));
  const paths = (await site.paths()).filter(({ id }) => ids.has(id));
  const read = (/** @type {string} */ id, /** @type {string} */ release) =>
    site.once(`text of ${id} in ${release}`, async () => {
      const file = await loadFile(site, id, release);
      const texts = file?.lines.map(({ html }) => squeezed(textOf(html))) ?? [];
      return { outline: file ? await wholeOutline(site, file) : [], texts };
    });
  const named = frames
    .toReversed()
    .filter(({ name }) => name !== "<module>")
    .map(async (frame) => {
      const versions = filesOf(frame, paths).flatMap(({ id }) =>
        releases.map((release) => read(id, release)),
      );
      return fittingSpans(frame, await Promise.all(versions))
        .map(({ name }) => name)
        .sort(byText);
    });
  return [...new Set((await Promise.all(named)).flat())];
}

/**
 * Finds the definitions that fit the frame best. The first of these tests that any passes decides.
 * @param {Frame} frame @param {{outline: Span[], texts: string[]}[]} versions of its files
 */
function fittingSpans({ line, name, source }, versions) {
  const printed = squeezed(source);
  /** @type {Span[][]} the numbered line is the printed one; another of its lines is; none is printed, and it spans the number; its name fits */
  const passed = [[], [], [], []];
  const isPrinted = (/** @type {string} */ text = "") =>
    text.length > 0 &&
    (printed.startsWith(text) || (printed.length >= CROPPED_LINE && text.startsWith(printed)));
  const inner = new RegExp(`^((async)?def|class)${name.replace(/[<>]/g, "")}[(:[]`, "u");
  for (const { outline, texts } of versions) {
    const there = innermost(outline, line);
    for (const span of outline) {
      const isNamed = span.name.endsWith(`.${name}`);
      if (!isNamed && span.history.kind === "class") continue;
      const own = texts.slice(span.first - 1, span.last);
      // A lambda, a comprehension or a nested function belongs to the function around it.
      const mayHold = name[0] === "<" || !name || own.slice(1).some((text) => inner.test(text));
      if (!isNamed && !mayHold) continue;
      const isCertain = name && name[0] !== "<";
      const tests = [
        span === there && isPrinted(texts[line - 1]),
        own.some((text) => (text.length >= TELLING_LINE || text === printed) && isPrinted(text)),
        isCertain && !printed && span === there,
        isCertain,
      ];
      passed[tests.findIndex(Boolean)]?.push(span);
    }
  }
  return passed.find((spans) => spans.length) ?? [];
}

/**
 * Loads every version of the files, oldest first, with its lines squeezed.
 * @param {Site} site @param {Path[]} files
 */
async function versionsOf(site, files) {
  const read = async (/** @type {string} */ id) => {
    /** @type {Map<unknown, string>} most lines are in many versions */
    const known = new Map();
    const textFor = (/** @type {import("../diff/weave.js").Line} */ { life, html }) =>
      known.get(life) ?? known.set(life, squeezed(textOf(html))).get(life) ?? "";
    const versions = [];
    for (const track of await tracksOf(site, id)) {
      for (const [step, { id: then }] of track.steps.entries()) {
        if (then !== id) continue;
        const file = await loadStep(site, track, step);
        versions.push({ outline: await wholeOutline(site, file), texts: file.lines.map(textFor) });
      }
    }
    return versions;
  };
  return (await Promise.all(files.map(({ id }) => site.once(`outlines of ${id}`, () => read(id))))).flat();
}
