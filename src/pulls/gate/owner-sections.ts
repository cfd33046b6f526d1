// CODEOWNERS as GitLab reads it.
import { RE2JS } from "re2js";
import { type Covers, ownersOf, type Rule, wordsOf } from "./owner-rule.ts";

const HEADING = /^(\^?)\[([^\]]*)\](?:\[([^\]]*)\])?(.*)$/s;
/** A user, a group, a role or a mail address. GitLab finds them anywhere after the pattern, even after a `#`. */
const OWNER = /^(?:@@?[\w.-]+(?:\/[\w.-]+)*|[^@]+@[^@]+)$/;
const UNNAMED = "codeowners";

export const isHeading = (line: string) => HEADING.test(line);

/** In the order in which the last match of a section decides. Optional sections ask nothing, and are left out. */
export function sectionRules(lines: string[]): Rule[] {
  const [entries, exclusions]: [Rule[], Rule[]] = [[], []];
  const required = new Set<string>();
  let heading = { section: UNNAMED, isOptional: false, approvals: 1, defaults: [] as string[] };
  for (const line of lines) {
    const [, caret, name, count = "", rest = ""] = HEADING.exec(line) ?? [];
    if (name !== undefined) {
      const approvals = /^\s*\d{1,9}\s*$/.test(count) ? Number(count) : 1;
      heading = {
        section: name.toLowerCase(),
        isOptional: caret === "^",
        approvals,
        defaults: namedIn(rest),
      };
      continue;
    }
    // A heading with no closing bracket is ignored, so what follows it joins the section before.
    if (/^\^?\[/.test(line)) continue;
    const { section, isOptional, approvals, defaults } = heading;
    const [pattern = "", ...words] = wordsOf(line);
    // A section that is written twice is optional only if both say so.
    if (!isOptional) required.add(section);
    if (pattern.startsWith("!")) {
      exclusions.push({ section, owners: [], matcher: () => patternTest(pattern.slice(1)) });
      continue;
    }
    const named = namedIn(words.join(" "));
    const isSkipped = words.length > 0 && named.length === 0;
    const meant = isSkipped ? ownersOf(wordsOf(words.join(" ").split("#")[0] ?? "")) : named;
    const rule = {
      section,
      owners: meant.length > 0 ? meant : defaults,
      ...(approvals > 1 && { approvals }),
    };
    entries.push({ ...rule, isSkipped, matcher: () => patternTest(pattern) });
    // To GitLab, `/billing` is a file and never a folder. Its owners were meant to be asked about both.
    if (/(^|\/)[^/*]+$/.test(pattern))
      entries.push({ ...rule, isSkipped: true, matcher: () => patternTest(`${pattern}/`) });
  }
  // No later line takes an exclusion back.
  return [...entries, ...exclusions].filter(({ section = UNNAMED }) => required.has(section));
}

function namedIn(text: string): string[] {
  const words = text.split(/[\s,;()#]+/).map((word) => word.replace(/\.$/, ""));
  return ownersOf(words.filter((word) => OWNER.test(word)));
}

/** Ruby's `fnmatch`. Unlike in .gitignore, only a leading slash ties a pattern to the root. */
function patternTest(pattern: string): Covers {
  const whole = `${pattern.startsWith("/") ? "" : "/**/"}${pattern}${pattern.endsWith("/") ? "**/*" : ""}`;
  const literals = pattern.includes("[") ? [] : pattern.split(/[/*?\\]/);
  let covers: Covers | undefined;
  return (path) => {
    if (!literals.every((literal) => path.includes(literal))) return false;
    covers ??= compiled(whole.replace(/(?<=\/)\*\*\/|\[[!^]?[^\]/]+\]|\\?./gsu, sourceOf));
    return covers(`/${path}`);
  };
}

function sourceOf(piece: string): string {
  if (piece === "**/") return "(?:.*/)?";
  if (piece === "*") return "[^/]*";
  if (piece === "?") return "[^/]";
  const [, not, members] = /^\[([!^]?)(.+)\]$/s.exec(piece) ?? [];
  if (members === undefined) return RE2JS.quote(piece.replace(/^\\/, ""));
  return `[${not ? "^/" : ""}${members.replace(/\\(?=.)/gs, "").replace(/[[^\\]/g, "\\$&")}]`;
}

/** A range that runs backwards, as in `[z-a]`, matches nothing. */
function compiled(source: string): Covers {
  try {
    const expression = RE2JS.compile(`^${source}$`, RE2JS.DOTALL);
    return (path) => expression.test(path);
  } catch {
    return () => false;
  }
}
