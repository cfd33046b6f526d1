import type { Model, Toolbox, Turn } from "../../../adapters/model/port.ts";
import { type Answered, askFor } from "../../../adapters/model/structured.ts";
import type { ModelFailure } from "../../../domain/review.ts";
import { Answer, dropsObjection } from "../answer.ts";
import { fromProse } from "../from-prose.ts";
import { briefFor } from "../prompt/briefs.ts";
import type { Prompts } from "../prompt.ts";
import type { Part } from "../reading/parts.ts";
import type { ReviewRequest } from "../request.ts";
import { GENERAL, type Panellist } from "./pick.ts";

/** One panellist's replies, by part. They end early if its model gave out. */
export type Reading = { name: string; model: Model; replies: Answered<Answer>[] };

/** One panellist's answer on one part. */
export type PanelAnswer = { name: string; part: Part; answer: Answer };

type Question = { prompts: Prompts; partCount: number; tools: Toolbox | undefined };

/** Each round of tools sends the whole prompt again. */
export const TOOL_LIMITS = { steps: 4, bytes: 32_000 };

/** Failures that come of one part's content. Any other would meet the next part too. */
const OF_ONE_PART = new Set<ModelFailure["kind"]>(["refused", "cut-off", "malformed"]);

/** Takes one panellist through the parts, in order. */
export async function askPanellist(
  panellist: Panellist,
  { prompts, partCount, tools }: Question,
  { models, mask }: ReviewRequest,
): Promise<Reading> {
  const model = panellist.model ? models.named(panellist.model) : models.main;
  const brief = await briefFor(panellist, mask);
  const common = { name: "review", system: prompts.system, tools, limits: TOOL_LIMITS, fromProse };

  const replies: Answered<Answer>[] = [];
  for (let index = 0; index < partCount; index++) {
    const turns: Turn[] = [
      { role: "user", text: prompts.ofPart(index), isShared: true },
      { role: "user", text: brief },
    ];
    const reply = await askFor(model, { ...common, turns, retracts: dropsObjection }, Answer);
    replies.push(reply);
    if ("failure" in reply && !OF_ONE_PART.has(reply.failure.kind)) break;
  }
  return { name: panellist.name, model, replies };
}

export function answersIn(readings: Reading[], parts: Part[]): PanelAnswer[] {
  return readings.flatMap(({ name, replies }) =>
    parts.flatMap((part, index) => {
      const reply = replies[index];
      return reply && "answer" in reply ? [{ name, part, answer: reply.answer }] : [];
    }),
  );
}

/** One failure for the whole review, which names every specialist that is missing. */
export function failureOf(readings: Reading[]): ModelFailure | null {
  const failed = readings.flatMap(({ name, replies }) => {
    // A panellist's last failure is the one that stopped it.
    const failure = replies.findLast((reply) => "failure" in reply)?.failure;
    return failure ? [{ name, failure }] : [];
  });
  // Trying again is of no use while one of them is bound to fail again.
  const chief = failed.find(({ failure }) => !failure.transient) ?? failed[0];
  if (!chief) return null;
  if (readings.every(({ name }) => name === GENERAL)) return chief.failure;
  const names = failed.map(({ name }) => name).join(", ");
  return { ...chief.failure, message: `Missing from the panel: ${names}. ${chief.failure.message}` };
}
