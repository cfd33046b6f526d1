import { type Effort, NEARER, upToHigh } from "../effort.ts";
import { NAMES_TOOLS, TOO_LONG } from "../failures.ts";
import type { Refusal } from "../port.ts";

/** What is asked of a server besides the prompt. Reeve can do without each, and checks the answer itself. */
export type Features = {
  format: "schema" | "json" | "none";
  /** Undefined leaves it to the dialect, and `unsent` says nothing about thinking. */
  effort: Effort | "unsent" | undefined;
  limit: "max_tokens" | "max_completion_tokens" | "unsent";
  isStreamed: boolean;
  hasSystemRole: boolean;
};

/** `isLasting`: the refusal named the feature, and will for any prompt. `limit` is a lower one on the answer. */
type Concession = { change: Partial<Features>; isLasting: boolean; limit?: number };

const FORMAT =
  /response.?(format|schema|mime)|json.?(schema|object|mode)|structured.output|[._]format\b|grammar/i;
const EFFORT = /effort|think|reasoning(config)?\b|encrypted content/i;
const SYSTEM_ROLE =
  /system (role|message|prompt)s?\b.{0,20}(not |un)(supported|allowed)|support system (role|message)|developer instruction|only user and assistant roles/i;
const STREAM = /\bstream(ing)?\b|WithResponseStream/i;
const LIMIT = /max(imum)?.?(output.?|completion.?|new.?)?tokens|in the completion|output tokens/i;
/** Beside a word of the limit: it leaves no room for this much thinking. */
const DEPTH = /effort|budget_tokens/i;
/** Just under what servers commonly allow. */
const LOWER_LIMITS = [8_000, 4_000];

/**
 * Servers that share a protocol differ in what they take, and say so only by refusing. This is what to give up
 * before asking again. `sent` lists the optional parts that the refused request had.
 */
export function concessionTo(
  { status, text }: Refusal,
  features: Features,
  sent: { format: boolean; limit: number | undefined; isCompatible: boolean },
): Concession | undefined {
  const { effort, limit } = features;
  // Outages and rate limits pass. llama.cpp reports a template's complaint with a 500.
  if (![400, 403, 422, 500, 501].includes(status)) return undefined;
  const lasting = (change: Partial<Features>) => ({ change, isLasting: status < 500 });
  const format = features.format === "schema" && sent.isCompatible ? "json" : "none";

  if (sent.format && FORMAT.test(text)) return lasting({ format });
  if (sent.isCompatible && sent.limit && limit === "max_tokens" && text.includes("max_completion_tokens"))
    return lasting({ limit: "max_completion_tokens" });
  if (features.hasSystemRole && SYSTEM_ROLE.test(text)) return lasting({ hasSystemRole: false });
  if (features.isStreamed && status < 500 && STREAM.test(text)) return lasting({ isStreamed: false });
  if (status !== 400 && status !== 422) return undefined;

  if (effort !== "unsent" && EFFORT.test(text) && !LIMIT.test(text) && !text.includes("signature"))
    return lasting({ effort: (effort && NEARER[effort]) ?? "unsent" });
  // The rest may hold for this prompt alone, or be a guess: some servers do not say what they refuse.
  const once = (change: Partial<Features>) => ({ change, isLasting: false });
  if (effort && effort !== "unsent" && LIMIT.test(text) && DEPTH.test(text))
    return once({ effort: upToHigh(effort) === "high" ? "medium" : "unsent" });
  // The limit is above the server's own, which then bounds the answer.
  if (LIMIT.test(text) || (sent.isCompatible && TOO_LONG.test(text)))
    return sent.limit ? once({ limit: "unsent" }) : undefined;
  if (!sent.isCompatible) return undefined;
  if (sent.format) return once({ format: "none" });
  // On a guess the limit is only lowered, since nothing else might hold the call to its budget.
  const lower = LOWER_LIMITS.find((tokens) => tokens < (sent.limit ?? 0));
  return lower && !NAMES_TOOLS.test(text) ? { ...once({}), limit: lower } : undefined;
}
