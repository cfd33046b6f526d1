import { RE2JS } from "re2js";

type Dialect = "github" | "gitea";
/** `matcher` compiles the pattern. Rules are compiled one at a time, since each takes much memory. */
type Rule = { owners: string[]; matcher(): (path: string) => boolean };
/** Any one of the owners can approve the paths. */
type Group = { owners: string[]; paths: string[] };

/** The first that exists is the only one that counts. */
export const CODE_OWNERS_PATHS: Record<Dialect, string[]> = {
  github: [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"],
  gitea: ["CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS"],
};

/** GitHub's own limit is 3 MB. */
const MOST = { characters: 3_000_000, rules: 10_000, patternLength: 1_000 };
/** No login is like this, so only a maintainer's word lifts the hold. */
const UNKNOWN_OWNER = "its owner (CODEOWNERS is over 3 MB, 10,000 rules or 1,000 characters in a pattern)";

const GITHUB_OWNER = /^(@[\w.-]+(\/[\w.-]+)?|[^@]+@[^@]+)$/;
const WILDCARDS: Record<string, string> = { "*": "[^/]*", "?": "[^/]" };

/**
 * The paths that have owners, grouped by them. On GitHub the last matching rule decides. On Gitea every
 * matching rule counts, so a path can be in several groups. Strangers choose the paths, so all matching
 * is by RE2, which never backtracks.
 */
export function ownedPaths(codeOwners: string, dialect: Dialect, paths: string[]): Group[] {
  const ownersByPath = new Map(paths.map((path): [string, string[][]] => [path, []]));
  const rules = rulesIn(codeOwners, dialect);
  for (const { owners, matcher } of dialect === "github" ? rules.toReversed() : rules) {
    const covers = matcher();
    for (const [path, found] of ownersByPath) {
      if ((dialect === "gitea" || found.length === 0) && covers(path)) found.push(owners);
    }
  }
  const groups = new Map<string, Group>();
  for (const [path, found] of ownersByPath) {
    for (const owners of found.filter(({ length }) => length > 0)) {
      const group = groups.get(owners.join(" ")) ?? { owners, paths: [] };
      if (group.paths.at(-1) !== path) group.paths.push(path);
      groups.set(owners.join(" "), group);
    }
  }
  return [...groups.values()];
}

/** Past a limit, nobody can tell who owns what, so every path waits. */
function rulesIn(text: string, dialect: Dialect): Rule[] {
  const unread = [{ owners: [UNKNOWN_OWNER], matcher: () => () => true }];
  if (text.length > MOST.characters) return unread;
  const lines = (text.match(/\S[^\r\n]*/g) ?? []).filter((line) => !line.startsWith("#"));
  const isTooLong = (line: string) => (wordsOf(line)[0]?.length ?? 0) > MOST.patternLength;
  if (lines.length > MOST.rules || lines.some(isTooLong)) return unread;
  return lines.map((line) => line.trimEnd()).flatMap(dialect === "github" ? githubRule : giteaRule);
}

function ownersOf(words: string[]): string[] {
  return [...new Set(words.map((word) => word.replace(/^@/, "").toLowerCase()))].sort();
}

/** Split at spaces that no backslash escapes. The backslashes stay. */
function wordsOf(line: string): string[] {
  return line.match(/(?:\\.|[^\\ \t])+/gs) ?? [];
}

/** GitHub skips a line with bad syntax, which leaves its paths to the rules above it. */
function githubRule(line: string): Rule[] {
  const [pattern, ...rest] = wordsOf(line);
  if (pattern === undefined || /^(!|\\#)/.test(pattern)) return [];
  const owners = wordsOf(rest.join(" ").split("#")[0] ?? "");
  if (!owners.every((owner) => GITHUB_OWNER.test(owner))) return [];
  return [{ owners: ownersOf(owners), matcher: () => githubTest(pattern) }];
}

/** Most rules name a folder that no changed path has, and a plain search shows that without compiling. */
function githubTest(pattern: string): (path: string) => boolean {
  const literals = pattern.split(/[/*?\\]/).sort((one, other) => other.length - one.length);
  let expression: RE2JS | undefined;
  return (path) => {
    if (!literals.every((literal) => path.includes(literal))) return false;
    expression ??= RE2JS.compile(globSource(pattern), RE2JS.DOTALL);
    return expression.test(path);
  };
}

function globSource(pattern: string): string {
  const isRooted = pattern.slice(0, -1).includes("/");
  const segments = pattern.split("/").filter((segment) => segment !== "");
  const last = segments.pop();
  if (last === undefined) return "^$";
  const folders = segments.map((segment) => (segment === "**" ? "(?:.*/)?" : `${segmentSource(segment)}/`));
  // Unlike in .gitignore, `docs/*` stops at the folder's own files.
  const below = pattern.endsWith("/") ? "/" : last === "*" ? "$" : "(?:/|$)";
  return `${isRooted ? "^" : "(?:^|/)"}${folders.join("")}${segmentSource(last)}${below}`;
}

/** Brackets are ordinary characters: GitHub has no character ranges. */
function segmentSource(segment: string): string {
  return segment.replace(/\\?./gsu, (piece) => WILDCARDS[piece] ?? RE2JS.quote(piece.replace(/^\\/, "")));
}

function giteaRule(line: string): Rule[] {
  const code = /^(?:\\.|[^\\#])*/s.exec(line)?.[0] ?? "";
  // Gitea takes one backslash off before it compiles, which is why its files say `\\.go`.
  const [pattern, ...owners] = wordsOf(code).map((word) => word.replace(/\\(.)/gs, "$1"));
  if (pattern === undefined) return [];
  const isNegative = pattern.startsWith("!");
  const source = pattern.slice(isNegative ? 1 : 0);
  // Newer releases drop a leading slash, and older ones do not. A path is owned if either would say so.
  const matcher = () => {
    const readings = [...new Set([source, source.replace(/^\//, "")])].map((one) =>
      giteaTest(one, isNegative),
    );
    return (path: string) => readings.some((covers) => covers(path));
  };
  return [{ owners: ownersOf(owners), matcher }];
}

function giteaTest(source: string, isNegative: boolean): (path: string) => boolean {
  try {
    // A line break in a file's name must not take it out of `.*`.
    const expression = RE2JS.compile(`^${source}$`, isNegative ? 0 : RE2JS.DOTALL);
    return (path) => expression.test(path) !== isNegative;
  } catch {
    // Nobody can tell which paths were meant, so its owners are asked about all of them.
    return () => true;
  }
}
