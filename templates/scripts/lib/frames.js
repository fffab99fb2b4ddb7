/** The frames of a pasted traceback. Its messages and local variables may hold secrets, and are never kept. */

/** @typedef {{path: string, line: number, name: string, source: string}} Frame `source` is its line, if that was printed */

// Python's own form, then those of pytest, Rich and IPython.
const FRAME =
  /File \\?"([^"\n]{1,500}?)\\?", line (\d+)(?:,? in (<\w+>|(?:(?!File \\?")[\p{L}\p{N}_.])+))?|(?<![^\s│])([^\s"│]{1,500}\.py):(\d+)[:,]?[\s│]+in[\s│]+(<\w+>|[\p{L}\p{N}_.]+)/gu;
// Rich cuts a word that is wider than its box, and goes on with it in the next line.
const CUT_WORD = / │(?<=│ [^\s│]{30,} │)\s*│ (?=[^\s│])(?!in )/g;

/**
 * Lists a traceback's frames in the order printed, through chained exceptions too.
 * @param {string} pasted @returns {Frame[]}
 */
export function framesOf(pasted) {
  const text = pasted.replace(CUT_WORD, "");
  const found = [...text.matchAll(FRAME)];
  return found.map((match, at) => {
    const [path, line, name = ""] = match[1] ? match.slice(1, 4) : match.slice(4);
    const before = text.slice(Math.max(match.index - 80, 0), match.index);
    const indent = before.match(/[ |]*$/)?.[0].length ?? 0;
    const rest = text.slice(match.index + match[0].length, found[at + 1]?.index);
    return {
      path: path.replace(/[\\/]+/g, "/"),
      line: Number(line),
      name: name.split(".").at(-1) ?? "",
      source: sourceIn(rest, line, indent).trim(),
    };
  });
}

/**
 * Returns the source line in what follows a frame's header, or "" where it cannot be told from a message.
 * @param {string} rest @param {string} line @param {number} indent the header's
 */
function sourceIn(rest, line, indent) {
  // A log escapes line breaks.
  const text = rest.startsWith("\\n") ? rest.replaceAll("\\n", "\n") : rest;
  // Rich and IPython point at one of several lines.
  const pointedAt = text.match(new RegExp(`(?:❱|-->) +${line} [ │]*([^│\n]*)[│\n]`));
  // An exception group draws bars into the indent.
  const [, margin = "", below = ""] = text.match(/^[ \r]*\n([ |]*)(.*)/) ?? [];
  return pointedAt?.[1] ?? (margin.length > Math.max(indent, 2) ? below : "");
}

/** @param {string} query */
export const isTraceback = (query) => framesOf(query).length > 0;

/**
 * Returns a traceback's frames alone, on one line that `framesOf` reads the same. Other text stays as it is.
 * @param {string} query
 */
export function framesOnly(query) {
  const frames = framesOf(query).map(
    ({ path, line, name, source }) =>
      `File "${path}", line ${line}${name && `, in ${name}`}${source && ` ❱ ${line} ${source} │`}`,
  );
  return frames.join(" ") || query;
}
