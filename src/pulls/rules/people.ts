import { trackOf } from "../../comments/speakers.ts";
import { type Account, isMaintainer, isSameAccount } from "../../domain/account.ts";
import type { PullSnapshot, Review } from "../../domain/pull.ts";
import { commandsIn } from "../../engine/commands.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { approvalsOf, isTeam, plainName } from "../../policy/merge-rule-settings.ts";
import { reaches } from "../carry-over.ts";
import { accepted } from "../commands/command.ts";
import type { Approver, RulePeople } from "../facts.ts";
import { type PullRecord, subjectOf } from "../record.ts";
import { approvalsOfHead, isAuthorsWork, mayBeRetargetedSince } from "../sign-offs.ts";

/** Looks up what `merge.rules` ask about people, and nothing that they do not. */
export async function peopleForRules(
  repo: RepoContext,
  snapshot: PullSnapshot,
  record: PullRecord,
): Promise<RulePeople> {
  const { rules } = repo.setup.policy.merge;
  const { author } = snapshot.pull;
  const asked = rules.flatMap(({ require }) => require.from ?? []).map(plainName);
  const authors = rules.flatMap(({ when, unless }) => [...(when?.author ?? []), ...(unless?.author ?? [])]);
  const approvers: Approver[] = [];
  for (const account of rules.some(approvalsOf) ? await approvingPeople(repo, snapshot, record) : []) {
    approvers.push({
      login: account.login,
      canWrite: isMaintainer(await repo.permission(account)),
      teams: await memberships(repo, account, asked),
    });
  }
  return {
    approvers,
    authorsTeams: author ? await memberships(repo, author, authors.map(plainName)) : new Map(),
    isAuthorsWork: isAuthorsWork(repo, snapshot.pull),
  };
}

async function memberships(repo: RepoContext, account: Account, names: string[]) {
  const teams = new Map<string, boolean | undefined>();
  for (const team of new Set(names.filter(isTeam))) teams.set(team, await repo.isInTeam(account, team));
  return teams;
}

/** Each once, whether by a review, by `/reeve approve` or by both. */
async function approvingPeople(
  repo: RepoContext,
  snapshot: PullSnapshot,
  record: PullRecord,
): Promise<Account[]> {
  const { pull } = snapshot;
  const { readiness } = repo.setup.policy;
  const isOtherPerson = (account: Account) =>
    !account.isBot && trackOf(account, readiness, true) === "human" && !isSameAccount(account, pull.author);
  const people = new Map<string, Account>();
  for (const review of approvalsOfHead(repo, snapshot, record)) {
    const { author } = review;
    if (author && isOtherPerson(author) && !(await mayBeRetargetedSince(repo, pull, review)))
      people.set(author.id, author);
  }
  // A command is taken back by deleting it, by editing it away, or by a later review that does not approve.
  const standing = new Map(
    commandsIn(snapshot.comments, repo.wiring.forge).map((one) => [one.comment.id, one]),
  );
  for (const { id, subject } of accepted(record, "approve")) {
    const command = standing.get(id);
    if (command?.name !== "approve" || !reaches(record, subject, subjectOf(pull))) continue;
    const { author, createdAt } = command.comment;
    const supersedes = (review: Review) =>
      isSameAccount(review.author, author) &&
      (review.state === "changes-requested" || review.state === "dismissed") &&
      Date.parse(review.submittedAt) >= Date.parse(createdAt);
    if (author && isOtherPerson(author) && !snapshot.reviews.some(supersedes)) people.set(author.id, author);
  }
  return [...people.values()];
}
