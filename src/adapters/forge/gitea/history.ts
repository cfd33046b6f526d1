import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { firstMerged, lastEndedFirst } from "../history.ts";
import { isVariableName } from "../names.ts";
import type { History } from "../port.ts";
import { itemOf } from "../rest-item.ts";
import type { Client } from "./client.ts";
import { readHeadTime, readWording } from "./history-wording.ts";
import { PullReply } from "./pull-state.ts";
import { lacksScope, parseReply } from "./replies.ts";
import { listOf } from "./schemas.ts";

const Ended = PullReply.transform((pull) => ({
  ...itemOf(pull),
  endedAt: pull.merged_at ?? pull.closed_at ?? pull.updated_at,
  isMerged: pull.merged,
  commit: pull.merge_commit_sha || undefined,
})).nullable();

const Variable = z.object({ data: z.string() });

const File = z
  .object({ filename: z.string(), additions: z.int(), deletions: z.int() })
  .transform(({ filename, ...lines }) => ({ path: filename, ...lines }));

export function giteaHistory(client: Client): History {
  const endedPulls = () =>
    lastEndedFirst(client.eachPage("pulls?state=closed&sort=recentupdate", listOf(Ended)));
  return {
    variable: (name) => readVariable(client, name),
    async *mergedPulls(limit) {
      for await (const { number, title, body, author, endedAt, commit } of firstMerged(endedPulls(), limit)) {
        const files = await client.list(`pulls/${number}/files`, File);
        yield { number, title, body, author, mergedAt: endedAt, commit, files };
      }
    },
    endedPulls,
    headTime: (pull) => readHeadTime(client, pull),
    wording: (question) => readWording(client, question),
  };
}

async function readVariable(client: Client, name: string): Promise<string | undefined> {
  if (!isVariableName(name)) return undefined;
  const reply = await client.read(`actions/variables/${name}`);
  if (reply.status === 404) return undefined;
  if (reply.status !== 403 || lacksScope(reply)) return parseReply(reply, Variable).data;
  throw new ServiceError({
    message: `Gitea shows the variables of ${client.slug} only to its owner. Use the owner's token, or save ${name} to a file.`,
    transient: false,
  });
}
