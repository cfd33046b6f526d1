import type { ModelReview, SkippedFile } from "../../../domain/review.ts";
import type { Reading } from "../panel/ask.ts";
import type { ReviewRequest } from "../request.ts";
import type { Part } from "./parts.ts";
import type { Plan } from "./plan.ts";

export type Coverage = Pick<ModelReview, "read" | "unread" | "leftOut">;

/** A file is read only when every panellist has answered for every piece of it. */
export async function coverageOf(plan: Plan, readings: Reading[], request: ReviewRequest): Promise<Coverage> {
  const { change, policy, mask } = request;
  const missed = unanswered(plan.parts, readings, policy.review.maxParts);
  const { truncated } = change.diff;
  return {
    read: plan.files
      .filter(({ shown }) => ["read", "read-before"].includes(shown.treatment.as) && !missed.has(shown.path))
      .map(({ shown, patch }) => ({ path: shown.path, patch })),
    unread: [
      ...skipped(plan, "unread"),
      ...Array.from(missed, ([path, reason]) => ({ path, reason })),
      ...(truncated === undefined ? [] : [{ path: "", reason: await mask(truncated) }]),
    ],
    leftOut: skipped(plan, "left-out"),
  };
}

function skipped({ files }: Plan, how: "unread" | "left-out"): SkippedFile[] {
  return files.flatMap(({ shown: { path, treatment } }) =>
    treatment.as === how ? [{ path, reason: treatment.reason }] : [],
  );
}

function unanswered(parts: Part[], readings: Reading[], maxParts: number): Map<string, string> {
  const tooLarge = `the change needs ${parts.length} parts, and review.maxParts is ${maxParts}`;
  const reasons = new Map<string, string>();
  for (const [index, part] of parts.entries()) {
    const reason = index < maxParts ? whyUnanswered(readings, index) : tooLarge;
    if (reason) for (const { path } of part.files) reasons.set(path, reason);
  }
  return reasons;
}

function whyUnanswered(readings: Reading[], part: number): string | undefined {
  const replies = readings.map(({ replies }) => replies[part]);
  const failed = replies.find((reply) => reply !== undefined && "failure" in reply);
  if (failed) return `the model call failed (${failed.failure.kind})`;
  return replies.includes(undefined) ? "an earlier model call failed" : undefined;
}
