import { createHmac, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { splitSlug } from "../address.ts";
import { Commit, ItemNumber, lenient } from "../event-fields.ts";
import type { Events, ForgeEvent } from "../events-port.ts";
import { queuedOn } from "./vocabulary.ts";

const Text = lenient(z.string());
const Run = lenient(z.object({ head_sha: Commit, head_branch: Text }));

const Payload = z.object({
  repository: lenient(z.object({ full_name: lenient(z.string().max(300)), default_branch: Text })),
  pull_request: lenient(z.object({ number: ItemNumber })),
  issue: lenient(z.object({ number: ItemNumber, pull_request: z.unknown().optional() })),
  merge_group: lenient(z.object({ head_sha: Commit, head_ref: z.string() })),
  check_run: Run,
  check_suite: Run,
  workflow_run: Run,
  sha: lenient(Commit),
  branches: lenient(z.array(z.object({ name: z.string() }))),
  ref: Text,
});

export const events: Events = {
  // Gitea sends GitHub's headers too.
  nameIn: (headers) =>
    headers.get("x-gitea-event") === null ? (headers.get("x-github-event") ?? "") : undefined,
  isSigned: (headers, body, secret) =>
    isHmacOf(body, secret, /^sha256=(.*)/i.exec(headers.get("x-hub-signature-256") ?? "")?.[1]),
  parse(name, json) {
    const payload = Payload.safeParse(json).data ?? {};
    return {
      repository: splitSlug(payload.repository?.full_name ?? ""),
      subject: subjectOf(name, payload),
      changesRepository: name === "repository",
      changesInstallations: ["installation", "installation_repositories", "repository"].includes(name),
    };
  },
};

export function isHmacOf(body: Uint8Array, secret: string, hex: string | null | undefined): boolean {
  if (!hex || !/^[0-9a-f]{64}$/i.test(hex)) return false;
  return timingSafeEqual(Buffer.from(hex, "hex"), createHmac("sha256", secret).update(body).digest());
}

function subjectOf(name: string, payload: z.infer<typeof Payload>): ForgeEvent["subject"] {
  const { pull_request: pull, issue, merge_group: group, repository } = payload;
  // Gitea has more names than GitHub that start so.
  if (/^(pull_request|issue)/.test(name)) {
    if (pull) return { kind: "pull", number: pull.number };
    return issue && { kind: issue.pull_request ? "pull" : "issue", number: issue.number };
  }
  switch (name) {
    case "merge_group": {
      const number = queuedOn(group?.head_ref);
      return number ? { kind: "pull", number } : commitOn(group?.head_sha, []);
    }
    // A fork's run lists no pull requests, so these go by the commit.
    case "check_run":
    case "check_suite":
    case "workflow_run":
      return commitOn(payload[name]?.head_sha, [payload[name]?.head_branch]);
    case "status":
      return commitOn(payload.sha, payload.branches?.map((branch) => branch.name) ?? []);
    // The policy is on the default branch, and the pause is a label.
    case "push": {
      const branch = repository?.default_branch;
      return branch && payload.ref === `refs/heads/${branch}` ? { kind: "sweep" } : undefined;
    }
    default:
      return ["label", "ping", "repository"].includes(name) ? { kind: "sweep" } : undefined;
  }
}

function commitOn(commit: string | undefined, branches: (string | undefined)[]): ForgeEvent["subject"] {
  return commit ? { kind: "commit", commit, queued: branches.map(queuedOn).find(Boolean) } : undefined;
}
