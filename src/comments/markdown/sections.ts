import type { Passage } from "./outline.ts";

/** What a heading makes of the lines below it. */
type Scope = "settled" | "optional" | "blocking" | "description" | "open";

export type Scoped = Passage & {
  scope: Scope;
  /** The nearest heading above it. */
  title: Passage | undefined;
};

const STILL_OPEN = /\b(?:new|but|please|unresolved|remaining|still|not|be)\b/i;
const SETTLED =
  /\b(?:resolved|fixed|addressed|suppressed|review history)(?![\w-])|^\W*(?:previous|earlier|outdated)/i;
const GRADES: [Scope, RegExp][] = [
  [
    "optional",
    /\b(?:nit\w*|minor|optional|non-?(?:blocking|critical)|nice.to.have|suggestions?|low|medium)\b/i,
  ],
  ["blocking", /\b(?:critical|block(?:ers?|ing)|must.fix|required|before merg\w+)\b|[[(]high[\])]|🔴|🚨/iu],
  ["description", /\b(?:walkthrough|overview|changes|strengths|description)\b|✅/iu],
];
/** A longer label is a sentence. */
const MAX_NAME = 60;

export const isTitle = ({ kind }: Passage) => kind === "heading" || kind === "label";
const rankOf = ({ kind, level }: Passage) => (kind === "heading" ? level : 7 + level);

export function withScopes(passages: Passage[]): Scoped[] {
  let open: { title: Passage; scope: Scope }[] = [];
  return passages.map((passage, index) => {
    const endsList = passage.level === 0 && (passages[index - 1]?.level ?? 0) > 0;
    open = open.slice(-12).filter(({ title }) => {
      if (passage.fold !== title.fold) return passage.fold > title.fold;
      if (isTitle(passage)) return rankOf(passage) > rankOf(title);
      return title.kind === "heading" || !endsList || passages[index - 1] === title;
    });
    const title = open.at(-1)?.title;
    if (isTitle(passage)) open.push({ title: passage, scope: scopeOf(passage.text) });
    const scopes = open.map(({ scope }) => scope);
    const isOld =
      scopes.includes("settled") &&
      !open.some((one) => /^\W*new\b/i.test(one.title.text)) &&
      !/\bstill\b/i.test(passage.text);
    const graded = scopes.findLast((scope) => scope !== "open" && scope !== "settled");
    return { ...passage, scope: isOld ? "settled" : (graded ?? "open"), title };
  });
}

function scopeOf(name: string): Scope {
  if (name.length > MAX_NAME) return "open";
  if (SETTLED.test(name) && !STILL_OPEN.test(name)) return "settled";
  if (/^\W*no\b|\(0\)/i.test(name)) return "open";
  return GRADES.find(([, pattern]) => pattern.test(name))?.[0] ?? "open";
}

const ALARM = /^\W*(?:critical|blocking|blocker|must fix|do not merge)\b/i;

/** A line that no format and no heading can talk down. */
export function isAlarm({ kind, text, fold }: Scoped): boolean {
  return fold === 0 && kind !== "log" && kind !== "row" && ALARM.test(text);
}
