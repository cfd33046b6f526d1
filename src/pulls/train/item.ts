import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { abilityOf } from "../../adapters/forge/port.ts";
import { isRateLimit, ServiceError } from "../../domain/errors.ts";
import { isOwn, marker } from "../../domain/own.ts";
import type { PullSnapshot } from "../../domain/pull.ts";
import { type PullSign, pullRef } from "../../domain/pull-sign.ts";
import { isTrainBranch, TRAIN_PREFIX, trainBranch } from "../../domain/train-branch.ts";
import { MINUTE, SECOND } from "../../engine/backoff.ts";
import type { Document } from "../../engine/documents.ts";
import { unlessGone } from "../../engine/handler.ts";
import type { Item, Task, Written } from "../../engine/loop.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { writeTask } from "../../engine/writes.ts";
import { may } from "../../policy/abilities.ts";
import { digest } from "../../text/digest.ts";
import { clip } from "../../text/words.ts";
import { openPullsOf } from "../open-pulls.ts";
import { closedFor } from "./availability.ts";
import { decide, isOverdue, type LineFacts, type Move, numbersOf } from "./decide.ts";
import { observeLine } from "./observe.ts";
import { nextToLand, placeOf } from "./place.ts";
import { type Line, lineOf, type Train, type Trains, trainsRecord, withLine } from "./record.ts";
import { expectationsOf } from "./result.ts";

export type TrainPlan = {
  lines: { target: string; reason: string }[];
  /** The pull requests whose place has changed, and those that merge next. */
  wake: number[];
  /** Why no train can run, if none can. */
  stalled: string | undefined;
  lookAgainAt: Date;
};

type Update = (record: Trains) => Trains;

/** Changes a line only while `holds` is true of it. Otherwise the next round decides again. */
const updating =
  (target: string, holds: (line: Line) => boolean, change: (line: Line) => Line): Update =>
  (record) => {
    const line = lineOf(record, target);
    return holds(line) ? withLine(record, change(line)) : record;
  };

const placesIn = ({ lines }: Trains) =>
  new Map(lines.flatMap((line) => line.tickets.map((one) => [one.number, placeOf(line, one).why] as const)));

function whyStalled({ target, halt, closed }: Line, sign: PullSign | undefined): string | undefined {
  if (halt)
    return `Nothing merges into ${target}: the merge of ${pullRef(halt.number, sign)} did not give the tested tree.`;
  return closed && `No train runs into ${target}. ${closed.why}`;
}

/** Binds the moves of a repository's trains to the forge and the store. Its snapshot is the list of their branches. */
export class TrainItem implements Item<Trains, string[], TrainPlan> {
  readonly document: Document<Trains>;
  readonly #repo: RepoContext;
  #placesBefore: Map<number, string> | undefined;

  constructor(repo: RepoContext) {
    this.document = trainsRecord(repo.wiring);
    this.#repo = repo;
  }

  async snapshot(): Promise<string[]> {
    await openPullsOf(this.#repo).catchUp();
    return (await abilityOf(this.#repo.wiring.forge, "branches").list(TRAIN_PREFIX)).filter(isTrainBranch);
  }

  async plan(branches: string[], record: Trains) {
    const decided: { facts: LineFacts; move: Move }[] = [];
    // What stands in for a broken policy is nobody's choice, so no train is given up for it.
    for (const line of this.#repo.setup.fault ? [] : record.lines) {
      const facts = await observeLine(this.#repo, line, branches);
      decided.push({ facts, move: decide(facts) });
    }
    const unused = branches.filter(
      (branch) =>
        !record.lines.some(({ train }) => train && branch.startsWith(train.branch)) &&
        // Removing it would close a pull request that someone has opened from it or into it.
        !openPullsOf(this.#repo).find(({ base, headBranch }) => base === branch || headBranch === branch),
    );
    const tasks = [
      ...decided.flatMap(({ facts, move }) => this.#taskOf(move, facts) ?? []),
      ...unused.map((branch) => this.#removal(branch)),
    ];
    const isBusy = decided.some(({ move }) => move.kind !== "wait" || move.isBusy);
    const plan = {
      lines: decided.map(({ facts, move }) => ({ target: facts.line.target, reason: move.reason })),
      wake: this.#toWake(record),
      stalled: record.lines.map((line) => whyStalled(line, this.#repo.wiring.forge.pullSign)).find(Boolean),
      lookAgainAt: new Date(this.#repo.wiring.now().getTime() + (isBusy ? 30 * SECOND : 30 * MINUTE)),
    };
    return { plan, tasks };
  }

  #toWake(record: Trains): number[] {
    const places = placesIn(record);
    this.#placesBefore ??= places;
    const moved = [...places].filter(([number, place]) => this.#placesBefore?.get(number) !== place);
    const dropped = [...this.#placesBefore].filter(
      ([number]) => !places.has(number) && openPullsOf(this.#repo).find((pull) => pull.number === number),
    );
    // Those that now go one at a time, or not at all, have to hear of it too.
    const stopped = record.lines.flatMap(({ closed, halt, tickets }) => (closed || halt ? tickets : []));
    const next = record.lines.flatMap((line) => nextToLand(line)?.car ?? []);
    return [
      ...new Set([
        ...[...next, ...stopped].map(({ number }) => number),
        ...[...moved, ...dropped].map(([one]) => one),
      ]),
    ];
  }

  #taskOf(move: Move, facts: LineFacts): Task<Trains> | undefined {
    const { line, policy, now } = facts;
    const { reason } = move;
    const step = (action: string | undefined, next: () => Promise<Line>): Task<Trains> => ({
      kind: "step",
      // What was read of the forge may be older than the line that this step stores.
      isSlow: true,
      run: async () => {
        const changed = await next();
        const isSame = (stored: Line) => isDeepStrictEqual(stored, line);
        const key = `train:${digest([line, now]).slice(0, 16)}`;
        return {
          update: updating(line.target, isSame, () => changed),
          notes: action ? [{ key, action, reason, outcome: "done" }] : [],
        };
      },
    });
    switch (move.kind) {
      case "wait":
        return undefined;
      case "note":
        return step(move.action, async () => move.line);
      case "depart":
        return step(undefined, () => this.#depart(move, facts));
      case "build": {
        const { branch, cars } = move.train;
        return writeTask<Trains>({ ...move, id: branch }, { key: `build:${branch}` }, policy, [
          "merge",
          `build ${branch} of ${numbersOf(cars, facts)}`,
          async (confirm): Promise<Written<Trains>> => {
            await confirm();
            return this.#build(move.train, facts);
          },
        ]);
      }
      case "tell": {
        const { number, topic } = move.notice;
        if (!may(policy, "comment")) return step(undefined, async () => ({ ...line, notice: undefined }));
        return writeTask<Trains>({ ...move, id: topic }, { key: topic }, policy, [
          "comment",
          `comment on ${pullRef(number, facts.pullSign)}`,
          () => this.#tell(move.notice, facts),
        ]);
      }
    }
  }

  /** A ticket may be old, so each member is read afresh. */
  async #depart({ cars, base }: Move & { kind: "depart" }, facts: LineFacts): Promise<Line> {
    const { line, now } = facts;
    const members: PullSnapshot[] = [];
    for (const { number, head } of cars) {
      const snapshot = await this.#repo.wiring.forge.pulls.snapshot(number).catch(unlessGone);
      const pull = snapshot?.pull;
      if (!snapshot?.checks || pull?.state !== "open" || pull.head !== head || pull.base !== line.target)
        return { ...line, tickets: line.tickets.filter((ticket) => ticket.number !== number) };
      members.push(snapshot);
    }
    const branch = trainBranch(randomBytes(6).toString("hex"));
    return {
      ...line,
      train: { branch, base, cars, ...expectationsOf(members, facts), since: now.getTime() },
    };
  }

  async #build(train: Train, { line: { target }, policy }: LineFacts): Promise<Written<Trains>> {
    const { forge, mask, now } = this.#repo.wiring;
    const { branch, base, cars } = train;
    const pulls = cars.map(({ number, head }) => ({ number, head }));
    const outcome = await abilityOf(forge, "branches")
      .build({ branch, base: base.commit, pulls, method: policy.merge.method ?? "squash" })
      .catch((error: unknown) => asRefusal(error, isOverdue(train, policy, now()) && !isRateLimit(error)));
    const isUnbuilt = (line: Line) => line.train?.branch === branch && !line.train.built;
    const ending = (change: (line: Line) => Partial<Line>) =>
      updating(target, isUnbuilt, (line) => ({ ...line, train: undefined, ...change(line) }));
    if (outcome.result === "built") {
      const built = { commit: outcome.commit, trees: outcome.cars.map(({ tree }) => tree) };
      const since = now().getTime();
      return { outcome: "done", update: ending(() => ({ train: { ...train, built, since } })) };
    }
    if (outcome.result === "refused") {
      const detail = `The forge did not let Reeve build a train. ${clip(await mask(outcome.refusal), 300)}`;
      const closed = closedFor(detail, policy, now());
      return { outcome: "refused", detail, update: ending(() => ({ closed })) };
    }
    const index = cars.findIndex(({ number }) => number === outcome.number);
    const ahead = cars.slice(0, index).map(({ number }) => number);
    const left = cars.slice(index, index + 1).map((car) => ({ ...car, ahead, tip: base.commit }));
    return {
      outcome: "refused",
      detail: `${pullRef(outcome.number, forge.pullSign)} conflicts, and stays behind.`,
      update: ending(({ aside }) => ({
        aside: [...aside, ...left.map((car) => ({ ...car, why: "conflict" as const }))],
      })),
    };
  }

  /** The gate says what matters most of it too, so a comment that the forge will never take holds up nothing. */
  async #tell(
    { number, topic, text }: NonNullable<Line["notice"]>,
    facts: LineFacts,
  ): Promise<Written<Trains>> {
    const { forge, mask } = this.#repo.wiring;
    const isDue = ({ notice }: Line) => notice?.topic === topic;
    const update = updating(facts.line.target, isDue, (line) => ({ ...line, notice: undefined }));
    const snapshot = await forge.pulls.snapshot(number).catch(unlessGone);
    if (!snapshot || snapshot.comments.some((one) => isOwn(one, facts.identity, topic)))
      return { outcome: "done", update };
    const body = `${marker(topic)}\n${await mask(text)}`;
    const refused = await forge.comments.create({ kind: "pull", number }, body).then(() => {}, asRefusal);
    return refused
      ? { outcome: "failed", detail: await mask(refused.refusal), update }
      : { outcome: "done", update };
  }

  #removal(branch: string): Task<Trains> {
    const { wiring, setup } = this.#repo;
    const effect = { kind: "remove-branch", id: branch, reason: "No train uses it." };
    const task = writeTask<Trains>(effect, { key: `remove:${branch}` }, setup.policy, [
      "merge",
      `remove ${branch}`,
      async () => void (await abilityOf(wiring.forge, "branches").remove(branch)),
    ]);
    return { ...task, weight: "optional", confirmsItself: false };
  }
}

/** `hasLasted`: it looks like a passing fault, but waiting for its end would hold every merge. */
function asRefusal(error: unknown, hasLasted = false) {
  if (!(error instanceof ServiceError) || (error.transient && !hasLasted)) throw error;
  return { result: "refused", refusal: error.message } as const;
}
