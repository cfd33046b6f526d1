import type { Category } from "../domain/change.ts";

const PREFIX = /^(?:([a-z]+)(?:\(([^)]*)\))?!?:|\[([a-z]+)\]|([a-z]+)\/)/;
const TAGS = /^(?:[^a-z[]|\[(?:wip|draft|rfc|[a-z]+-\d+)\]|(?:wip|draft|[a-z]+-\d+):)+/;

const words = (list: string) => new RegExp(`\\b(?:${list.trim().split(/,\s+/).join("|")})\\b`);

const PREFIXES: [Category, RegExp][] = [
  ["security", words("security, sec")],
  ["bugfix", words("fix, fixes, bug, bugfix, hotfix")],
  ["feature", words("feat, feature")],
  ["docs", words("doc, docs")],
  ["dependency", words("dep, deps")],
  // By convention `style` is the formatting of code, not the look of the product.
  ["other", words("chore, refactor, perf, test, tests, ci, build, style, revert, release")],
];

/** The name of a flag or an identifier says nothing of the kind of change. */
const CODE = /\B--\w[\w-]*|`[^`\n]*`/g;
const SECURITY = words(`security, vulnerabilit(?:y|ies), cve-\\d+, ghsa, xss, csrf, ssrf, redos, rce,
  (?:sql|command|shell|code|header|prompt) injection, (?:path|directory) traversal, prototype pollution`);
const BUGFIX = words(`fix(?:e[sd]|ing)?, hotfix, bugfix, bugs?, crash(?:e[sd]|ing)?, broken, regressions?,
  leaks?, deadlocks?, race condition, off by one`);
/** As the first word of a title, these say that something was wrong. Elsewhere they say little. */
const REPAIR_VERB = /^(?:fix(?:e[sd])?|correct|repair|prevent|avoid|handle|resolve|guard)\b/;
const RESTYLING = words("redesign(?:ed|s)?, restyl(?:e[sd]?|ing), beautif(?:y|ied), ui overhaul, facelift");
const LOOKS = words(`themes?, colou?rs?, fonts?, css, styling, dark mode, light mode, icons?, logos?,
  animations?, cosmetic`);
const FEATURE = words(
  "add(?:s|ed)?, implement(?:s|ed)?, introduces?, supports?, allows?, enables?, new, feature",
);
const UPKEEP_VERB = /^(?:refactor|rename|revert|release|clean ?up|tidy|(?:add|update|fix) (?:\w+ )?tests?)\b/;

const NOT_THE_AUTHORS_WORDS = /^\s*(?:#{1,6}\s|>|(?:[-*+]|\d+\.)\s+\[ ?\]|\*\*[^*]+\*\*:?\s*$)/;
const TICKED_BOX = /^\s*[-*+]\s+\[x\]/;
const CHECKLIST_PLEDGE = /\[x\]\s+(?:i|my|all|no|tests?|new and existing)\b/;
/** The opening of a text says what a change is. The rest only mentions things. */
const READ_CHARACTERS = 1000;

export function categoryOfTitle(title: string): Category | undefined {
  const headline = title.slice(0, READ_CHARACTERS).toLowerCase().replace(TAGS, "");
  return categoryOfPrefix(headline) ?? categoryOfWords(headline);
}

export function categoryOfDescription(description: string): Category | undefined {
  return categoryOfWords(ownWords(description));
}

function categoryOfPrefix(headline: string): Category | undefined {
  const [, type, scope = "", bracketed, branchFolder] = PREFIX.exec(headline) ?? [];
  const name = type ?? bracketed ?? branchFolder ?? "";
  const category = PREFIXES.find(([, names]) => names.test(name))?.[0];
  if (category && scope === "security") return "security";
  if (category && /^deps\b/.test(scope)) return "dependency";
  if (category === "bugfix" && SECURITY.test(headline)) return "security";
  return category;
}

function categoryOfWords(text: string): Category | undefined {
  const spaced = text.replace(CODE, "").replace(/[-_](?!\d)/g, " ");
  if (UPKEEP_VERB.test(spaced)) return "other";
  if (SECURITY.test(spaced)) return "security";
  if (REPAIR_VERB.test(spaced)) return "bugfix";
  if (RESTYLING.test(spaced)) return "aesthetic";
  // "Add a crash reporter" is a feature, and "Stop the crash when adding a row" is not.
  const [bugAt, featureAt] = [spaced.search(BUGFIX), spaced.search(FEATURE)];
  if (bugAt >= 0 && (featureAt < 0 || bugAt < featureAt)) return "bugfix";
  if (LOOKS.test(spaced)) return "aesthetic";
  return featureAt >= 0 ? "feature" : undefined;
}

/** The description without what a template put there: comments, headings, unticked boxes and pledges. */
function ownWords(description: string): string {
  const lines = description
    .toLowerCase()
    .replace(/<!--.*?(?:-->|$)|```.*?(?:```|$)/gs, "")
    .split("\n")
    .filter((line) => !NOT_THE_AUTHORS_WORDS.test(line) && !CHECKLIST_PLEDGE.test(line));
  // A ticked kind of change outranks prose. Its explanation, in brackets, is the template's.
  const ticked = lines.filter((line) => TICKED_BOX.test(line)).map((line) => line.split("(", 1).join(""));
  const prose = lines.filter((line) => !TICKED_BOX.test(line));
  const declared = ticked.find((line) => categoryOfWords(line) !== undefined);
  // "Fixes #12" links an issue of any kind.
  return (declared ?? prose.join("\n"))
    .replace(/\b(?:fix(?:e[sd])?|resolves?):? #\S*/g, "")
    .trim()
    .slice(0, READ_CHARACTERS);
}
