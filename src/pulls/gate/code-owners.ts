import { RE2JS } from "re2js";
import { type Covers, ownersOf, type Rule, wordsOf } from "./owner-rule.ts";
import { isHeading, sectionRules } from "./owner-sections.ts";

type Dialect = "github" | "gitea" | "gitlab";
/** Any one of the owners can approve the paths, unless `approvals` asks for more. */
type Group = { owners: string[]; paths: string[]; approvals?: number };

/** Where each forge looks, with Forgejo as a Gitea. The first that exists is the only one that counts. */
export const CODE_OWNERS_PATHS: Record<Dialect, string[]> = {
  github: [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"],
  gitea: ["CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS", ".forgejo/CODEOWNERS"],
  gitlab: ["CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"],
};

/** The forge's own places, and then those of others: a repository that has moved still has its owners. */
export function codeOwnersPlaces(forge: Dialect): string[] {
  const { github, gitea, gitlab } = CODE_OWNERS_PATHS;
  return [...new Set([...CODE_OWNERS_PATHS[forge], ...gitea, ...github, ...gitlab])];
}

/** A file in one forge's own folder is written for that forge. */
export function dialectOf(path: string, forge: Dialect): Dialect {
  if (path.startsWith(".github/")) return "github";
  if (path.startsWith(".gitlab/")) return "gitlab";
  return /^\.(gitea|forgejo)\//.test(path) ? "gitea" : forge;
}

/** GitHub's own limit is 3 MB. */
const MOST = { characters: 3_000_000, rules: 10_000, patternLength: 1_000 };
/** No login is like this, so only a maintainer's word lifts the hold. */
const UNKNOWN_OWNER = "its owner (CODEOWNERS is over 3 MB, 10,000 rules or 1,000 characters in a pattern)";

const GITHUB_OWNER = /^(@[\w.-]+(\/[\w.-]+)?|[^@]+@[^@]+)$/;
const WILDCARDS: Record<string, string> = { "*": "[^/]*", "?": "[^/]" };

/**
 * The paths that have owners, grouped by them. On GitHub the last matching rule decides, and on GitLab the
 * last of each section. On Gitea every matching rule counts. So a path can be in several groups. Strangers
 * choose the paths, so all matching is by RE2, which never backtracks.
 */
export function ownedPaths(codeOwners: string, dialect: Dialect, paths: string[]): Group[] {
  const ownersByPath = new Map(paths.map((path): [string, Rule[]] => [path, []]));
  const rules = rulesIn(codeOwners, dialect);
  const decidedIn = new Map<string | undefined, Set<string>>();
  for (const rule of dialect === "gitea" ? rules : rules.toReversed()) {
    const covers = rule.matcher();
    const decided = decidedIn.get(rule.section) ?? new Set();
    decidedIn.set(rule.section, decided);
    for (const [path, found] of ownersByPath) {
      if (decided.has(path) || !covers(path)) continue;
      found.push(rule);
      if (dialect !== "gitea" && !rule.isSkipped) decided.add(path);
    }
  }
  const groups = new Map<string, Group>();
  for (const [path, found] of ownersByPath) {
    for (const { owners, approvals } of found.filter((rule) => rule.owners.length > 0)) {
      const key = [approvals, ...owners].join(" ");
      const group = groups.get(key) ?? { owners, paths: [], ...(approvals && { approvals }) };
      if (group.paths.at(-1) !== path) group.paths.push(path);
      groups.set(key, group);
    }
  }
  return [...groups.values()];
}

/** What is wrong with a line: the forge skips it or reads it otherwise than Reeve, or it covers none of the paths. */
export function lineFault(
  line: string,
  dialect: Dialect,
  paths: string[],
): "misread" | "unmatched" | undefined {
  if (dialect === "gitlab" && isHeading(line.trim())) return undefined;
  const [rule, asFolder] = rulesIn(line, dialect);
  if (!rule) return line.trimStart().startsWith("#") || line.trim() === "" ? undefined : "misread";
  if (rule.isSkipped || (asFolder && paths.some(asFolder.matcher()))) return "misread";
  if (!paths.some(rule.matcher())) return "unmatched";
  if (dialect !== "gitea") return undefined;
  const [pattern = ""] = giteaWords(line);
  const asExpression = expressionTest(pattern);
  const asGlob = globTest(pattern);
  const isMisread =
    !asExpression || rule.owners.length === 0 || paths.some((path) => asGlob(path) && !asExpression(path));
  return isMisread ? "misread" : undefined;
}

/** Past a limit, nobody can tell who owns what, so every path waits. */
function rulesIn(text: string, dialect: Dialect): Rule[] {
  const unread = [{ owners: [UNKNOWN_OWNER], matcher: () => () => true }];
  if (text.length > MOST.characters) return unread;
  const lines = (text.match(/\S[^\r\n]*/g) ?? []).filter((line) => !line.startsWith("#"));
  const isTooLong = (line: string) => (wordsOf(line)[0]?.length ?? 0) > MOST.patternLength;
  if (lines.length > MOST.rules || lines.some(isTooLong)) return unread;
  // Text that is pasted from a web page brings no-break spaces.
  const tidy = lines.map((line) => line.trimEnd().replace(/[^\S \t](?=@)/g, " "));
  return dialect === "gitlab"
    ? sectionRules(tidy)
    : tidy.flatMap(dialect === "github" ? githubRule : giteaRule);
}

/**
 * GitHub skips a line with bad syntax, which leaves its paths to the rules above it. If the line names
 * owners, they were meant to be asked, so they are asked as well.
 */
function githubRule(line: string): Rule[] {
  const [pattern, ...rest] = wordsOf(line);
  if (pattern === undefined || pattern.startsWith("!")) return [];
  const owners = wordsOf(rest.join(" ").split("#")[0] ?? "");
  const isSkipped = pattern.startsWith("\\#") || !owners.every((owner) => GITHUB_OWNER.test(owner));
  return [{ owners: ownersOf(owners), matcher: () => githubTest(pattern), isSkipped }];
}

/** Most rules name a folder that no changed path has, and a plain search shows that without compiling. */
function githubTest(pattern: string): Covers {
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

function giteaWords(line: string): string[] {
  const code = /^(?:\\.|[^\\#])*/s.exec(line)?.[0] ?? "";
  // Gitea takes one backslash off before it compiles, which is why its files say `\\.go`.
  return wordsOf(code).map((word) => word.replace(/\\(.)/gs, "$1"));
}

function giteaRule(line: string): Rule[] {
  const [pattern, ...owners] = giteaWords(line);
  if (pattern === undefined) return [];
  const matcher = (): Covers => {
    const [asExpression, asGlob] = [expressionTest(pattern), globTest(pattern)];
    // If it cannot be compiled, nobody can tell which paths were meant, so its owners are asked about all.
    return (path) => !asExpression || asExpression(path) || asGlob(path);
  };
  return [{ owners: ownersOf(owners), matcher }];
}

/** People write globs for Gitea too, which to it match nothing. A plain name starts from the root, as it does there. */
function globTest(pattern: string): Covers {
  if (pattern.startsWith("!")) return () => false;
  return githubTest(/^\*|\//.test(pattern) ? pattern : `/${pattern}`);
}

/** Undefined if it is no regular expression. */
function expressionTest(pattern: string): Covers | undefined {
  const isNegative = pattern.startsWith("!");
  const source = pattern.slice(isNegative ? 1 : 0);
  try {
    // Newer releases drop a leading slash, and older ones do not. A path is owned if either would say so.
    const readings = [...new Set([source, source.replace(/^\//, "")])].map((one) =>
      // A line break in a file's name must not take it out of `.*`.
      RE2JS.compile(`^${one}$`, isNegative ? 0 : RE2JS.DOTALL),
    );
    return (path) => readings.some((expression) => expression.test(path) !== isNegative);
  } catch {
    return undefined;
  }
}
