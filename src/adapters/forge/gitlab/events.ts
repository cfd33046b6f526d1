import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { splitSlug } from "../address.ts";
import { Commit, ItemNumber, lenient } from "../event-fields.ts";
import type { Events, ForgeEvent } from "../events-port.ts";

const Text = lenient(z.string());
const Item = lenient(z.object({ iid: ItemNumber, target_project_id: lenient(z.int()) }));

const Payload = z.object({
  object_kind: Text,
  project: lenient(
    z.object({
      id: lenient(z.int()),
      path_with_namespace: lenient(z.string().max(1000)),
      default_branch: Text,
    }),
  ),
  object_attributes: lenient(z.object({ iid: lenient(ItemNumber), sha: lenient(Commit) })),
  merge_request: Item,
  issue: Item,
  ref: Text,
});

export const events: Events = {
  nameIn: (headers) => headers.get("x-gitlab-event") ?? undefined,
  isSigned(headers, body, secret) {
    const token = headers.get("x-gitlab-token");
    // Node reads each byte of a header as one character.
    if (token !== null && isSame(Buffer.from(token, "latin1"), secret)) return true;
    const [id, time, signatures] = ["id", "timestamp", "signature"].map((name) =>
      headers.get(`webhook-${name}`),
    );
    if (!id || !time || !signatures) return false;
    // A key is random bytes, and any other secret would decode to few of them or none.
    const [, key] = /^whsec_([A-Za-z0-9+/]{22,}={0,2})$/.exec(secret) ?? [];
    if (!key) return false;
    // The time is not checked: a repeated delivery only has Reeve look again, and a wrong clock would get the hook disabled.
    const hmac = createHmac("sha256", Buffer.from(key, "base64")).update(`${id}.${time}.`).update(body);
    const expected = `v1,${hmac.digest("base64")}`;
    return signatures.split(" ").some((signature) => isSame(signature, expected));
  },
  /** The body names its kind, also where the header says `System Hook`. */
  parse(_name, json) {
    const payload = Payload.safeParse(json).data ?? {};
    return {
      repository: splitSlug(payload.project?.path_with_namespace ?? "", { hasSubgroups: true }),
      subject: subjectOf(payload),
    };
  },
};

/** By their hashes, so that the time taken tells neither the secret's start nor its length. */
function isSame(given: string | Buffer, expected: string): boolean {
  const hash = (text: string | Buffer) => createHash("sha256").update(text).digest();
  return timingSafeEqual(hash(given), hash(expected));
}

function subjectOf(payload: z.infer<typeof Payload>): ForgeEvent["subject"] {
  const { object_attributes: own, merge_request: pull, issue, project } = payload;
  const item = (kind: "pull" | "issue", number: number | undefined) =>
    number ? { kind, number } : undefined;
  switch (payload.object_kind) {
    case "merge_request":
      return item("pull", own?.iid);
    case "issue":
    case "work_item":
      return item("issue", own?.iid);
    case "note":
      return item("pull", pull?.iid) ?? item("issue", issue?.iid);
    // A merge request's pipeline may test a trial merge, which is nobody's head. In a fork, its number is the parent's.
    case "pipeline":
      if (pull && pull.target_project_id === project?.id) return item("pull", pull.iid);
      return own?.sha ? { kind: "commit", commit: own.sha } : undefined;
    // The policy is on the default branch.
    case "push": {
      const branch = project?.default_branch;
      return branch && payload.ref === `refs/heads/${branch}` ? { kind: "sweep" } : undefined;
    }
    default:
      return undefined;
  }
}
