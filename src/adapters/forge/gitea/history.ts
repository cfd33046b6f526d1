import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { firstMerged, lastEndedFirst, titleAt } from "../history.ts";
import { isVariableName } from "../names.ts";
import type { History, Wording, WordingQuestion } from "../port.ts";
import { itemOf } from "../rest-item.ts";
import type { Client } from "./client.ts";
import { PullReply } from "./pull-state.ts";
import { lacksScope, parseReply } from "./replies.ts";
import { listOf, Time } from "./schemas.ts";
import { readTimeline } from "./timeline.ts";

const Worded = z.object({ title: z.string(), body: z.string(), updated_at: Time });

/** A merge goes on to close issues and delete the branch, and each of those counts as an update. */
const AFTERMATH_MS = 60_000;
/** An event and the update that it causes can fall on either side of a second. */
const TICK_MS = 1000;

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
    async variable(name) {
      if (!isVariableName(name)) return undefined;
      const reply = await client.read(`actions/variables/${name}`);
      if (reply.status === 404) return undefined;
      if (reply.status !== 403 || lacksScope(reply)) return parseReply(reply, Variable).data;
      throw new ServiceError({
        message: `Gitea shows the variables of ${client.slug} only to its owner. Use the owner's token, or save ${name} to a file.`,
        transient: false,
      });
    },
    async *mergedPulls(limit) {
      for await (const { number, title, body, author, endedAt, commit } of firstMerged(endedPulls(), limit)) {
        const files = await client.list(`pulls/${number}/files`, File);
        yield { number, title, body, author, mergedAt: endedAt, commit, files };
      }
    },
    endedPulls,
    async headTime(pull) {
      const events = await readTimeline(client, pull.number);
      return events.find(({ type, body }) => type === "pull_push" && body.includes(pull.head))?.created_at;
    },
    wording: (question) => readWording(client, question),
  };
}

/** The API shows no edit of a body, but each one moves the time of the last update. */
async function readWording(client: Client, { number, at, endedAt }: WordingQuestion): Promise<Wording> {
  const item = await client.get(`issues/${number}`, Worded);
  const events = await readTimeline(client, number);
  const renamings = events
    .filter(({ type }) => type === "change_title")
    .map(({ created_at, old_title }) => ({ at: created_at, from: old_title }));
  const [updated, ended] = [Date.parse(item.updated_at), Date.parse(endedAt)];
  const isAftermath =
    updated <= ended + AFTERMATH_MS &&
    events.some(
      ({ type, created_at }) =>
        ["merge_pull", "close", "delete_branch", "commit_ref"].includes(type) &&
        Math.abs(updated - Date.parse(created_at)) <= TICK_MS,
    );
  return {
    title: titleAt(at, item.title, renamings),
    body: updated <= ended || isAftermath ? item.body : undefined,
  };
}
