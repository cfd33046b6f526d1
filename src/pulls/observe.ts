import { nameAndPrice } from "../adapters/model/prices.ts";
import { isMaintainer } from "../domain/account.ts";
import { fixedIssue } from "../domain/fix-branch.ts";
import { comesFrom, type PullRequest, type PullSnapshot } from "../domain/pull.ts";
import { isOwnRevert } from "../domain/revert-branch.ts";
import type { Trust } from "../domain/trust.ts";
import { commandsIn } from "../engine/commands.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { trustOf } from "../trust/contributors.ts";
import { ledgerOf } from "../trust/tend.ts";
import type { NewCommand } from "./commands/command.ts";
import { wasDropped } from "./commands/history.ts";
import { COMMANDS } from "./commands/list.ts";
import { commentModelOf } from "./comment-step.ts";
import type { Case, PullFacts } from "./facts.ts";
import { accountsToVet } from "./gate/objections.ts";
import { findingOfThread } from "./inline.ts";
import { otherMergesToday } from "./merge.ts";
import { openPullsOf, stackedOn } from "./open-pulls.ts";
import { hasOwnCommits } from "./own-commits.ts";
import { mayRun } from "./proof.ts";
import { isSandboxFull } from "./proof-turns.ts";
import { type PullRecord, pullRecord } from "./record.ts";
import { peopleForRules } from "./rules/people.ts";
import { isApprovedByPerson, signedOffOwners } from "./sign-offs.ts";
import { isLasting } from "./stack.ts";

/** What the repository's other documents say about one pull request. */
export type StoredFacts = Pick<PullFacts, "trust" | "otherMergesToday" | "isStoreLost">;

export async function readStoredFacts(repo: RepoContext, pull: PullRequest): Promise<StoredFacts> {
  return {
    trust: await authorTrust(repo, pull),
    otherMergesToday: await otherMergesToday(repo.wiring, pull.number),
  };
}

/** Gathers what `decide` needs beside the snapshot and the record. */
export async function observe(
  repo: RepoContext,
  snapshot: PullSnapshot,
  record: PullRecord,
  stored?: StoredFacts,
): Promise<PullFacts> {
  const { forge, models, now, isWatching } = repo.wiring;
  const { pull } = snapshot;
  const commentModel = commentModelOf(repo.wiring);
  const sameHead: Case[] = [];
  for (const other of openPullsOf(repo).sameHeadAs(pull)) {
    const { value } = await pullRecord(repo.wiring, other.number).load();
    sameHead.push({ ...(await caseOf(repo, other, value)), trust: await authorTrust(repo, other) });
  }
  let reopenedByMaintainer = false;
  for (const account of snapshot.reopenedBy) {
    // A deleted account may have been a maintainer's, and in doubt nothing closes.
    reopenedByMaintainer ||= account === null || isMaintainer(await repo.permission(account));
  }
  const identity = { self: forge.self, appId: forge.appId };
  const writers = new Set<string>();
  for (const account of accountsToVet(snapshot, identity)) {
    if (isMaintainer(await repo.permission(account))) writers.add(account.id);
  }
  const own = await caseOf(repo, pull, record);
  const known = { ...own, ...(stored ?? (await readStoredFacts(repo, pull))) };
  return {
    ...known,
    mayRunTests: repo.wiring.proofSandbox !== undefined && mayRun(known, repo.setup.policy, forge.repository),
    isSandboxFull: isSandboxFull(repo.wiring),
    isApprovedByPerson:
      (own.isFix || own.isRevert || hasOwnCommits(record)) &&
      (await isApprovedByPerson(repo, snapshot, record)),
    snapshot,
    identity,
    writers,
    commands: pull.state === "open" ? await newCommands(repo, snapshot, record) : [],
    sameHead,
    reopenedByMaintainer,
    signedOff: await signedOffOwners(repo, snapshot, record, identity),
    people: await peopleForRules(repo, snapshot, record),
    below: stackedOn(repo, pull)?.number,
    isBranchShared:
      sameHead.some((other) => other.pull.headBranch === pull.headBranch) ||
      (comesFrom(pull, forge.repository) && isLasting(pull.headBranch, forge.repository, repo.setup.policy)),
    pushStartsCi: forge.startsCi,
    mergeResult: record.pendingMerge && (await forge.merges?.result?.(pull.number, record.pendingMerge.id)),
    setup: repo.setup,
    model: models && nameAndPrice(models.main),
    commentModel: commentModel && nameAndPrice(commentModel),
    isWatching,
    linkTo: forge.files.linkTo,
    hasSuggestions: forge.threads?.hasSuggestions ?? false,
    now: now(),
  };
}

export async function authorTrust(repo: RepoContext, { author }: PullRequest): Promise<Trust> {
  return trustOf(await ledgerOf(repo), author, repo.setup.policy.trust, repo.wiring.now());
}

async function caseOf(
  repo: RepoContext,
  pull: PullRequest,
  record: PullRecord,
): Promise<Omit<Case, "trust">> {
  return {
    pull,
    record,
    authorPermission: await repo.permission(pull.author),
    isFix: fixedIssue(pull, repo.wiring.forge.repository) !== undefined,
    isRevert: isOwnRevert(pull, repo.wiring.forge),
  };
}

async function newCommands(
  repo: RepoContext,
  snapshot: PullSnapshot,
  record: PullRecord,
): Promise<NewCommand[]> {
  const { forge } = repo.wiring;
  const known = new Set(record.commands.map(({ id }) => id));
  const threadOf = new Map(
    snapshot.threads.flatMap((thread) => thread.comments.map((comment) => [comment, thread] as const)),
  );
  const reviews = snapshot.reviews.map((review) => ({
    ...review,
    id: `review-${review.id}`,
    createdAt: review.submittedAt,
  }));
  const conversation = new Set(snapshot.comments);
  const unknown = [...conversation, ...reviews, ...threadOf.keys()]
    .filter(({ id }) => !known.has(id))
    .sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt));
  const commands: NewCommand[] = [];
  for (const command of commandsIn(unknown, forge)) {
    const { comment, name } = command;
    const thread = threadOf.get(comment);
    const found: NewCommand = {
      ...command,
      permission: await repo.permission(comment.author),
      changedSince: undefined,
      isInConversation: conversation.has(comment),
      isInThread: thread !== undefined,
      inThreadOf: thread && findingOfThread(thread, forge)?.id,
    };
    if (wasDropped(found, { pull: snapshot.pull, record })) continue;
    if (COMMANDS.get(name)?.isBound && found.isInConversation && isMaintainer(found.permission))
      found.changedSince = await forge.pulls.changedSince(snapshot.pull, comment);
    commands.push(found);
  }
  return commands;
}
