import { addUsage } from "../domain/review.ts";
import type { Result } from "../engine/loop.ts";
import { askAboutChange } from "../review/ask.ts";
import type { PullFacts } from "./facts.ts";
import type { Tools } from "./inspect-step.ts";
import type { CommandEntry, PullRecord } from "./record.ts";
import { withinBudget } from "./review-step.ts";

/** A failure is an answer too: the person who asked is there, and can ask again. */
export async function answerQuestion(
  { id, argument, by }: CommandEntry,
  facts: PullFacts,
  tools: Tools,
): Promise<Result<PullRecord>> {
  const asked = await askAboutChange({
    question: argument,
    change: await tools.change(),
    findings: facts.record.decided?.findings ?? [],
    category: facts.record.inspection?.category ?? "other",
    guidance: facts.setup.guidance,
    policy: facts.setup.policy,
    models: withinBudget(facts, tools),
    sources: tools.forge.files.sources(facts.pull.head),
    mask: tools.mask,
  });
  const failure = "failure" in asked ? await tools.mask(asked.failure.message) : undefined;
  const text = "answer" in asked ? asked.answer : `That could not be answered. ${failure}`;
  return {
    update: (record) => ({
      ...record,
      answers: [...record.answers.filter(({ to }) => to !== id), { to: id, text, isPosted: false }],
      usage: addUsage(record.usage, asked.usage),
    }),
    notes: [
      {
        key: `ask:${id}`,
        action: `answer ${by}`,
        reason: failure ?? "They asked.",
        outcome: failure ? "failed" : "done",
        usage: asked.usage,
      },
    ],
  };
}
