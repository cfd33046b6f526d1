// A pull request's own side of the train: what its gate reads, and the ticket that its loop keeps.
import { isDeepStrictEqual } from "node:util";
import type { PullRequest } from "../../domain/pull.ts";
import { SECOND } from "../../engine/backoff.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { may } from "../../policy/abilities.ts";
import type { PullFacts } from "../facts.ts";
import { isApprovedByPerson } from "../sign-offs.ts";
import { closedFor, MUST_BE_UP_TO_DATE, whyClosed, whyNoTrains } from "./availability.ts";
import { type Boarding, needsApproval } from "./condition.ts";
import type { TrainFacts } from "./facts.ts";
import { hasTrains } from "./observe.ts";
import { nextToLand } from "./place.ts";
import { isSamePassenger, type Line, lineOf, MAX_TICKETS, trainsRecord, withLine } from "./record.ts";

/** Undefined where the policy asks for no train, or the forge's own queue does its work. */
export async function readTrain(repo: RepoContext, facts: PullFacts): Promise<TrainFacts | undefined> {
  const { forge } = repo.wiring;
  const { pull, snapshot, record, now } = facts;
  const { policy } = facts.setup;
  if (!policy.merge.train || !may(policy, "merge") || snapshot.queue.isEnabled) return undefined;
  const line = lineOf((await trainsRecord(repo.wiring).load()).value, pull.base);
  const isStrict = snapshot.protection === "behind" || snapshot.mustBeUpToDate;
  const whyAlone =
    whyNoTrains(policy, forge) ?? (isStrict ? MUST_BE_UP_TO_DATE : whyClosed(line, policy, now));
  const isNext = nextToLand(line)?.car.number === pull.number;
  const isTrusted = !needsApproval(pull, forge.repository);
  return {
    line,
    whyAlone,
    // Of the commit that the merge call will insist on.
    targetTree: isNext ? await forge.branches?.treeOf(pull.baseCommit) : undefined,
    mayRunWithSecrets:
      isTrusted ||
      // Without the inspection, no approval carries over from an earlier head.
      (!whyAlone && (await isApprovedByPerson(repo, snapshot, { ...record, inspection: undefined }))),
  };
}

/** Brings the store in step with a settled pull request. True if the train has something new to look at. */
export async function keepTicket(repo: RepoContext, pull: PullRequest, boarding: Boarding): Promise<boolean> {
  const { wiring, setup } = repo;
  if (wiring.dryRun || !setup.policy.merge.train) return false;
  const now = wiring.now();
  let isNews = false;
  await trainsRecord(wiring).amend((record) => {
    const before = lineOf(record, pull.base);
    const line = { ...before, tickets: ticketsWith(before, boarding, now) };
    // A forge's times are in whole seconds.
    if (line.halt && boarding.acknowledgedAt + SECOND > line.halt.at) delete line.halt;
    if (boarding.isBehind && hasTrains(repo) && !whyClosed(line, setup.policy, now))
      line.closed = closedFor(MUST_BE_UP_TO_DATE, setup.policy, now);
    const isChanged = !isDeepStrictEqual(line, before);
    isNews = isChanged || (pull.state !== "open" && nextToLand(line)?.car.number === pull.number);
    return isChanged ? withLine(record, line) : record;
  });
  return isNews;
}

function ticketsWith({ tickets }: Line, { state, passenger, travelsAlone }: Boarding, now: Date) {
  if (state !== "out" && tickets.some((ticket) => isSamePassenger(ticket, passenger))) return tickets;
  const others = tickets.filter(({ number }) => number !== passenger.number);
  return state === "ready" && others.length < MAX_TICKETS
    ? [...others, { ...passenger, travelsAlone, at: now.getTime() }]
    : others;
}
