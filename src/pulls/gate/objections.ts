import { Addressing } from "../../comments/addressing.ts";
import { withoutObeyedHold } from "../../comments/holds.ts";
import { markersIn } from "../../comments/markers.ts";
import type { ModelReadings } from "../../comments/model/readings.ts";
import { openingOf, type Remark, remarksOf, timeOf } from "../../comments/remarks.ts";
import { isListed, loginOf } from "../../comments/speakers.ts";
import {
  descriptionOf,
  notTakenBack,
  objectionIn,
  type Role,
  type Statement,
  statementsIn,
} from "../../comments/statements.ts";
import { type Account, isSameAccount } from "../../domain/account.ts";
import type { Comment } from "../../domain/comment.ts";
import type { Remedy, Unmet } from "../../domain/condition.ts";
import { type Identity, isOwn } from "../../domain/own.ts";
import type { PullSnapshot, Thread } from "../../domain/pull.ts";
import { commandIn } from "../../engine/commands.ts";
import type { Policy } from "../../policy/schema.ts";
import { sentence } from "../../text/words.ts";
import { COMMANDS } from "../commands/list.ts";
import { declaredHolds, objection, openThread } from "./objection.ts";

export type ObjectionFacts = {
  snapshot: PullSnapshot;
  identity: Identity;
  policy: Policy;
  /** Ids of the accounts with write access, of the author and those that `accountsToVet` names. */
  writers: ReadonlySet<string>;
  /** Each person's `/reeve approve`, by account id. It takes back that person's earlier objections. */
  approvals: { by: string; at: string }[];
  /** When a maintainer gave the `/reeve approve` that holds for this commit. */
  overriddenAt: string | undefined;
  readings: ModelReadings;
  /** Ids of the maintainers' comments that Reeve has dealt with, and that want nothing of the author. */
  asides?: ReadonlySet<string>;
};

/** What was said against a merge. Checks, conflicts and requests for changes are the gate's own. */
export type Objections = {
  /** Markers, open threads and known bots' reports, which no reading can lift. */
  fixed: Unmet[];
  /** What the model took for an objection. */
  inferred: Unmet[];
  /** The statements that still count, of which those with prose and no reading are unread. */
  inForce: Statement[];
};

export function objectionsTo(facts: ObjectionFacts): Objections {
  const { snapshot, policy, readings } = facts;
  const description = descriptionIn(facts);
  const inForce = [
    ...notTakenBack(statementsOf(facts), readings),
    ...(description ? [description] : []),
  ].filter((statement) => !isLifted(statement, facts));
  const inferred = inForce.flatMap((statement) => {
    const read = objectionIn(statement, readings);
    if (!read || (read.kind === "change" && isResolvedByOther(statement, snapshot))) return [];
    const remedy = { cure: inferredCure(statement), isLiftedByApproval: true };
    return conditionOf(
      statement,
      read.summary,
      remedy,
      read.kind === "change" ? "seems to ask for a change" : "seems to want it to wait",
    );
  });
  const addressing = new Addressing(snapshot, facts.identity);
  const held = inForce.filter(({ form }) => form === "hold");
  return {
    fixed: [
      ...declaredHolds(snapshot.pull, policy.merge.holdLabels),
      ...newestOfEach(held).map((statement) =>
        conditionOf(
          statement,
          openingOf(statement.body),
          fixedRemedy(statement),
          statement.role === "bot" ? "objects" : "says not to merge it",
        ),
      ),
      ...snapshot.threads.flatMap((thread) => threadCondition(thread, facts, addressing) ?? []),
    ],
    inferred,
    inForce,
  };
}

/** Everything by those who count, whether or not it still stands. */
export function statementsOf(
  facts: Omit<ObjectionFacts, "readings" | "approvals" | "overriddenAt">,
): Statement[] {
  const { pull, comments, reviews, threads } = facts.snapshot;
  // A listed bot counts with no write access too. Its command is refused, so its hold has to stay as a text.
  const isObeyed = (author: Account | null) =>
    author !== null && (facts.writers.has(author.id) || isSameAccount(author, pull.author));
  const asText = (comment: Comment) => (isObeyed(comment.author) ? withoutObeyedHold(comment) : comment);
  const conversation = {
    comments: comments.map(asText),
    reviews,
    threads: threads.map((thread) => ({ ...thread, comments: thread.comments.map(asText) })),
  };
  const statements = statementsIn(conversation, COMMANDS, (remark) => roleOf(remark, facts));
  // A question that Reeve has left to the author, or never saw as it now stands, is read like any other.
  return statements.map((one) =>
    facts.asides?.has(one.id) && one.at === one.writtenAt
      ? { ...one, toReeve: facts.identity.self.login }
      : one,
  );
}

/** The people whose write access decides whether their words count. */
export function accountsToVet({ comments, reviews, threads }: PullSnapshot, identity: Identity): Account[] {
  const accounts = [...reviews, ...comments, ...threads.flatMap((thread) => thread.comments)].flatMap(
    (said) => (said.author && !said.author.isBot && !isOwn(said, identity) ? said.author : []),
  );
  return [...new Map(accounts.map((account) => [account.id, account])).values()];
}

type Counting = { writers: ReadonlySet<string>; policy: Policy["readiness"] };

/** By the exact login: anyone can register the name that an App has without its `[bot]`. */
function isTrustedBot(account: Account, { bots }: Policy["readiness"]): boolean {
  return account.isBot || bots.some((login) => login.toLowerCase() === account.login.toLowerCase());
}

export function counts(account: Account | null, { writers, policy }: Counting): boolean {
  return account !== null && (writers.has(account.id) || isTrustedBot(account, policy));
}

type RoleFacts = Pick<ObjectionFacts, "snapshot" | "identity" | "writers" | "policy">;

function roleOf(remark: Pick<Remark, "author" | "body">, facts: RoleFacts): Role | undefined {
  const { author } = remark;
  const { snapshot, identity, writers, policy } = facts;
  if (!author || isOwn(remark, identity)) return undefined;
  if (isTrustedBot(author, policy.readiness) && !isListed(policy.readiness.humans, author)) return "bot";
  // Reeve may have opened it from the account of the maintainer who now reviews it.
  if (isSameAccount(author, snapshot.pull.author) && !isOwn(snapshot.pull, identity)) return "author";
  return counts(author, { writers, policy: policy.readiness }) ? "reviewer" : undefined;
}

/** A dependency bot's description quotes other projects' release notes. */
function descriptionIn({ snapshot: { pull }, identity, policy }: ObjectionFacts): Statement | undefined {
  const login = pull.author?.login.toLowerCase();
  const isBump = policy.dependencies.bots.some((bot) => bot.toLowerCase() === login);
  return isBump || isOwn(pull, identity) ? undefined : descriptionOf(pull);
}

function isOverridden(at: string, { overriddenAt }: ObjectionFacts): boolean {
  return overriddenAt !== undefined && timeOf(overriddenAt) > timeOf(at);
}

function isLifted(
  { author, at, role, form, thread, isDescription }: Statement,
  facts: ObjectionFacts,
): boolean {
  // An override is bound to the description, so its giver has seen what that says.
  if (isDescription) return facts.overriddenAt !== undefined;
  if (role === "bot") return isFindingResolved(thread, facts) || isOverridden(at, facts);
  const hasApproved = facts.approvals.some((one) => one.by === author?.id && timeOf(one.at) > timeOf(at));
  return hasApproved || (form !== "hold" && isOverridden(at, facts));
}

/** An author with no write access cannot wave a bot's finding away, and has to change the code. */
function isFindingResolved(
  thread: Thread | undefined,
  { snapshot: { pull }, writers }: ObjectionFacts,
): boolean {
  if (!thread?.resolved) return false;
  return (
    thread.outdated || !pull.author || thread.resolvedBy !== pull.author.id || writers.has(pull.author.id)
  );
}

/**
 * The author can resolve any thread, so their doing so settles nothing. No forge says when a thread
 * was resolved, so only the comment that opened it is known to have been there.
 */
function isResolvedByOther({ id, thread }: Statement, { pull }: PullSnapshot): boolean {
  if (!thread?.resolved || thread.resolvedBy === null || thread.comments[0]?.id !== id) return false;
  return thread.resolvedBy === undefined || thread.resolvedBy !== pull.author?.id;
}

function newestOfEach(statements: Statement[]): Statement[] {
  return [...new Map(statements.map((one) => [`${one.writer} ${one.thread?.id}`, one])).values()];
}

const IN_DESCRIPTION = "The author can edit the title or the description.";

function botCure({ author, thread }: Statement): string {
  if (!thread) return `Fix it so that ${loginOf(author)} reports again.`;
  return thread.resolved ? "Change the lines that it is about." : "Resolve its thread.";
}

function fixedRemedy(statement: Statement): Partial<Remedy> {
  const liftable = (cure: string) => ({ cure, isLiftedByApproval: true });
  if (statement.isDescription) return liftable(IN_DESCRIPTION);
  if (statement.isOverwritten) return liftable("It has put a notice over its report. Wait for its next one.");
  if (statement.role === "bot") return liftable(botCure(statement));
  const how = statement.role === "author" ? "comment `/reeve unhold`" : "approve or comment `/reeve unhold`";
  return {
    cure: `${loginOf(statement.author)} can ${how}, or a maintainer can hide or delete the comment.`,
  };
}

function inferredCure(statement: Statement): string {
  if (statement.isDescription) return IN_DESCRIPTION;
  if (statement.role === "bot") return botCure(statement);
  const how = statement.role === "author" ? "say that it is ready" : "approve or say that it is settled";
  return `${loginOf(statement.author)} can ${how}.`;
}

const SHORT_ENOUGH = 120;

function conditionOf(
  { author, role, url, body, isDescription }: Statement,
  text: string,
  remedy: Partial<Remedy>,
  does: string,
): Unmet {
  const kind = role === "bot" ? "ci-comment" : "human-comment";
  const why = `${isDescription ? "The description" : loginOf(author)} ${does}.`;
  // The words that hold may come late in a long text, and then the model's summary tells more than its start.
  const opening = openingOf(body);
  const isLong = opening.length > SHORT_ENOUGH && text !== opening;
  const said = isLong ? { why: `${why} In short: ${sentence(text)}` } : { quote: opening };
  return { ...objection(loginOf(author), [{ text }], { ...remedy, kind, url }, why), ...said };
}

/** An open thread holds by its state. One of Reeve's own is a finding, so there only what is said in it can hold. */
function threadCondition(thread: Thread, facts: ObjectionFacts, addressing: Addressing): Unmet | undefined {
  const { resolved, outdated, comments, path, line, side } = thread;
  const [first] = comments;
  if (resolved || outdated || (first && isOwn(first, facts.identity))) return undefined;
  if (isOpenedForReeve(thread, facts, addressing)) return undefined;
  const remark = remarksOf(comments, []).find((one) => {
    const role = roleOf(one, facts);
    if (role === "bot") return !isOverridden(one.at, facts);
    return (
      role !== undefined && counts(one.author, { writers: facts.writers, policy: facts.policy.readiness })
    );
  });
  if (!remark) return undefined;
  const problem = {
    text: openingOf(remark.body),
    path,
    ...(line !== null && { line }),
    ...(side && { side }),
  };
  return openThread(loginOf(remark.author), problem, remark.url);
}

/** A maintainer's lesson, or their question once it is answered. As in Reeve's own, the words are still read. */
function isOpenedForReeve(thread: Thread, { writers }: ObjectionFacts, addressing: Addressing): boolean {
  const [first] = thread.comments;
  if (!first?.author || !writers.has(first.author.id)) return false;
  if (addressing.isReevesThread(thread)) return true;
  return commandIn(first)?.name === "remember" && markersIn(first.body, COMMANDS).isToReeve;
}
