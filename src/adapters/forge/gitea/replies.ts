import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { parseJson } from "../../network/json.ts";
import { type Reply, waitOf } from "../http.ts";

export type { Reply };

const Complaint = z.object({ message: z.string() });

const jsonOf = (reply: Reply) => parseJson(reply.bytes?.toString() ?? "");

/** The content of a successful reply. Any other reply is thrown as its fault. */
export function parseReply<T>(reply: Reply, schema: z.ZodType<T>): T {
  if (!reply.ok) throw faultOf(reply);
  const parsed = schema.safeParse(jsonOf(reply));
  if (parsed.success) return parsed.data;
  const place = parsed.error.issues[0]?.path.join(".") || "the top level";
  throw new ServiceError({
    message: `The reply to ${reply.call} is not what Gitea sends, at ${place}. Check that GITEA_URL names a Gitea, 1.25 or later.`,
    transient: false,
    cause: parsed.error,
  });
}

/** Gitea's own words for a failure, on one line. Empty if it gave none. */
export function complaintOf(reply: Reply): string {
  const message = Complaint.safeParse(jsonOf(reply)).data?.message ?? "";
  return message.slice(0, 300).replace(/\s+/g, " ").trim().replace(/\.$/, "");
}

export function faultOf(reply: Reply): ServiceError {
  const { status } = reply;
  // Gitea can quote a token that it does not know.
  const complaint = status === 401 ? "" : complaintOf(reply);
  return new ServiceError({
    message:
      `Gitea answered ${reply.call} with ${status}${complaint && ` (${complaint})`}. ${cureFor(status, complaint)}`.trim(),
    transient: status >= 500 || status === 429 || status === 408,
    retryAfterMs: waitOf(reply),
  });
}

export function lacksScope(reply: Reply): boolean {
  return reply.status === 403 && complaintOf(reply).includes("scope");
}

function cureFor(status: number, complaint: string): string {
  if (status === 401) return "Set GITEA_TOKEN to a valid access token (Settings > Applications).";
  if (status === 403 && complaint.includes("scope")) {
    return "Give GITEA_TOKEN the scopes write:repository, write:issue, read:user and read:organization.";
  }
  if (status === 403) return "Make Reeve's account an administrator of the repository.";
  if (status === 423) return "Unarchive the repository.";
  return "";
}

/** Whether Gitea said no by its rules, as opposed to failing or rejecting the token. */
export function isRefusal(reply: Reply): boolean {
  return [403, 405, 409, 422, 423].includes(reply.status) && !lacksScope(reply);
}

/** Gitea's words for a refusal. Throws a reply that is a fault. A 404 may be its answer to an account that may not write. */
export function refusalIn(reply: Reply, { orNotFound = false } = {}): string {
  if (!isRefusal(reply) && !(orNotFound && reply.status === 404)) throw faultOf(reply);
  return complaintOf(reply) || `status ${reply.status}`;
}
