import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { parseJson } from "../../network/json.ts";
import { type Reply, waitOf } from "../http.ts";

export type { Reply };

const Complaint = z.object({ message: z.unknown().optional(), error: z.unknown().optional() });

const jsonOf = (reply: Reply) => parseJson(reply.bytes?.toString() ?? "");

/** The content of a successful reply. Any other reply is thrown as its fault. */
export function parseReply<T>(reply: Reply, schema: z.ZodType<T>): T {
  if (!reply.ok) throw faultOf(reply);
  const parsed = schema.safeParse(jsonOf(reply));
  if (parsed.success) return parsed.data;
  const place = parsed.error.issues[0]?.path.join(".") || "the top level";
  throw new ServiceError({
    message: `The reply to ${reply.call} is not what GitLab sends, at ${place}. Check that GITLAB_URL names a GitLab, 17.0 or later.`,
    transient: false,
    cause: parsed.error,
  });
}

/** GitLab's own words for a failure, on one line. Empty if it gave none. */
export function complaintOf(reply: Reply): string {
  const { message, error } = Complaint.safeParse(jsonOf(reply)).data ?? {};
  return wordsIn(message ?? error)
    .slice(0, 300)
    .replace(/\s+/g, " ")
    .trim()
    .replace(/\.$/, "");
}

/** A complaint is a sentence, a list of them, or a list for each field. */
function wordsIn(said: unknown): string {
  if (Array.isArray(said)) return said.map(wordsIn).join("; ");
  if (typeof said !== "object" || said === null) return typeof said === "string" ? said : "";
  return Object.entries(said)
    .map(([field, faults]) => `${field === "base" ? "" : `${field} `}${wordsIn(faults)}`)
    .join("; ");
}

export function faultOf(reply: Reply): ServiceError {
  const { status } = reply;
  const complaint = complaintOf(reply);
  return new ServiceError({
    message:
      `GitLab answered ${reply.call} with ${status}${complaint && ` (${complaint})`}. ${cureFor(reply)}`.trim(),
    transient: status >= 500 || status === 429 || status === 408 || /resource lock/i.test(complaint),
    retryAfterMs: waitOf(reply),
  });
}

export function lacksScope(reply: Reply): boolean {
  return reply.status === 403 && complaintOf(reply) === "insufficient_scope";
}

function cureFor(reply: Reply): string {
  if (reply.status === 401) return "Set GITLAB_TOKEN to an access token that has not expired.";
  if (lacksScope(reply)) return "Give GITLAB_TOKEN the scope api.";
  return reply.status === 403 ? "Make Reeve's account a Maintainer of the project." : "";
}

/** Whether GitLab said no by its rules, as opposed to failing or rejecting the token. */
function isRefusal(reply: Reply): boolean {
  return (
    [400, 403, 405, 406, 409, 422].includes(reply.status) && !lacksScope(reply) && !faultOf(reply).transient
  );
}

/** GitLab's words for a refusal. Throws a reply that is a fault. A 404 may be its answer to an account that may not write. */
export function refusalIn(reply: Reply, { orNotFound = false } = {}): string {
  if (!isRefusal(reply) && !(orNotFound && reply.status === 404)) throw faultOf(reply);
  return complaintOf(reply) || `status ${reply.status}`;
}
