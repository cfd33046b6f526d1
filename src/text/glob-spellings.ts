/** An escaped character, or a pair of brackets with the sign that would make an extglob of it. */
const BRACKETED = /\\.|[@!+*?]?\([^()/]*\)|\[\[[^[\]/]*\]\]|\[[^[\]/]*\]/gs;
/** As in `(admin)` and `file (1)`: there is nothing to choose between, so it is no group. */
const NAME_IN_PARENTHESES = /^\([^|*?{[\\]*\)$/;
/** As in `[...slug]`, `[[lang]]` and `[user-id]`. picomatch reads a plain `[id]` both ways by itself. */
const NAME_IN_BRACKETS = /^\[(\.\.\.[\w=-]+|\[(\.\.\.)?[\w=-]+\]|[a-z]{2,}([-.][a-z]{2,})+)\]$/i;

const MOST_EXAMPLES = 64;

/** Brackets that can only be part of a name are escaped. Classes, groups and extglobs stay. */
export function withNamesEscaped(glob: string): string {
  return glob.replace(BRACKETED, (found, at: number) => {
    const isOptionalGroup = found.endsWith(")") && glob[at + found.length] === "?";
    const isName = (NAME_IN_PARENTHESES.test(found) && !isOptionalGroup) || NAME_IN_BRACKETS.test(found);
    return isName ? withBracketsEscaped(found) : found;
  });
}

export function withBracketsEscaped(glob: string): string {
  return glob.replace(/\\.|[()[\]|]/gs, (found) => (found.length === 1 ? `\\${found}` : found));
}

/** Without a slash at either end. The root folder itself is `**`. */
export function withoutOuterSlashes(glob: string): string {
  return glob.replace(/^\.?(\/|$)/, "").replace(/\/$/, "") || "**";
}

/** Some paths that the glob matches, with `anyFolders` in the place of each `**`. */
export function examplesOf(glob: string, anyFolders: string): string[] {
  return alternativesOf(withoutOuterSlashes(glob) + (glob.endsWith("/") ? "/**" : "")).map((one) =>
    one
      .replaceAll("**/", anyFolders)
      .replaceAll("**", `${anyFolders}*`)
      .replace(/\\(.)|[*?]/gs, (_, escaped?: string) => escaped ?? "~"),
  );
}

function alternativesOf(glob: string): string[] {
  const [start = "", ...rest] = glob.split(/\{([^{},]*,[^{}]*)\}/);
  return rest.reduce(
    (starts, part, index) =>
      starts
        .flatMap((one) => (index % 2 === 0 ? part.split(",") : [part]).map((next) => one + next))
        .slice(0, MOST_EXAMPLES),
    [start],
  );
}
