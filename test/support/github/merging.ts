import type { Commit } from "./git.ts";
import { classicObjection, groupState, protectionOf, rulesetObjection } from "./protection.ts";
import { type Pull, type Repository, tipOf, type User } from "./state.ts";
import type { World } from "./world.ts";

const CLOSING_WORDS = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d+)\b/gi;

/** What the pull request would land as on `onto`. Undefined if they conflict. */
export function trialMerge(world: World, pull: Pull, onto: Commit, method = "squash"): Commit | undefined {
  const files = world.git.merge(onto, pull.head);
  if (!files) return undefined;
  return method === "merge"
    ? world.git.commit([onto, pull.head], files, `Merge pull request #${pull.number} from ${pull.headBranch}`)
    : world.git.commit([onto], files, `${pull.title} (#${pull.number})`);
}

export function land(world: World, pull: Pull, by: User, commit: Commit): void {
  world.record(pull, "MergedEvent", by);
  Object.assign(pull, { state: "merged", merge: { by, commit, at: pull.updatedAt }, queueEntry: undefined });
  world.push(pull.repository, pull.base, commit);
  const above = pull.stack?.[pull.stack.indexOf(pull) + 1];
  if (above) world.edit(above, by, { base: pull.base });
  if (pull.base !== pull.repository.defaultBranch) return;
  for (const [, number] of pull.body.matchAll(CLOSING_WORDS)) {
    const issue = pull.repository.issues.find((one) => one.number === Number(number));
    if (issue) world.setState(issue, by, "closed");
  }
}

export const STACKED =
  "This pull request is part of a stack and must be merged using the asynchronous merge REST API.";

/** Carries out a pending request: only now do the head and the rules count. All open ones below go along. */
export function finishMerge(world: World, pull: Pull) {
  const request = pull.asyncMerge;
  if (request?.result.status !== "pending") return;
  const end = (status: string, message: string, more = {}) => {
    request.result = { status, details: { message, ...more } };
  };
  const { queue } = protectionOf(pull);
  if (request.head !== pull.head.sha) return end("failed", "The head has changed.");
  if (queue && request.method)
    return end("failed", "Custom merge params are not supported when merging via a merge queue");
  const why = rulesetObjection(pull) ?? classicObjection(pull);
  if (why) return end("failed", why);
  const layers = pull.stack?.slice(0, pull.stack.indexOf(pull) + 1) ?? [pull];
  for (const layer of layers.filter(({ state }) => state === "open")) {
    const commit = trialMerge(world, layer, tipOf(layer.repository, layer.base), request.method ?? "merge");
    if (!commit) return end("failed", "Merge conflict: the pull request could not be merged.");
    if (queue) enqueue(world, layer, request.by);
    else land(world, layer, request.by, commit);
  }
  if (queue) end("enqueued", "Pull request is in the merge queue.");
  else end("merged", "Pull request was merged.", { sha: pull.merge?.commit.sha });
}

function queueOf({ pulls }: Repository, branch: string) {
  return pulls
    .flatMap((pull) => (pull.queueEntry && pull.base === branch ? [{ pull, entry: pull.queueEntry }] : []))
    .sort((one, other) => one.entry.place - other.entry.place);
}

export function enqueue(world: World, pull: Pull, by: User, jump = false): void {
  pull.queueEntry = { by, place: jump ? -world.nextId() : world.nextId() };
  world.record(pull, "AddedToMergeQueueEvent", by);
  buildGroups(world, pull.repository, pull.base);
}

export function dequeue(world: World, pull: Pull, by: User): void {
  pull.queueEntry = undefined;
  world.record(pull, "RemovedFromMergeQueueEvent", by);
  buildGroups(world, pull.repository, pull.base);
}

/** Each group stands on the one before it, and is built anew, with no checks, when that changes. */
function buildGroups(world: World, repository: Repository, branch: string): void {
  let onto = tipOf(repository, branch);
  for (const { pull, entry } of queueOf(repository, branch)) {
    if (entry.group?.parents[0] !== onto) entry.group = trialMerge(world, pull, onto);
    if (entry.group) onto = entry.group;
    else pull.queueEntry = undefined;
  }
}

/** From the front: merges what has passed, ejects what has failed, and stops at the first that waits. */
export function advanceQueue(world: World, repository: Repository, branch: string): void {
  buildGroups(world, repository, branch);
  for (const { pull, entry } of queueOf(repository, branch)) {
    if (!pull.queueEntry || !entry.group) continue;
    const state = groupState(pull, entry.group);
    if (state === "pending") return;
    if (state === "passed") land(world, pull, entry.by, entry.group);
    else dequeue(world, pull, world.user("github-merge-queue[bot]"));
  }
}
