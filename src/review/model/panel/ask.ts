import type { Model, Toolbox, Turn } from "../../../adapters/model/port.ts";
import { type Answered, askFor } from "../../../adapters/model/structured.ts";
import type { ModelFailure } from "../../../domain/review.ts";
import { Answer, dropsObjection } from "../answer.ts";
import { fromProse } from "../from-prose.ts";
import { lookupLimits, noting } from "../lookups.ts";
import { briefFor } from "../prompt/briefs.ts";
import type { Prompts } from "../prompt.ts";
import type { Part } from "../reading/parts.ts";
import type { ReviewRequest } from "../request.ts";
import { GENERAL, type Panellist } from "./pick.ts";

/** One panellist's replies, by part, and those of them that are answers. They end early if its model gave out. */
export type Reading = { name: string; model: Model; replies: Answered<Answer>[]; answers: PanelAnswer[] };

/** One panellist's answer on one part, and what it looked up for it. */
export type PanelAnswer = { name: string; part: Part; answer: Answer; lookups: string[] };

type Question = { prompts: Prompts; parts: Part[]; tools: Toolbox | undefined };

/** Failures that come of one part's content. Any other would meet the next part too. */
const OF_ONE_PART = new Set<ModelFailure["kind"]>(["refused", "cut-off", "malformed"]);

/** Takes one panellist through the parts, in order. */
export async function askPanellist(
  panellist: Panellist,
  { prompts, parts, tools }: Question,
  { models, mask }: ReviewRequest,
): Promise<Reading> {
  const model = panellist.model ? models.named(panellist.model) : models.main;
  const brief = await briefFor(panellist, mask);
  const common = { name: "review", system: prompts.system, retracts: dropsObjection, fromProse };

  const reading: Reading = { name: panellist.name, model, replies: [], answers: [] };
  for (const [index, part] of parts.entries()) {
    const turns: Turn[] = [
      { role: "user", text: prompts.ofPart(index), isShared: true },
      { role: "user", text: brief },
    ];
    const lookups: string[] = [];
    const looking = { tools: tools && noting(tools, lookups), limits: lookupLimits(part) };
    const reply = await askFor(model, { ...common, ...looking, turns }, Answer);
    reading.replies.push(reply);
    if ("answer" in reply) reading.answers.push({ name: reading.name, part, answer: reply.answer, lookups });
    else if (!OF_ONE_PART.has(reply.failure.kind)) break;
  }
  return reading;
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
