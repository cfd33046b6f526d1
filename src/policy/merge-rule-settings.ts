import { z } from "zod";
import { TIERS } from "../domain/trust.ts";
import { BranchGlobs, ExactName, ExemptingGlobs, ProtectingGlobs } from "./glob-lists.ts";

const MOST_ITEMS = 100;

/** An empty list could mean all or none. */
const listOf = <Item extends z.ZodType>(list: z.ZodArray<Item>, meaning: string) =>
  list
    .refine(({ length }) => length > 0, {
      error: "the list is empty",
      params: { cure: "Fill it, or remove the key." },
    })
    .optional()
    .describe(meaning);

const namesOf = <Item extends z.ZodType>(item: Item, meaning: string) =>
  listOf(z.array(item).max(MOST_ITEMS), meaning);

const PersonOrTeam = ExactName.refine((name) => /^@?[\w.-]+(\/[\w.-]+|\[bot\])?$/.test(name), {
  error: "this is no login or team",
  params: { cure: 'Give each an item of its own, as in [ana, "@acme/data"].' },
});

/** A label that nothing has would keep a rule from ever applying, and nobody would notice. */
const LabelName = ExactName.refine((name) => !/\*|, |^[\s“‘]|[\s”’]$/.test(name), {
  error: "this is not one label's exact name",
  params: { cure: "Give each label an item of its own, with no `*` and no curly quotes or spaces round it." },
});

const TitleText = ExactName.refine((text) => !/[|\\]|\.[*+]|\$$|^\/.*\/i?$|^\^?\(\?|^\^\(/.test(text), {
  error: "this looks like a regular expression, and would be read as plain text",
  params: { cure: 'List the texts, as in ["^feat", "^fix"]. Only a leading `^` and `*` are special.' },
});

const Targets = BranchGlobs.refine((globs) => !globs.some((glob) => /^!?refs\/heads\//.test(glob)), {
  error: "a branch is named without `refs/heads/`",
  params: { cure: "Take that off." },
});

const amount = (meaning: string) => z.int().min(0).optional().describe(meaning);

const matcherOf = (globs: typeof ProtectingGlobs) =>
  z.strictObject({
    anyPath: listOf(
      globs,
      "Some changed path matches one of these globs. Deleted files and both names of a moved file count.",
    ),
    onlyPaths: listOf(globs, "Every changed path matches one of these globs."),
    labels: namesOf(
      LabelName,
      "It has one of these labels. Whoever can label controls this, and the category label follows the author's words.",
    ),
    author: namesOf(
      PersonOrTeam,
      "Its author is one of these logins, or in one of these teams. As an exemption, this and `tier` cover only a branch of this repository or of the author's own fork.",
    ),
    tier: namesOf(z.enum(TIERS), "Its author is in one of these trust tiers."),
    target: listOf(Targets, "Its target branch matches one of these globs."),
    title: namesOf(
      TitleText,
      "Its title contains one of these texts, in any letter case. `*` matches anything, and a leading `^` the start.",
    ),
    minLines: amount("It changes at least this many lines. Lock files do not count."),
    maxLines: amount("It changes at most this many lines."),
    minFiles: amount("It changes at least this many files."),
    maxFiles: amount("It changes at most this many files."),
  });

const When = matcherOf(ProtectingGlobs);
export type Matcher = z.infer<typeof When>;

const Requirements = z.strictObject({
  approvals: amount("How many people must approve the current head. With `from`, the default is 1."),
  from: namesOf(
    PersonOrTeam,
    "The logins and teams whose approvals count. Unset, anyone with write access. To see a team, an App needs the `members` permission and a token `read:org`; on Gitea, Reeve must be in it or own the organisation.",
  ),
  checks: namesOf(
    ExactName,
    "Checks that must each run and pass on the current head. A skipped one is no pass.",
  ),
  labels: namesOf(
    ExactName,
    "Labels that it must all have. A label outlasts a push, so it approves no commit.",
  ),
});

const MergeRule = z.strictObject({
  name: z
    .string({ error: "a rule needs a name, as text" })
    .trim()
    .regex(/^[^\p{Cc}]{1,80}$/u, "a name is one line of 1 to 80 characters")
    .describe("What every view calls the rule."),
  when: When.optional().describe("It applies only if all of these match. Unset, it applies to all."),
  unless: matcherOf(ExemptingGlobs)
    .optional()
    .describe("It does not apply if all of these match. The keys are those of `when`."),
  require: Requirements.prefault({}).describe("What it asks for."),
});
export type MergeRule = z.infer<typeof MergeRule>;

export const MergeRules = z.array(MergeRule).max(MOST_ITEMS);

export const approvalsOf = ({ require }: MergeRule) => require.approvals ?? (require.from ? 1 : 0);

/** A login or a team as the forge's answers are compared with it. */
export const plainName = (written: string) => written.replace(/^@/, "").toLowerCase();

export const isTeam = (name: string) => name.includes("/");
