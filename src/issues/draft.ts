import { z } from "zod";
import type { Model } from "../adapters/model/port.ts";
import { repositoryTools } from "../adapters/model/repository-tools.ts";
import { type Answered, askFor } from "../adapters/model/structured.ts";
import { hasLabel } from "../domain/labels.ts";
import type { Sources } from "../domain/sources.ts";
import { cleaned } from "../text/prompt-text.ts";
import { type Context, replyPrompt, type TriageContext, triagePrompt } from "./prompt.ts";
import { isVouchedFor } from "./vulnerability.ts";

const MAX = { text: 8_000, labels: 4, duplicates: 3, sources: 5 };

/** A reply as data. Its text is masked, but not yet made safe for Markdown. */
export const Draft = z.object({
  /** `rejects` closes the issue where Reeve may, and recommends it where not. */
  kind: z.enum(["asks", "answers", "acknowledges", "security", "rejects"]),
  closeReason: z.enum(["spam", "out-of-scope"]).optional(),
  text: z.string(),
  labels: z.array(z.string()),
  duplicates: z.array(z.number()),
  sources: z.array(z.object({ path: z.string(), line: z.number() })),
});
export type Draft = z.infer<typeof Draft>;

const Reply = {
  vulnerability: z
    .boolean()
    .describe(
      "True if the person you answer may be describing an undisclosed security flaw in this project.",
    ),
  reply: z.string().regex(/\S/).describe("The comment to post, in Markdown."),
  sources: z
    .array(z.object({ path: z.string(), line: z.int().describe("The first relevant line, or 1.") }))
    .describe("Files of the repository that you read and that the reply rests on."),
};
const ReplyAnswer = z.object({
  ...Reply,
  needsInfo: z.boolean().describe("True if the reply asks the creator for something."),
});
const TriageAnswer = z.object({
  verdict: z.enum(["valid", "needs-info", "close"]),
  closeReason: z.enum(["spam", "out-of-scope", "none"]).describe('"none" unless the verdict is "close".'),
  answersQuestion: z.boolean().describe("True if the reply answers a question or offers a solution to try."),
  labels: z.array(z.string()).describe("Names from the repository's labels."),
  duplicates: z
    .array(z.int())
    .describe("Numbers of the older issues shown that this one very likely repeats."),
  ...Reply,
});

type Tools = { model: Model; sources: Sources };

const BLANK = { text: "", labels: [], duplicates: [], sources: [] };
/** Nothing that the model wrote about it is kept, labels and duplicates included. */
export const POINTER: Draft = { ...BLANK, kind: "security" };

export async function draftTriage(context: TriageContext & Tools): Promise<Answered<Draft>> {
  const asked = await ask("triage", await triagePrompt(context), TriageAnswer, context);
  if ("failure" in asked) return asked;

  const { answer, usage } = asked;
  if (answer.vulnerability && !isVouchedFor(context.isByMaintainer, context.messages))
    return { usage, answer: POINTER };
  const labels = context.labels.map(({ name }) => name).filter((name) => hasLabel(answer.labels, name));
  const duplicates = context.candidates
    .map(({ number }) => number)
    .filter((number) => answer.duplicates.includes(number));
  const draft = {
    ...(await wordsOf(answer, context)),
    labels: labels.slice(0, MAX.labels),
    duplicates: duplicates.slice(0, MAX.duplicates),
  };
  return { usage, answer: { ...draft, ...outcomeOf(answer, context) } };
}

function outcomeOf(
  { verdict, closeReason, answersQuestion }: z.infer<typeof TriageAnswer>,
  { isByMaintainer, scope }: Context,
): Pick<Draft, "kind"> & Partial<Draft> {
  if (verdict === "needs-info") return { kind: "asks" };
  if (verdict === "valid") return { kind: answersQuestion || isByMaintainer ? "answers" : "acknowledges" };
  const isGrounded = closeReason === "spam" || (closeReason === "out-of-scope" && scope !== undefined);
  // The model's words and labels argue for a closing that will not happen, so they go too.
  return isGrounded && !isByMaintainer
    ? { kind: "rejects", closeReason }
    : { ...BLANK, kind: "acknowledges" };
}

export async function draftReply(context: Context & Tools): Promise<Answered<Draft>> {
  const asked = await ask("reply", await replyPrompt(context), ReplyAnswer, context);
  if ("failure" in asked) return asked;
  const { answer, usage } = asked;
  const isFitForTheOpen = context.isByMaintainer && !context.asker;
  if (answer.vulnerability && !isFitForTheOpen) return { usage, answer: POINTER };
  const kind = answer.needsInfo ? "asks" : "answers";
  return { usage, answer: { ...BLANK, ...(await wordsOf(answer, context)), kind } };
}

function ask<Answer>(
  name: string,
  { system, text }: { system: string; text: string },
  shape: z.ZodType<Answer>,
  { model, sources, mask }: Context & Tools,
) {
  const tools = repositoryTools(sources, mask);
  return askFor(model, { name, system, turns: [{ role: "user", text }], tools }, shape);
}

/** Only files that exist are cited. The answer is paid for, so a failed read costs the link and no more. */
async function wordsOf(
  answer: Pick<z.infer<typeof ReplyAnswer>, "reply" | "sources">,
  { sources, mask }: Context & Tools,
) {
  const paths = new Set(answer.sources.length > 0 ? await sources.paths().catch(() => []) : []);
  const cited = answer.sources.filter(({ path }) => paths.has(path)).slice(0, MAX.sources);
  return {
    text: await cleaned(answer.reply, MAX.text, mask),
    sources: cited.map(({ path, line }) => ({ path, line: Math.max(1, line) })),
  };
}
