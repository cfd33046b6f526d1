import { z } from "zod";
import type { PullRequest } from "../../../domain/pull.ts";
import { titleAt } from "../history.ts";
import type { Wording, WordingQuestion } from "../port.ts";
import type { Client } from "./client.ts";
import { Time } from "./schemas.ts";
import { readTimeline } from "./timeline.ts";

const Item = z.object({ title: z.string(), body: z.string(), updated_at: Time });

/** A merge goes on to close issues and delete the branch, and each of those counts as an update. */
const AFTERMATH_MS = 60_000;
/** An event and the update that it causes can fall on either side of a second. */
const TICK_MS = 1000;

export async function readHeadTime(client: Client, pull: PullRequest): Promise<string | undefined> {
  const events = await readTimeline(client, pull.number);
  return events.find(({ type, body }) => type === "pull_push" && body.includes(pull.head))?.created_at;
}

/** The API shows no edit of a body, but each one moves the time of the last update. */
export async function readWording(
  client: Client,
  { number, at, endedAt }: WordingQuestion,
): Promise<Wording> {
  const item = await client.get(`issues/${number}`, Item);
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
