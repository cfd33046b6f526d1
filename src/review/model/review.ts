import {
  addUsage,
  type ModelFailure,
  type ModelReview,
  NO_USAGE,
  type SkippedFile,
} from "../../domain/review.ts";
import { type Answered, askFor } from "../../model/structured.ts";
import { globMatcher } from "../../text/globs.ts";
import { withUtf16Text } from "../utf16-text.ts";
import { Answer, dropsObjection } from "./answer.ts";
import { mergeOpinions, opinionOf } from "./opinion.ts";
import { type Part, splitIntoParts } from "./parts.ts";
import { overviewOf, partPrompt, systemPrompt } from "./prompt.ts";
import type { ReviewRequest } from "./request.ts";
import { treatmentOf } from "./selection.ts";
import { type ShownFile, showFile } from "./shown-file.ts";

/** Failures that come of one part's content. Any other would meet the next part too. */
const OF_ONE_PART = new Set<ModelFailure["kind"]>(["refused", "cut-off", "malformed"]);

/** Has the model read a change, in parts if need be. A failing model is a result, not an error. */
export async function reviewWithModel(request: ReviewRequest): Promise<ModelReview> {
  const { change, category, guidance, policy, mask } = request;
  const model = request.models.main;
  const { partSize, maxParts } = policy.review;
  const files = await showFiles({ ...request, change: await withUtf16Text(change) });
  const toRead = files.filter(({ treatment }) => treatment.as === "read");
  const parts = splitIntoParts(toRead, partSize);
  const { system, hasScope } = await systemPrompt(guidance, mask);
  const overview = await overviewOf(change, files, mask);

  const replies: Answered<Answer>[] = [];
  for (const [index, part] of parts.slice(0, maxParts).entries()) {
    const text = partPrompt({ category, overview, diff: part.text, number: index + 1, count: parts.length });
    const turns = [{ role: "user" as const, text }];
    const reply = await askFor(model, { name: "review", system, turns, retracts: dropsObjection }, Answer);
    replies.push(reply);
    if ("failure" in reply && !OF_ONE_PART.has(reply.failure.kind)) break;
  }

  const answers = replies.filter((reply) => "answer" in reply);
  const opinions = await Promise.all(
    answers.map(({ answer }) => opinionOf(answer, { files, hasScope, mask })),
  );
  // The last failure is the one that stopped the review, and says whether to try again.
  const failure = replies.findLast((reply) => "failure" in reply)?.failure;
  const { truncated } = change.diff;
  const unlisted = truncated === undefined ? [] : [{ path: "", reason: await mask(truncated) }];
  return {
    model: model.name,
    opinion: mergeOpinions(opinions),
    unread: [...skipped(files, "unread"), ...unanswered(parts, replies, maxParts), ...unlisted],
    panel: ["general"],
    dropped: [],
    fixed: [],
    stillOpen: [],
    read: [],
    leftOut: skipped(files, "left-out"),
    failure: failure ? { ...failure, message: await mask(failure.message) } : null,
    usage: replies.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
  };
}

async function showFiles({ change, policy, mask }: ReviewRequest): Promise<ShownFile[]> {
  const isIgnored = globMatcher(policy.review.ignore);
  const files: ShownFile[] = [];
  for (const file of change.diff.files) files.push(await showFile(file, treatmentOf(file, isIgnored), mask));
  return files;
}

function skipped(files: ShownFile[], how: "unread" | "left-out"): SkippedFile[] {
  return files.flatMap(({ path, treatment }) =>
    treatment.as === how ? [{ path, reason: treatment.reason }] : [],
  );
}

/** Each file of which some piece got no answer. */
function unanswered(parts: Part[], replies: Answered<Answer>[], maxParts: number): SkippedFile[] {
  const tooLarge = `the change needs ${parts.length} parts, and review.maxParts is ${maxParts}`;
  const reasons = new Map<ShownFile, string>();
  for (const [index, part] of parts.entries()) {
    const reply = replies[index];
    if (reply && "answer" in reply) continue;
    const failed = reply ? `the model call failed (${reply.failure.kind})` : "an earlier model call failed";
    for (const file of part.files) reasons.set(file, index < maxParts ? failed : tooLarge);
  }
  return [...reasons].map(([{ path }, reason]) => ({ path, reason }));
}
