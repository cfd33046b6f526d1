import { z } from "zod";
import type { ModelFailure } from "../../../domain/review.ts";
import { lasting, passing, quoted, SMALLER_PARTS } from "../failures.ts";
import type { SdkResult } from "./sdk.ts";

/** Compatible servers have their own words for a normal end. */
const FINISHED = /^(eos|eos_token|end_turn|stop_sequence)$/;
const INTERRUPTED =
  /^(error|abort(ed)?|cancelled|failed|incomplete|in_progress|insufficient_system_resource|pause_turn|other|malformed_\w+)$/i;

/** OpenAI's SDK does not read `status`, so a cancelled response looks finished. */
const Status = z.object({ object: z.literal("response"), status: z.string() });
/** Nor does Azure's read a refusal. */
const Message = z.object({ content: z.array(z.object({ type: z.string() })).default([]) });
const Refusal = z
  .object({ output: z.array(Message) })
  .refine(({ output }) => output.some(({ content }) => content.some(({ type }) => type === "refusal")));

/** Undefined only when the provider says that the model finished of its own accord. */
export function failureOfEnding(
  { finishReason: { unified, raw }, response }: SdkResult,
  hasContent: boolean,
): ModelFailure | undefined {
  if (unified === "content-filter" || Refusal.safeParse(response?.body).success) {
    return lasting("refused", "The model refused to answer, or its provider's content filter stopped it.");
  }
  if (unified === "length") {
    return lasting("cut-off", `The model's answer was cut off at its length limit. ${SMALLER_PARTS}`);
  }
  const status = Status.safeParse(response?.body).data?.status ?? "completed";
  const reason = raw ?? (status === "completed" ? "" : status);
  const isNormal = unified === "stop" || unified === "tool-calls" || FINISHED.test(reason);
  const isFinished = isNormal && status === "completed" && !INTERRUPTED.test(reason);
  if (isFinished && (hasContent || unified === "stop")) return undefined;

  const why = quoted(reason, []) || "no reason was given";
  return hasContent && reason && !INTERRUPTED.test(reason)
    ? lasting("malformed", `The model stopped for a reason that Reeve does not know (${why}).`)
    : passing("unavailable", `The model stopped before it had answered (${why}).`);
}
