import { isDeepStrictEqual } from "node:util";
import type { Identity } from "../../domain/own.ts";
import type { Check, PullRequest } from "../../domain/pull.ts";
import { type PullSign, pullRef } from "../../domain/pull-sign.ts";
import { MINUTE } from "../../engine/backoff.ts";
import { freezeAt } from "../../policy/freeze-windows.ts";
import type { Policy } from "../../policy/schema.ts";
import { clip, count } from "../../text/words.ts";
import { hasFailed, hasPassed, isSameJob, jobKey } from "../gate/ci.ts";
import { closedFor, whyClosed } from "./availability.ts";
import { cutShortNotice, failedNotice, mismatchNotice } from "./notices.ts";
import { asideOf, nextToLand, waiting } from "./place.ts";
import { type Aside, isSamePassenger, type Line, type Passenger, passengerOf, type Train } from "./record.ts";
import { resultOf } from "./result.ts";

/** A train that is not full leaves once nobody has come for a while, or its first has waited long enough. */
const GATHERING = { quiet: MINUTE, longest: 5 * MINUTE };

/** Otherwise a quick linter would pass a train before its tests had started. */
const FOR_SKIPPED_JOBS = 10 * MINUTE;

/** All that `decide` may know of one target. */
export type LineFacts = {
  line: Line;
  policy: Policy;
  identity: Identity;
  pullSign: PullSign | undefined;
  now: Date;
  isWatching: boolean;
  /** False where the policy, the token or the forge rules trains out. */
  hasTrains: boolean;
  /** The open pull requests into the target, by number. */
  open: ReadonlyMap<number, Pick<PullRequest, "head" | "url">>;
  /** Undefined if the branch is gone. */
  tip: { commit: string; tree: string } | undefined;
  /** How many merges the day's cap still allows. */
  mergesLeft: number;
  /** A merge into the target has been sent, and its result is not known. */
  isMerging: boolean;
  /** The train's branch exists. */
  hasBranch: boolean;
  /** On the train's commit. */
  checks: Check[];
  /** On the tip. They are read only where a check has failed on a train. */
  targetChecks: Check[];
  /** Set if the next car of a green train has merged. */
  merged: { tree: string; isByReeve: boolean } | undefined;
};

export type Move = { reason: string } & (
  | { kind: "note"; action: string | undefined; line: Line }
  | { kind: "depart"; cars: Passenger[]; base: Train["base"] }
  | { kind: "build"; train: Train }
  | { kind: "tell"; notice: NonNullable<Line["notice"]> }
  | { kind: "wait"; isBusy: boolean }
);

const note = (action: string | undefined, reason: string, line: Line): Move => ({
  kind: "note",
  action,
  reason,
  line,
});
const waitFor = (reason: string, isBusy = true): Move => ({ kind: "wait", reason, isBusy });

export const numbersOf = (cars: Passenger[], { pullSign }: LineFacts) =>
  cars.map(({ number }) => pullRef(number, pullSign)).join(", ");

export const isOverdue = ({ since }: Train, { merge }: Policy, now: Date) =>
  now.getTime() - since >= (merge.train?.timeoutMinutes ?? 0) * MINUTE;

/** Pure: the one next move for a target. */
export function decide(facts: LineFacts): Move {
  const { line } = facts;
  if (line.notice) return { kind: "tell", notice: line.notice, reason: "A person has to know." };
  if (line.train && facts.merged) return compare(facts, line.train, facts.merged);
  const tidy = tidied(facts);
  if (!isDeepStrictEqual(tidy, line)) return note(undefined, "What it held is out of date.", tidy);
  return line.train ? underWay(facts, line.train) : departure(facts);
}

/** Without what has ended, been pushed to, or lapsed. */
function tidied({ line, open, tip, targetChecks, hasTrains, policy, now }: LineFacts): Line {
  const stands = ({ number, head }: Passenger) => open.get(number)?.head === head;
  // What it conflicted with may have landed, so its own gate has to find it mergeable again. Gitea may never say
  // that it is not, and it would then hold up a green train.
  const isInDoubt = (ticket: Passenger) => {
    const aside = asideOf(line, ticket);
    return aside?.why === "conflict" && aside.ahead.length > 0 && aside.tip !== tip?.commit;
  };
  const tickets = line.tickets.filter((ticket) => hasTrains && stands(ticket) && !isInDoubt(ticket));
  const isAhead = (number: number) => tickets.some((one) => one.number === number && !asideOf(line, one));
  const holds = (one: Aside) => {
    if (tickets.some((ticket) => ticket.number === one.number && !isSamePassenger(ticket, one))) return false;
    if (one.why === "failed") return true;
    if (one.tip !== tip?.commit) return false;
    if (one.why === "conflict") return one.ahead.every(isAhead);
    return targetChecks.some((check) => jobKey(check) === one.job && check.state !== "passed");
  };
  const { closed, ...rest } = line;
  return {
    ...rest,
    ...(closed && whyClosed(line, policy, now) !== undefined && { closed }),
    tickets,
    aside: line.aside.filter((one) => hasTrains && stands(one) && holds(one)),
  };
}

function departure({ line, policy, tip, open, now, isWatching, isMerging, mergesLeft }: LineFacts): Move {
  if (line.halt) return waitFor("Nothing merges until a maintainer comments `/reeve acknowledge`.", false);
  if (line.closed) return waitFor(`Pull requests go one at a time. ${line.closed.why}`, false);
  // No event says that a freeze has begun, so tickets from before it may still stand.
  if (freezeAt(policy.merge.freeze, now)) return waitFor("Merges are frozen.", false);
  const ready = waiting(line);
  const [first] = ready;
  const size = Math.min(policy.merge.train?.size ?? 0, mergesLeft);
  if (!first || !tip || size < 1) return waitFor("No pull request is ready to board.", false);
  if (isMerging) return waitFor("A merge is under way.");
  const depart = (cars: Passenger[], reason: string): Move => ({
    kind: "depart",
    cars: cars.slice(0, size).map(passengerOf),
    base: tip,
    reason,
  });

  // If the first half passes and lands, the rest is known to fail on it, and is halved without a run of its own.
  const suspects = line.suspects?.cars.filter((car) => ready.some((one) => isSamePassenger(one, car))) ?? [];
  if (suspects.length > 0)
    return depart(suspects.slice(0, Math.max(1, suspects.length >> 1)), "They were in a train that failed.");
  if (first.travelsAlone)
    return depart([first], "It changes a sensitive path, which may change what CI does.");

  const cars = ready.filter(({ travelsAlone }) => !travelsAlone);
  const leavesAt = Math.min(first.at + GATHERING.longest, (cars.at(-1) ?? first).at + GATHERING.quiet);
  const mayFill = isWatching && cars.length < size && open.size > line.tickets.length;
  return mayFill && now.getTime() < leavesAt
    ? waitFor("The next train waits a moment for more pull requests.")
    : depart(cars, "Nothing else holds them.");
}

function underWay(facts: LineFacts, train: Train): Move {
  const { line, tip, policy, now, pullSign } = facts;
  // Giving the train up now would leave that merge uncompared.
  if (facts.isMerging) return waitFor("A merge is under way.");
  const stop = (why: string, rest: Partial<Line> = {}) =>
    note("stop the train", why, {
      ...line,
      train: undefined,
      notice: cutShortNotice(train, line.target, why, pullSign),
      ...rest,
    });
  if (!facts.hasTrains || line.closed) return stop(line.closed?.why ?? "Trains were switched off.");
  const gone = train.cars
    .slice(train.landed)
    .find((car) => !line.tickets.some((ticket) => isSamePassenger(ticket, car)));
  if (gone) return stop(`${pullRef(gone.number, pullSign)} has changed, or is no longer ready to merge.`);
  // While it lands, the forge may show the branch a moment before or after it shows the merge.
  const known = [train.base.tree, ...(train.landed === undefined ? [] : (train.built?.trees ?? []))];
  if (!tip || !known.includes(tip.tree)) return stop("The target has moved.");
  if (!train.built) return { kind: "build", train, reason: "CI is to test them together." };

  const minutes = policy.merge.train?.timeoutMinutes ?? 0;
  const isLate = isOverdue(train, policy, now);
  const result = resultOf(train, facts.checks, facts);
  const next = nextToLand(line)?.car;
  if (next) {
    if (result.state === "red") return stop("A check on the train has failed since it passed.");
    if (!isLate) return waitFor(`The train has passed, and ${pullRef(next.number, pullSign)} merges next.`);
    const tickets = line.tickets.filter(({ number }) => number !== next.number);
    return stop(`${pullRef(next.number, pullSign)} did not merge within ${count(minutes, "minute")}.`, {
      tickets,
    });
  }
  if (result.state === "red") return afterFailure(facts, train, result.failed, isLate);
  if (result.state === "green") {
    const reported = new Set(facts.checks.map(jobKey));
    if (train.skipped?.some((job) => !reported.has(job)) && now.getTime() - train.since < FOR_SKIPPED_JOBS)
      return waitFor("A job that was skipped on one of its pull requests may still start.");
    const passed = { ...train, landed: 0, since: now.getTime() };
    return note(`land ${numbersOf(train.cars, facts)}`, "The train has passed.", { ...line, train: passed });
  }
  if (!facts.hasBranch) return stop("Its branch was deleted.");
  if (!isLate) return waitFor(`CI is testing ${numbersOf(train.cars, facts)} on ${train.branch}.`);
  const awaited = clip(result.awaited.join(", "), 200) || "any check";
  const why = `The last train had no result from ${awaited} within ${count(minutes, "minute")}. CI has to run on pushes to \`reeve/train-*\`.`;
  return stop(why, { closed: closedFor(why, policy, now) });
}

function afterFailure(facts: LineFacts, train: Train, failed: Check[], isLate: boolean): Move {
  const { line, policy, pullSign, targetChecks, tip = train.base } = facts;
  const onTarget = (check: Check) => targetChecks.filter((other) => isSameJob(check, other));
  const own = failed.find((one) => !onTarget(one).some(hasFailed));
  const [cause, [first, second]] = [own ?? failed[0], train.cars];
  if (!cause || !first) return waitFor("CI has not finished.");
  const check = { name: clip(cause.name, 200), summary: clip(cause.summary, 300), url: cause.url };
  const reason = `The check ${check.name} failed on ${numbersOf(train.cars, facts)}.`;
  const ended = { ...line, train: undefined, suspects: undefined };

  // Where a train has passed this very tree, the target's own failure may be a flake, and splitting still helps.
  if (!own && !(second && line.passedTree === train.base.tree)) {
    const job = jobKey(onTarget(cause).find(hasFailed) ?? cause);
    const parked = train.cars.map((car): Aside => ({ ...car, why: "target", check, job, tip: tip.commit }));
    const aside = [...line.aside, ...parked];
    return note("wait for the target", `${reason} It fails on the target too.`, { ...ended, aside });
  }
  if (second)
    return note("split the train", reason, { ...ended, suspects: { cars: train.cars, failures: 0 } });

  const [suspect] = line.suspects?.cars ?? [];
  const failures = 1 + (suspect && isSamePassenger(suspect, first) ? (line.suspects?.failures ?? 0) : 0);
  if (failures <= (policy.merge.train?.retries ?? 0))
    return note("test it again", reason, { ...ended, suspects: { cars: train.cars, failures } });
  if (!isLate && onTarget(cause).some(({ state }) => state === "pending"))
    return waitFor(`${reason} It is still running on the target, which may be the cause.`);
  const isTargetUntested = line.passedTree !== train.base.tree && !onTarget(cause).some(hasPassed);
  const culprit: Aside = { ...first, why: "failed", check, isTargetUntested };
  return note(`take ${pullRef(first.number, pullSign)} off the train`, reason, {
    ...ended,
    aside: [...line.aside, culprit],
    notice: failedNotice(train, culprit, line.target, facts.open.get(first.number)?.url ?? ""),
  });
}

/** "Merged" proves nothing: only the tree shows that what landed is what was tested. */
function compare(
  { line, now, pullSign }: LineFacts,
  train: Train,
  merged: NonNullable<LineFacts["merged"]>,
): Move {
  const index = train.landed ?? 0;
  const [number = 0, tested = ""] = [train.cars[index]?.number, train.built?.trees[index]];
  if (merged.tree === tested) {
    const rest =
      index + 1 < train.cars.length
        ? { train: { ...train, landed: index + 1, since: now.getTime() } }
        : { train: undefined, passedTree: tested };
    return note(`compare the tree after ${pullRef(number, pullSign)}`, "It is the one that was built.", {
      ...line,
      ...rest,
    });
  }
  if (!merged.isByReeve) {
    const why = `Someone else merged ${pullRef(number, pullSign)}, with another result.`;
    const notice = cutShortNotice(train, line.target, why, pullSign);
    return note("stop the train", why, { ...line, train: undefined, notice });
  }
  return note(
    `stop merging into ${line.target}`,
    `The merge of ${pullRef(number, pullSign)} did not give the tested tree.`,
    {
      ...line,
      train: undefined,
      halt: { number, at: now.getTime() },
      notice: mismatchNotice(train, number, line.target, [tested, merged.tree]),
    },
  );
}
