/** A commit by the start of its id, a pull request by its number, or either by its title. */
export type Reference = { id: string } | { number: number } | { title: string };

/**
 * `revert` and `fault` say that the change was wrong. `maybe` is said of sound changes too, so it needs
 * more evidence. `none` blames nothing.
 */
export type Blame = "revert" | "fault" | "maybe" | "none";

/** `words` is where the message says so. */
export type Mention = { reference: Reference; blame: Blame; words: string };

const LONGEST_MESSAGE = 20_000;
/** How far from a reference the words about it may be. */
const REACH = 120;

const SLUG = String.raw`[\w.-]{1,100}/[\w.-]{1,100}`;
const LINK = String.raw`https?://[^\s/]{1,100}/(?:[\w.-]{1,100}/){0,4}?(?<linked>${SLUG})/(?:-/)?`;
const REFERENCE = new RegExp(
  [
    String.raw`${LINK}(?:(?:pulls?|merge_requests)/(?<pull>\d{1,9})|commit/(?<commit>[\da-f]{7,64}))\b[\w/#-]*`,
    String.raw`https?://\S+`,
    String.raw`(?<![\w/.-])(?<slug>${SLUG})?(?:[#!]|gh-|(?:PR|pull request) ?#?)(?<number>\d{1,9})\b`,
    String.raw`(?<![\w/-])(?<id>[\da-f]{7,64})\b`,
  ].join("|"),
  "gi",
);

const FAULT =
  "(?:regress(?:ions?|ed)|bugs?|broken?|breakage|mistakes?|typo|oversight|fallout|crash(?:es)?|leaks?|panics?|deadlock|race|defect|flaw|problem|issue|errors?|failures?|vulnerability|accidental(?:ly)?|mistakenly|inadvertently|unintentionally|incorrectly|wrongly)";
const FILLER = String.raw`[\s:(\[]*(?:(?:the|my|a|recent|previous|earlier|changes?|commits?|PRs?|pull request|merge|refactor(?:ing)?|fix|made|in|from|of)[\s:(\[]+){0,5}$`;
const before = (words: string) => new RegExp(String.raw`\b(?:${words})${FILLER}`, "i");

const REVERTS = before("revert(?:s|ed|ing)?|back(?:s|ed)? out|roll(?:s|ed)? ?back|undo(?:es)?");
const BLAMES = before(
  [
    "(?:regress(?:ions?|ed)|broken?|breakage|fallout|mistake|oversight|bug)[ -](?:from|in|by|since|of|after|with)",
    "regression:?|caused[ -]by|bisected to|culprit(?: is| was)?|first bad commit(?: is)?|introduced-(?:by|in)",
    String.raw`${FAULT}\b(?:(?!\. ).){0,60}\b(?:introduced|added|caused|crept in) (?:in|by|with|since|via)`,
    String.raw`(?:accidental|mistaken|inadvertent|unintentional|incorrect|wrong)ly \w+(?: \w+)? (?:in|by)`,
  ].join("|"),
);
/** Before a number, these words name an issue. */
const FIXES = before("fix(?:es|ed)?|fix(?:up|-up)(?: for| to| of)?");
const HINTS = before(
  "follow(?:s|ing)?[ -]?up(?: (?:to|for|on))?|follows?|since|after|amends?|introduced (?:in|by|with)|(?:missed|forgotten|lost|overlooked) (?:in|by)",
);
const BLAMED = new RegExp(
  String.raw`^[\s),]*(?:(?:which|that|has|had|accidentally|inadvertently) ){0,2}(?:broke|breaks|regressed|(?:introduced|caused|causes) (?:\w+ ){0,3}${FAULT})\b`,
  "i",
);
const HINTED = /^[\s),]*(?:introduced|caused|changed|forgot|missed|removed|made)\b/i;
const DENIED =
  /(?:\b(?:not|never|no|nor|whether|if|unless|could|might|may|should|will|would|instead of|rather than|without)|n't) (?:\w+ ){0,3}$/i;
/** What stands between the references of one list. */
const JOINS = /^(?:[ ,&+()]|and\b|commit\b)*$/i;
const ABOUT_AN_ISSUE = /\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|see|refs?|for|until)\W*$/i;

const PREFIX = String.raw`(?:[\w/.,*() -]{1,40}!?: |\[[^\]]{1,40}\] )?`;
const REVERT_SUBJECT = new RegExp(String.raw`^${PREFIX}(?:partial(?:ly)? )?revert(?:s|ed|ing)?\b`, "i");
const OWN_NUMBER = / ?\([#!](\d{1,9})\)$/;

const CARRIERS = [
  /^(?:Merge pull request|Auto merge of|Rollup merge of|Merged PR|Merge PR|Merge) #?(\d{1,9})\b/,
  /^Merge pull request '.*' \(#(\d{1,9})\) from /,
  /^Merged in .*\(pull request #(\d{1,9})\)/,
  /^.*\([#!](\d{1,9})\)(?:\n|$)/,
  /^(?:PR-URL|Reviewed-on|Pull-Request|Pull Request resolved): \S+\/pulls?\/(\d{1,9})$/im,
  /^See merge request \S*!(\d{1,9})$/m,
  /^Closes:? #(\d{1,9})$/im,
];

export const subjectOf = (message: string) => message.split("\n", 1)[0]?.slice(0, 300).trim() ?? "";

/** The number of the pull request that a squash or a merge landed. */
export function numberCarriedBy(message: string): number | undefined {
  const text = message.slice(0, LONGEST_MESSAGE);
  const number = CARRIERS.map((carrier) => carrier.exec(text)?.[1]).find(Boolean);
  return number === undefined ? undefined : Number(number);
}

/** What is left of a subject when a revert quotes it: often neither its area nor its number. */
export function titleKey(subject: string): string {
  return subject
    .replace(OWN_NUMBER, "")
    .replace(new RegExp(`^${PREFIX}`), "")
    .toLowerCase();
}

export const isRevert = (message: string) =>
  REVERT_SUBJECT.test(subjectOf(message)) || /^Reapply "/.test(message);

const MENDING = new RegExp(
  String.raw`\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|correct|repair|restore|avoid|prevent|missing|wrong|incorrect|fails?|${FAULT})\b`,
  "i",
);
const NO_BUG =
  /^(?:docs?|style|tests?|ci|chore|refactor|feat)\b[^:]{0,30}:|\b(?:typos?|spelling|comments?|warnings?|lint(?:er|ing)?|whitespace|formatting|indent\w*|tidy\S*|clean-?ups?|unused|redundant)\b/i;

/** Whether its subject reads as that of a bug's fix. */
export function isFix(message: string): boolean {
  const subject = subjectOf(message);
  return MENDING.test(subject) && !NO_BUG.test(subject);
}

const BOILERPLATE =
  /^(?:This reverts commit \w+(?:\.|, reversing)?|changes made to \w+\.|(?:\* )?Revert ".*|[\w-]+:? \S*[#@/].*|[\w-]+-by: .*)$/i;

/** Whether a revert says more than git wrote for it. */
export function givesReason(message: string): boolean {
  const [subject = "", ...body] = message.slice(0, LONGEST_MESSAGE).split("\n");
  return !isRevert(subject) || body.some((line) => /\w/.test(line) && !BOILERPLATE.test(line.trim()));
}

/** The repositories that a message links to. */
export function slugsLinkedIn(message: string): string[] {
  const links = message.slice(0, LONGEST_MESSAGE).matchAll(new RegExp(`${LINK}(?:pull|issues|commit)`, "g"));
  return [...links].flatMap(({ groups }) => groups?.linked?.toLowerCase() ?? []);
}

/** Every change of this repository that a commit's message names. `slugs` are its names, in lower case. */
export function mentionsIn(message: string, slugs: ReadonlySet<string>): Mention[] {
  const subject = subjectOf(message).replace(OWN_NUMBER, "");
  const [, ...body] = message.slice(0, LONGEST_MESSAGE).split("\n");
  const paragraphs = body.join("\n").split(/\n\s*\n/);
  return [
    ...(isRevert(message) ? undoneBy(subject, slugs) : mentionsOf(subject, slugs)),
    ...paragraphs.flatMap((paragraph) => mentionsOf(paragraph, slugs)),
  ];
}

function undoneBy(subject: string, slugs: ReadonlySet<string>): Mention[] {
  const [, quoted] = /"(.+)"/.exec(subject) ?? [];
  if (quoted === undefined) return mentionsOf(subject, slugs, "revert");
  // `Reapply "X"` undoes the revert of X, and not X.
  if (subject.startsWith("Reapply")) return [];
  const number = numberCarriedBy(quoted);
  return [{ reference: number ? { number } : { title: titleKey(quoted) }, blame: "revert", words: subject }];
}

function mentionsOf(paragraph: string, slugs: ReadonlySet<string>, otherwise: Blame = "none"): Mention[] {
  // A quoted subject speaks for another commit.
  const text = paragraph.replace(/\("[^"]{0,300}"\)|"[^"\n]{0,300}"/g, "").replaceAll("`", "");
  const mentions: Mention[] = [];
  let previous: { end: number; blame: Blame } | undefined;
  for (const { 0: written, index, groups = {} } of text.matchAll(REFERENCE)) {
    const end = index + written.length;
    const lead = text.slice(Math.max(previous?.end ?? 0, index - REACH), index);
    const [said, following] = [flat(lead), flat(text.slice(end, end + REACH))];
    const reference = referenceIn(groups, slugs);
    const stated = blameIn(said, following, reference !== undefined && "id" in reference);
    const listed = previous && JOINS.test(lead) ? previous.blame : undefined;
    const blame = stated ?? listed ?? (ABOUT_AN_ISSUE.test(said) ? "none" : otherwise);
    previous = { end, blame };
    const line = text.slice(Math.max(0, index - REACH), end + REACH).split("\n");
    const words = flat(line.find((one) => one.includes(written)) ?? written).trim();
    if (reference) mentions.push({ reference, blame, words });
  }
  return mentions;
}

const flat = (text: string) => text.replace(/\s+/g, " ");

function referenceIn(groups: Record<string, string | undefined>, slugs: ReadonlySet<string>) {
  const [id, number, slug] = [
    groups.id ?? groups.commit,
    groups.number ?? groups.pull,
    groups.slug ?? groups.linked,
  ];
  // A commit's id is its own proof. A number may be any repository's.
  if (id) return { id: id.toLowerCase() };
  return number && (!slug || slugs.has(slug.toLowerCase())) ? { number: Number(number) } : undefined;
}

function blameIn(lead: string, following: string, isCommit: boolean): Blame | undefined {
  const leads: [RegExp, Blame][] = [
    [REVERTS, "revert"],
    [BLAMES, "fault"],
    [FIXES, isCommit && !/\b(?:fixed|the fix)\b[\w ]*$/i.test(lead) ? "fault" : "none"],
  ];
  for (const [words, blame] of leads) {
    const at = lead.search(words);
    if (at === -1) continue;
    // "It was reverted in X" names the cure.
    const isCure = /^reverted (?:in|by)\b/i.test(lead.slice(at));
    return isCure || DENIED.test(lead.slice(0, at)) ? "none" : blame;
  }
  if (BLAMED.test(following)) return "fault";
  return HINTS.test(lead) || HINTED.test(following) ? "maybe" : undefined;
}
