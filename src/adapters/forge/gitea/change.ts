import { setTimeout as sleep } from "node:timers/promises";
import type { Change } from "../../../domain/change.ts";
import type { Diff } from "../../../domain/diff.ts";
import { ServiceError } from "../../../domain/errors.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import { parseDiff } from "../diff/parse.ts";
import { diffTooLarge, MAX_DIFF_BYTES } from "../diff/patch-file.ts";
import { asUnread } from "../diff/too-large.ts";
import { movedWhileRead } from "../refusals.ts";
import type { Client } from "./client.ts";
import { diffAgrees } from "./diff-agrees.ts";
import { isMergeBase } from "./merge-base.ts";
import { Objects } from "./objects.ts";
import { type PullState, readPull, readPullRef } from "./pull-state.ts";
import { faultOf } from "./replies.ts";

const SETTLING_PAUSES_MS = [0, 250, 500, 1000, 2000];

/**
 * Gitea serves only "the pull request's diff", from a ref and a merge base that a queue updates after
 * each push, and a push can come and go while it is read. So it is checked against the commits' trees.
 */
export async function readChange(client: Client, pull: PullRequest): Promise<Change> {
  const objects = new Objects(client);
  for (const pause of SETTLING_PAUSES_MS) {
    await sleep(pause);
    const state = await readUnmoved(client, pull);
    const diff = await readExactDiff(client, objects, state);
    if (!diff) continue;
    await readUnmoved(client, pull);
    return {
      title: pull.title,
      description: pull.body,
      target: pull.base,
      diff,
      readBefore: objects.readerAt(state.mergeBase),
      readAfter: objects.readerAt(pull.head),
    };
  }
  // Gitea never takes in a push that was made while the pull request was closed, if the API reopens it.
  throw new ServiceError({
    message: `Gitea's diff of ${client.slug}#${pull.number} has not caught up with its head. If this lasts, push to the branch again.`,
    transient: true,
  });
}

async function readUnmoved(client: Client, pull: PullRequest): Promise<PullState> {
  const state = await readPull(client, pull.number);
  if (state.pull.head === pull.head && state.pull.base === pull.base) return state;
  throw movedWhileRead(client.slug, pull.number);
}

/** Undefined while Gitea is behind. */
async function readExactDiff(client: Client, objects: Objects, state: PullState): Promise<Diff | undefined> {
  const { pull, mergeBase } = state;
  if ((await readPullRef(client, pull.number)) !== pull.head) return undefined;
  // Once a pull request has ended, its merge base is a record, and the target may hold its commits.
  if (pull.state === "open" && !(await isMergeBase(client, state))) return undefined;
  const path = `pulls/${pull.number}.diff`;
  const reply = await client.send({ method: "GET", path, maxBytes: MAX_DIFF_BYTES });
  if (!reply.ok) throw faultOf(reply);
  if (!reply.bytes) return asUnread(diffTooLarge(client.slug));
  const text = reply.bytes.toString();
  try {
    const diff = parseDiff(text, `${client.slug}#${pull.number}`);
    return diffAgrees(diff, await objects.differences(mergeBase, pull.head)) ? diff : undefined;
  } catch (error) {
    return asUnread(error);
  }
}
