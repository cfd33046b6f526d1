import { nameAndPrice } from "../adapters/model/prices.ts";
import { trackOf } from "../comments/speakers.ts";
import { type Account, isMaintainer, isSameAccount } from "../domain/account.ts";
import type { IssueSnapshot } from "../domain/issue.ts";
import { isOwn } from "../domain/own.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { repositoryRecord } from "../engine/repository-record.ts";
import type { Policy } from "../policy/schema.ts";
import { type Conversation, conversationOf } from "./conversation.ts";
import { isDormant } from "./dormancy.ts";
import { markOf } from "./messages.ts";
import type { IssueRecord } from "./record.ts";

/** All that `decide` may know. */
export type IssueFacts = {
  snapshot: IssueSnapshot;
  conversation: Conversation;
  record: IssueRecord;
  isByMaintainer: boolean;
  isClosedBySelf: boolean;
  isReopenedByOthers: boolean;
  policy: Policy;
  scope: string | undefined;
  /** The name and price of the model for issues, if the operator set one up. */
  model: string | undefined;
  now: Date;
};

export async function observe(
  repo: RepoContext,
  snapshot: IssueSnapshot,
  record: IssueRecord,
): Promise<IssueFacts> {
  const { forge, issueModel, now } = repo.wiring;
  const { policy } = repo.setup;
  const { issue, comments } = snapshot;
  // Reeve's account may be a person's too, whatever it is called.
  const isBot = (account: Account) =>
    isSameAccount(account, forge.self) ? account.isBot : trackOf(account, policy.readiness, true) === "ci";

  const maintainers = new Set<string>();
  for (const { author } of [issue, ...comments.filter((comment) => !isOwn(comment, forge))]) {
    if (author && !author.isBot && isMaintainer(await repo.permission(author))) maintainers.add(author.id);
  }
  const { issuesFirstSeen, repliesReadSince } = (await repositoryRecord(repo.wiring).load()).value;
  const conversation = conversationOf(
    snapshot,
    {
      isBot,
      isReeve: (comment) => isOwn(comment, forge) && markOf(comment.body) !== undefined,
      isMaintainer: ({ id }) => maintainers.has(id),
    },
    isDormant(issue, issuesFirstSeen, now()),
  );
  const isByMaintainer = issue.author !== null && maintainers.has(issue.author.id);
  const isClosedBySelf = isSameAccount(snapshot.closedBy ?? null, forge.self);
  return {
    snapshot,
    conversation: {
      ...conversation,
      isByMaintainer,
      isClosedByCreator: !isClosedBySelf && isSameAccount(snapshot.closedBy ?? null, issue.author),
      readSince: repliesReadSince ?? now().toISOString(),
    },
    record,
    isByMaintainer,
    isClosedBySelf,
    isReopenedByOthers: snapshot.reopenedBy.some((account) => !isSameAccount(account, forge.self)),
    policy,
    scope: repo.setup.guidance.scope,
    model: issueModel && nameAndPrice(issueModel),
    now: now(),
  };
}
