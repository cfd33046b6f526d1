import { type Account, isSameAccount } from "../domain/account.ts";
import type { Blocker } from "../domain/blocker.ts";
import type { Comment } from "../domain/comment.ts";
import { type Identity, isOwn } from "../domain/own.ts";
import type { PullSnapshot, Thread } from "../domain/pull.ts";
import type { Policy } from "../policy/schema.ts";
import { declaredHolds } from "./declared.ts";
import { withoutObeyedHold } from "./holds.ts";
import { closedThreads, lingeringConcerns } from "./lingering.ts";
import { readComment } from "./reading/read.ts";
import {
  bySpeaker,
  type Heard,
  hear,
  problemsOf,
  type Remark,
  remarkOf,
  remarksOf,
  timeOf,
} from "./remarks.ts";
import { remembered } from "./remembered.ts";
import { isListed, loginOf, type Track } from "./speakers.ts";
import { objectionsIn, openThreads, threadBlocker } from "./threads.ts";
import { lastWord, standingConcerns } from "./tracks.ts";

export type StrictFacts = {
  snapshot: PullSnapshot;
  identity: Identity;
  policy: Policy["readiness"];
  /** Ids of the accounts with write access, of those that `accountsToVet` names. */
  writers: ReadonlySet<string>;
  /** Each person's `/reeve approve`, by account id. It takes back that person's earlier objections. */
  approvals: { by: string; at: string }[];
  /** When a maintainer gave the `/reeve approve` that holds for this commit. */
  overriddenAt: string | undefined;
};

const OVERRIDE = "a maintainer can comment `/reeve approve`";

// The gate is asked several times in each pass, about the same comments.
export const read = remembered(readComment, 10_000);

/** The comments and threads that keep the gate shut. Checks, conflicts and stances are the gate's own. */
export function strictBlockers(facts: StrictFacts): Blocker[] {
  const remarks = othersRemarks(facts.snapshot, facts.identity);
  const on = (track: Track) => remarks.filter(({ author }) => trackOf(author, facts) === track);
  const { pull } = facts.snapshot;
  return [
    // An override is bound to the description, so its giver has seen what that says.
    ...declaredHolds(facts.overriddenAt === undefined ? pull : { ...pull, body: "" }, read),
    ...bySpeaker(on("ci")).flatMap((own) => botBlocker(own, facts) ?? []),
    ...concernsOf(on("human"), facts.snapshot).flatMap((concern) => personBlocker(concern, facts) ?? []),
    ...othersThreads(facts.snapshot, facts.identity).flatMap(
      (thread) => blockerOfThread(thread, facts) ?? [],
    ),
    ...lingering(facts.snapshot, facts.identity)
      .filter(({ author }) => trackOf(author, facts) === "human")
      .flatMap((concern) => personBlocker(concern, facts) ?? []),
    ...closedThreads(facts.snapshot, facts.identity).flatMap((thread) => outdatedBotBlockers(thread, facts)),
  ];
}

/** The people whose write access would change what `strictBlockers` gives. */
export function accountsToVet(snapshot: PullSnapshot, identity: Identity): Account[] {
  const people = othersRemarks(snapshot, identity).filter(({ author }) => !author?.isBot);
  const objectors = concernsOf(people, snapshot).filter(
    ({ author }) => !isSameAccount(author, snapshot.pull.author),
  );
  const inThreads = othersThreads(snapshot, identity).flatMap(({ comments }) => comments);
  const accounts = [...objectors, ...inThreads, ...lingering(snapshot, identity)].flatMap(({ author }) =>
    author && !author.isBot ? author : [],
  );
  return [...new Map(accounts.map((account) => [account.id, account])).values()];
}

function othersRemarks({ comments, reviews }: PullSnapshot, identity: Identity): Remark[] {
  return remarksOf(comments.map(withoutObeyedHold), reviews).filter(
    (remark) => remark.stance !== "changes-requested" && !isOwn(remark, identity),
  );
}

function othersThreads({ threads, pull }: PullSnapshot, identity: Identity): Thread[] {
  const own = new Set(
    threads.filter(({ comments: [first] }) => first && isOwn(first, identity)).map(({ id }) => id),
  );
  return openThreads(threads).map((thread) => {
    const others = thread.comments.filter((comment) => !isOwn(comment, identity));
    return { ...thread, comments: own.has(thread.id) ? objectionsIn(others, pull.author, read) : others };
  });
}

function lingering(snapshot: PullSnapshot, identity: Identity): Heard[] {
  const conversation = othersRemarks(snapshot, identity);
  return lingeringConcerns(closedThreads(snapshot, identity), conversation, snapshot.pull.author, read);
}

function outdatedBotBlockers({ resolved, comments }: Thread, facts: StrictFacts): Blocker[] {
  const remarks = remarksOf(resolved ? [] : comments, []).filter(
    ({ author }) => trackOf(author, facts) === "ci",
  );
  const cure = `Its thread is outdated, and not resolved. Resolve it, or ${OVERRIDE}.`;
  return bySpeaker(remarks)
    .flatMap((own) => botBlocker(own, facts) ?? [])
    .map((blocker) => ({ ...blocker, cure }));
}

/** By the exact login: anyone can register the name that an App has without its `[bot]`. */
function isTrustedBot(account: Account, { policy }: Pick<StrictFacts, "policy">): boolean {
  return account.isBot || policy.bots.some((login) => login.toLowerCase() === account.login.toLowerCase());
}

function trackOf(account: Account | null, facts: StrictFacts): Track {
  return account && isTrustedBot(account, facts) && !isListed(facts.policy.humans, account) ? "ci" : "human";
}

export function counts(account: Account | null, facts: Pick<StrictFacts, "writers" | "policy">): boolean {
  return account !== null && (facts.writers.has(account.id) || isTrustedBot(account, facts));
}

function isOverridden({ at }: Remark, { overriddenAt }: StrictFacts): boolean {
  return overriddenAt !== undefined && timeOf(overriddenAt) > timeOf(at);
}

function concernsOf(remarks: Remark[], { pull }: PullSnapshot): Heard[] {
  return standingConcerns(remarks, pull.author, read);
}

function botBlocker(own: Remark[], facts: StrictFacts): Blocker | undefined {
  const word = lastWord(own, read, ({ reading }) => reading.verdict !== "unsure");
  if (word?.reading.verdict !== "blocking" || isOverridden(word, facts)) return undefined;
  const cure = `Fix it so that ${loginOf(word.author)} reports again, or ${OVERRIDE}.`;
  return commentBlocker(word, "ci-comment", cure);
}

function personBlocker(concern: Heard, facts: StrictFacts): Blocker | undefined {
  const isAuthor = isSameAccount(concern.author, facts.snapshot.pull.author);
  if (!(isAuthor || counts(concern.author, facts)) || isTakenBack(concern, facts)) return undefined;
  const login = loginOf(concern.author);
  if (concern.reading.verdict === "blocking") {
    const how = isAuthor ? "say that it is ready to merge" : "approve, or withdraw the objection";
    return commentBlocker(
      concern,
      "human-comment",
      `${login} can ${how}, or a maintainer can hide the comment.`,
    );
  }
  if (isOverridden(concern, facts)) return undefined;
  return commentBlocker(
    concern,
    "human-comment",
    `It may be an objection: ${login} can approve, or ${OVERRIDE}.`,
  );
}

function isTakenBack({ author, at, body, reading }: Heard, { approvals }: StrictFacts): boolean {
  // The reasons that come with the command are no new objection.
  const isCommand = !reading.isHold && /\/reeve\s+approve/i.test(body);
  return approvals.some((approval) => {
    const later = timeOf(approval.at) - timeOf(at);
    return approval.by === author?.id && (later > 0 || (later === 0 && isCommand));
  });
}

function commentBlocker(heard: Heard, kind: Blocker["kind"], cure: string): Blocker {
  return {
    priority: "P1",
    kind,
    source: loginOf(heard.author),
    problems: problemsOf(heard),
    cure,
    url: heard.url,
  };
}

function blockerOfThread(thread: Thread, facts: StrictFacts): Blocker | undefined {
  const holds = (comment: Comment) => {
    const { author } = comment;
    if (trackOf(author, facts) === "ci") return !isOverridden(remarkOf(comment), facts);
    if (counts(author, facts)) return true;
    const isAuthor = isSameAccount(author, facts.snapshot.pull.author);
    return isAuthor && hear(remarkOf(comment), "human", read).reading.isHold;
  };
  const comment = thread.comments.find(holds);
  return comment && threadBlocker(thread, comment, trackOf(comment.author, facts), read);
}
