// What GitLab's own records of a merge request tell: its versions, and its system notes.
import { z } from "zod";
import type { Comment } from "../../../domain/comment.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import type { ChangedSince } from "../port.ts";
import type { Client } from "./client.ts";
import { requestPath } from "./merge-request.ts";
import { NoteReply } from "./notes.ts";
import { Text, Time } from "./schemas.ts";

const Version = z.object({ id: z.int(), head_commit_sha: Text, created_at: Time });
export type Version = z.infer<typeof Version>;

const RETARGET = /^changed target branch from |This merge request now targets /;
const REWORDING =
  /^(?:<p>)?(?:changed title from |changed the description|marked the (?:checklist item|task) |marked this merge request as )/;

/** One for each push and each retarget, the newest first. */
export function readVersions(client: Client, number: number, most?: number): Promise<Version[]> {
  return client.list(`${requestPath(number)}/versions`, Version, most);
}

/** GitLab takes in a push some time after it, so this errs towards the earlier head. */
export function headAt(versions: Version[], time: string): string | undefined {
  return (versions.find(({ created_at }) => created_at < time) ?? versions.at(-1))?.head_commit_sha;
}

/** The times of the changes that void a command or an approval, oldest first. */
export async function readEdits(client: Client, number: number) {
  const notes = await client.list(`${requestPath(number)}/notes?order_by=created_at&sort=asc`, NoteReply);
  const timesOf = (words: RegExp) =>
    notes.filter(({ system, body }) => system && words.test(body)).map(({ created_at }) => created_at);
  return { retargets: timesOf(RETARGET), rewordings: timesOf(REWORDING) };
}

export async function changedSince(
  client: Client,
  { number, head }: PullRequest,
  { createdAt }: Comment,
): Promise<ChangedSince> {
  const [versions, edits] = await Promise.all([readVersions(client, number), readEdits(client, number)]);
  const isLater = (time: string) => time >= createdAt;
  const later = versions.filter(({ created_at }) => isLater(created_at));
  const heads = [headAt(versions, createdAt), ...later.map(({ head_commit_sha }) => head_commit_sha)];
  return {
    head: versions.length === 0 ? undefined : heads.some((one) => one !== head),
    base: edits.retargets.some(isLater),
    description: edits.rewordings.some(isLater),
  };
}
