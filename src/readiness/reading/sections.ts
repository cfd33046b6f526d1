import { commandName } from "./commands.ts";
import type { Passage } from "./markdown/outline.ts";
import { affirms } from "./wording/assertion.ts";
import { has, normalise, phrases } from "./wording/phrases.ts";

/** What a heading makes of everything below it. */
type Scope = "settled" | "optional" | "blocking" | "findings" | "description" | "open";

export type Scoped = Passage & {
  scope: Scope;
  /** The headings above it, nearest first. */
  titles: Passage[];
  /** It only names a section, such as "Must fix", and is no finding itself. */
  isTitle: boolean;
};

const STILL_OPEN = phrases(
  "new|but|please|unresolved|outstanding|remaining|still|not (?:yet )?(?:fixed|addressed|resolved)",
);
const SETTLED = phrases(
  "(?<!be )(?:resolved|fixed|addressed)|^\\W*(?:previous(?:ly)?|earlier|prior(?! to)|outdated|superseded)|(?:from|of) (?:the )?(?:previous|earlier|prior|last) (?:review|round)s?|(?:review|^\\W*) ?history|dismissed|fixes (?:applied|made)",
  "suppressed|^\\W*(?:hints?|tips|instructions|how (?:to|do)|about|commits$|original)|(?:commands|options)$|configuration used|prompt for|release notes|review details|learnings",
);
const OPTIONAL = phrases(
  "nit\\w*|minor|optional|non[ -]?(?:block\\w+|critical)|not blocking|nice.to.haves?|(?:low|medium)(?= ?$| ?[:()/]| priority| severity)|suggest\\w+|consider\\w*|future|follow[ -]?ups?|enhancements?|observations?|questions?|informational|p[23]",
);
const BLOCKING = phrases(
  "critical(?! path)|block(?:ers?|ing)|must[ -]\\w+|(?:required|requested|needed) (?:changes|fixes|actions?)|(?:changes|fixes|actions?) (?:required|requested|needed)|^\\W*required(?=:?$)|before (?:merg|approv)\\w+",
  "^\\W*(?:high|major|important|serious|p[01])(?=\\W*\\d*\\W*$| (?:priority|severity|issue|concern|problem|finding|bug))\\w*|^\\W*(?:bugs?|errors|failures|fails)(?: found)?(?=\\W*\\d*\\W*$)|(?:failed|failing) (?:tests|checks|conditions|jobs)|(?:needs?|to) (?:fixing|fix|be fixed)|security (?:issues?|vulnerabilit\\w+)|¤",
);
const FINDINGS = phrases("issues?|problems?|concerns?|findings?|bugs");
const DESCRIPTION = phrases(
  "walkthrough|overview|summary of changes|^\\W*(?:key |main |reviewed )?changes(?: made)?|what (?:changed|is good|works|this|i|was|looks good)|strengths?|positives?|highlights|done well|^\\W*(?:the )?good|pros|files? (?:reviewed|changed|selected)|changelog|test plan|description|bug fixes|new features",
);

/** Words that a section's name is made of; a heading with more than these says something of its own. */
const GENERIC = phrases(
  "critical|block\\w+|must|fix\\w*|required?|requested|needed|needs?|changes?|actions?|before|merg\\w+|approv\\w+|high|major|important|serious|priority|severity|issues?|concerns?|problems?|findings?|bugs?|errors|fail\\w+|tests|checks|conditions|jobs|security|vulnerabilit\\w+|found|items?|address\\w*|should|to|be|and|the|p[01]|potential|remaining|new",
);

type Section = { title: Passage; rank: number; scope: Scope; hasItems: boolean; isFresh: boolean };

const LABEL_RANK = 7;

export function withScopes(passages: Passage[]): Scoped[] {
  let open: Section[] = [];
  return passages.map((passage, index) => {
    const rank = rankOf(passage, passages[index + 1]);
    open = open.filter((section) => continues(section, passage, rank)).slice(-12);
    const titles = open.map((section) => section.title).reverse();
    for (const section of open) section.hasItems ||= passage.kind === "item";
    if (rank === undefined) return { ...passage, scope: combined(open), titles, isTitle: false };
    const name = normalise(passage.text.slice(0, 200));
    const scope = scopeOf(name);
    open.push({ title: passage, rank, scope, hasItems: false, isFresh: has(STILL_OPEN, name) });
    const isTitle = scope !== "open" && !/[a-z]{3}/.test(name.replace(GENERIC, ""));
    // "Fixed the typo, but these still fail:" is a sentence too, and is read as one.
    const own = name.length > 40 && scope !== "blocking" ? open.slice(0, -1) : open;
    return { ...passage, scope: combined(own), titles, isTitle };
  });
}

function rankOf(passage: Passage, next: Passage | undefined): number | undefined {
  if (commandName(passage.text)) return undefined;
  if (passage.kind === "heading") return passage.level;
  if (passage.kind === "label") return LABEL_RANK + passage.level * 2;
  const leadsList = next?.kind === "item" && next.level > passage.level && passage.text.length <= 40;
  return leadsList && !/[.!]$/.test(passage.text)
    ? LABEL_RANK + Math.max(0, passage.level * 2 - 1)
    : undefined;
}

function continues(section: Section, passage: Passage, rank: number | undefined): boolean {
  const { title } = section;
  if (passage.fold !== title.fold) return passage.fold > title.fold;
  if (rank !== undefined && rank <= section.rank) return false;
  if (title.kind === "heading") return true;
  if (title.kind === "item")
    return passage.level > title.level || (passage.level === title.level && passage.kind !== "item");
  return passage.level >= title.level && !(section.hasItems && passage.level === 0);
}

function scopeOf(name: string): Scope {
  const isBlocking = affirms(BLOCKING, name);
  if (!has(STILL_OPEN, name) && has(SETTLED, name) && !(isBlocking && name.length > 40)) return "settled";
  if (
    has(OPTIONAL, name) &&
    !(isBlocking && /critical|must|required|¤/.test(name.replace(/non.critical/, "")))
  )
    return "optional";
  if (isBlocking && !name.includes("÷")) return "blocking";
  if (/[[(](?:high|major|p[01])[\])]/.test(name)) return "blocking";
  if (has(DESCRIPTION, name) || name.includes("÷")) return "description";
  return affirms(FINDINGS, name) ? "findings" : "open";
}

function combined(sections: Section[]): Scope {
  // "New issues" starts afresh, even below a heading about resolved ones.
  const fresh = sections.findLastIndex(({ isFresh }) => isFresh);
  const scopes = sections.flatMap(({ scope, title }, index) =>
    scope === "settled" && index < fresh && title.level > 0 ? [] : scope,
  );
  if (scopes.includes("settled")) return "settled";
  const graded = scopes.findLast((scope) => scope === "blocking" || scope === "optional");
  return graded ?? scopes.findLast((scope) => scope !== "open") ?? "open";
}
