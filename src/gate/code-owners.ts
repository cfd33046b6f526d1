import { RE2JS } from "re2js";

type Dialect = "github" | "gitea";
type Rule = { owners: string[]; covers(path: string): boolean };
/** Any one of the owners can approve the paths. */
type Group = { owners: string[]; paths: string[] };

/** The first that exists is the only one that counts. */
export const CODE_OWNERS_PATHS: Record<Dialect, string[]> = {
  github: [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"],
  gitea: ["CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS"],
};

const GITHUB_OWNER = /^(@[\w.-]+(\/[\w.-]+)?|[^@]+@[^@]+)$/;
const WILDCARDS: Record<string, string> = { "*": "[^/]*", "?": "[^/]" };

/**
 * The paths that have owners, grouped by them. On GitHub the last matching rule decides. On Gitea every
 * matching rule counts, so a path can be in several groups. Strangers choose the paths, so all matching
 * is by RE2, which never backtracks.
 */
export function ownedPaths(codeOwners: string, dialect: Dialect, paths: string[]): Group[] {
  const lines = codeOwners.split(/\r\n?|\n/).map((line) => line.trim());
  const rules = lines.flatMap(dialect === "github" ? githubRule : giteaRule);
  const groups = new Map<string, Group>();
  for (const path of new Set(paths)) {
    const covers = (rule: Rule) => rule.covers(path);
    const deciding = dialect === "github" ? [rules.findLast(covers) ?? []].flat() : rules.filter(covers);
    for (const { owners } of deciding.filter((rule) => rule.owners.length > 0)) {
      const group = groups.get(owners.join(" ")) ?? { owners, paths: [] };
      if (group.paths.at(-1) !== path) group.paths.push(path);
      groups.set(owners.join(" "), group);
    }
  }
  return [...groups.values()];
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
  if (pattern === undefined || /^(#|!|\\#)/.test(pattern)) return [];
  const owners = wordsOf(rest.join(" ").split("#")[0] ?? "");
  if (!owners.every((owner) => GITHUB_OWNER.test(owner))) return [];
  const expression = RE2JS.compile(globSource(pattern), RE2JS.DOTALL);
  return [{ owners: ownersOf(owners), covers: (path) => expression.test(path) }];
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
  const readings = [...new Set([source, source.replace(/^\//, "")])].map((one) => giteaTest(one, isNegative));
  return [{ owners: ownersOf(owners), covers: (path) => readings.some((covers) => covers(path)) }];
}

function giteaTest(source: string, isNegative: boolean): Rule["covers"] {
  try {
    // A line break in a file's name must not take it out of `.*`.
    const expression = RE2JS.compile(`^${source}$`, isNegative ? 0 : RE2JS.DOTALL);
    return (path) => expression.test(path) !== isNegative;
  } catch {
    // Nobody can tell which paths were meant, so its owners are asked about all of them.
    return () => true;
  }
}
