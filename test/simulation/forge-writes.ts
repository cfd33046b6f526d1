import type { CheckReport, Forge, MergeOutcome, Outcome } from "../../src/adapters/forge/port.ts";
import { ServiceError } from "../../src/domain/errors.ts";
import type { Check } from "../../src/domain/pull.ts";
import type { Link } from "./link.ts";
import { judgeAnswers } from "./oracle/answers.ts";
import type { Witness } from "./oracle/witness.ts";
import { type Commit, type Tree, withEdits } from "./world/git.ts";
import { type Item, type Pull, REEVE } from "./world/items.ts";
import { act, say, sayToReeve } from "./world/people.ts";
import type { Car } from "./world/trains.ts";
import type { World } from "./world/world.ts";

export const APP_ID = "7";

/** The longest that the forge works on a merge. */
const MERGE_MS = 12_000;
const DONE = { done: true } as const;
const READS_AS: Record<CheckReport["state"], Check["state"]> = {
  success: "passed",
  pending: "pending",
  failure: "failed",
  "action-required": "failed",
};

type Writes = { [Part in keyof Forge]?: Partial<Forge[Part]> };

const markerIn = (body: string) => body.slice(0, body.indexOf("\n"));

/** Like a real forge, it merges whatever the head is unless it is told which to expect. */
function obstacleIn(world: World, pull: Pull, head = pull.head.id): MergeOutcome | undefined {
  if (pull.head.id !== head) return { result: "moved" };
  if (pull.state === "merged") return { result: "merged" };
  const isMergeable = pull.state === "open" && !pull.draft && world.changeOf(pull).merged;
  return isMergeable ? undefined : { result: "refused", refusal: "It is not mergeable." };
}

/** No write has an idempotency key, and only a merge has a condition. */
export function writesOn(world: World, link: Link, witness: Witness): Writes {
  const { journal } = world;
  const at = (number: number) => world.items[number - 1] as Pull;
  const holding = (id: string) => world.items.find(({ comments }) => comments.some((one) => one.id === id));

  function write<T>(name: string, item: Item | undefined, effect: () => T): Promise<T> {
    if (item) witness.worksOn(item);
    const kind = /^(comment|reply|line comments|approve)/.test(name) ? "post" : "write";
    return link.call({ kind, name, item }, effect);
  }

  function close(item: Item, reason?: "completed" | "not-planned"): Promise<void> {
    const judge = witness.sendsFinal(item);
    return link.call({ kind: "final write", name: `close ${reason ?? ""}`, item }, () => {
      if (item.state !== "open") return;
      judge(reason ?? "close");
      world.close(item, REEVE);
      world.announce(item);
    });
  }

  function comment(item: Item, body: string): void {
    world.comment(item, REEVE, body);
    journal.count(item.kind === "issue" ? "reply" : "comment");
    if (markerIn(body).includes("kind=aside")) journal.count("reply to a second person");
    if (item.kind === "pull") answered(item, body);
    if (item.kind !== "issue" || !item.echo) return;
    journal.count("act: an automatic answer");
    journal.say(item.echo.login, `#${item.number}: answers at once`);
    say(world, item, item.echo, "asks");
    world.announce(item);
  }

  function answered(pull: Pull, body: string, thread?: string): void {
    if (!body.startsWith("<!-- reeve:answer ")) return;
    judgeAnswers(world, pull);
    if (body.includes("my limit of answers")) journal.count("the last answer of an exchange");
    if (!pull.echo) return;
    journal.say(pull.echo.login, `#${pull.number}: answers at once`);
    // An argument about a finding moves to its thread.
    sayToReeve(world, pull, pull.echo, "asks-reeve", thread ?? pull.threads[0]?.id);
    world.announce(pull);
  }

  function relabel(item: Item, labels: string[]): void {
    item.labels = [...new Set(labels)];
    world.touch(item);
  }

  /** On a slow forge the update follows the answer, and takes in any push that comes between. */
  function updateBranch(pull: Pull, expectedHead: string): Outcome {
    if (pull.head.id !== expectedHead || pull.state !== "open")
      return { done: false, refusal: "It has moved." };
    if (!world.changeOf(pull).merged) return { done: false, refusal: "It conflicts." };
    const update = () => {
      world.mergeTargetIn(pull, REEVE);
      world.announce(pull);
    };
    if (world.settings.isSlowToUpdate) world.clock.after(world.dice.between(500, 8_000), update);
    else update();
    return DONE;
  }

  /** Like Gitea, the forge squashes once for each of Reeve's calls that overlap. */
  function isOverlapping({ state, ending }: Pull, sentAt: number): boolean {
    const mergedAt = state === "merged" && ending?.by === REEVE ? Date.parse(ending.at) : 0;
    return sentAt <= mergedAt && world.clock.now - mergedAt < MERGE_MS;
  }

  /** A merge that goes wrong loses a file of the target's. */
  function merge(pull: Pull, seat: Car | undefined): void {
    const { settings, trains, dice } = world;
    const { merged } = world.changeOf(pull);
    const isWrong = seat && --settings.wrongMerge === 0;
    world.merge(
      pull,
      REEVE,
      isWrong ? withEdits(merged as Tree, [{ path: "README.md", after: undefined }]) : merged,
    );
    // A retarget after the last look takes it off the train: the target never gets it.
    if (seat?.base !== pull.base) return;
    seat.landed = world.tips[pull.base].tree;
    const last = trains.find(({ cars }) => cars.includes(seat))?.cars.at(-1)?.pull;
    const deed = last === pull ? undefined : settings.midLanding.shift();
    if (last && deed !== undefined)
      world.clock.after(dice.between(0, 2_000), () => act(world, last, deed, 1));
  }

  const replacing = <T extends { id: string }>(all: T[], id: string, fields: Partial<T>) =>
    all.map((one) => (one.id === id ? { ...one, ...fields } : one));

  return {
    comments: {
      create: ({ number }, body) =>
        write(`comment ${markerIn(body)}`, at(number), () => comment(at(number), body)),
      edit: (id, body) =>
        write(`edit comment ${id}`, holding(id), () => {
          const item = holding(id);
          if (!item) throw new ServiceError({ message: "There is no such comment.", transient: false });
          item.comments = replacing(item.comments, id, { body, editedAt: world.time() });
        }),
      remove: (id) =>
        write(`remove comment ${id}`, holding(id), () => {
          const item = holding(id);
          if (!item) return;
          item.comments = item.comments.filter((one) => one.id !== id);
          journal.count(`double removed from ${item.kind === "pull" ? "a pull request" : "an issue"}`);
        }),
      react: ({ number }, { id }, reaction) =>
        write(`react to ${id}: ${reaction}`, at(number), () => journal.count("reaction")),
    },
    labels: {
      add({ number }, labels) {
        const names = labels.map(({ name }) => name);
        return write(`label ${names}`, at(number), () =>
          relabel(at(number), [...at(number).labels, ...names]),
        );
      },
      remove: ({ number }, name) =>
        write(`unlabel ${name}`, at(number), () =>
          relabel(
            at(number),
            at(number).labels.filter((label) => label !== name),
          ),
        ),
    },
    checks: {
      publish(id, { name, state, summary }) {
        const pull = world.pulls.find(({ head }) => head.id === id);
        return write(`check ${id.slice(0, 7)} ${state}: ${summary}`, pull, () => {
          const verdict: Check = {
            name,
            state: READS_AS[state],
            kind: "run",
            detail: state,
            summary,
            appId: APP_ID,
          };
          (world.commits.get(id) as Commit).verdict = verdict;
        });
      },
    },
    threads: {
      hasSuggestions: true,
      open: (number, { commit, body, comments }) =>
        write("line comments", at(number), () => {
          world.review(at(number), REEVE, "commented", body, commit);
          const threads = comments.map(({ path, endLine, side, body }) => {
            const first = world.newComment(REEVE, body);
            return {
              id: `t${first.id}`,
              path,
              line: endLine,
              ...(side && { side }),
              resolved: false,
              outdated: false,
              comments: [first],
            };
          });
          at(number).threads = [...at(number).threads, ...threads];
          journal.count("line comments");
          return DONE;
        }),
      // Like an old Gitea, it may be unable to.
      reply: (number, { id }, { body }) =>
        write(`reply ${markerIn(body)}`, at(number), (): Outcome => {
          if (world.dice.chance(0.2)) return { done: false, refusal: "Its line has moved." };
          world.add(at(number), world.newComment(REEVE, body), id);
          journal.count("answer in a thread");
          answered(at(number), body, id);
          return DONE;
        }),
      removeReply(id) {
        const isIt = (one: { id: string }) => one.id === id;
        const pull = world.pulls.find(({ threads }) => threads.some(({ comments }) => comments.some(isIt)));
        return write(`remove reply ${id}`, pull, () => {
          if (!pull) return;
          pull.threads = pull.threads.map((one) => ({
            ...one,
            comments: one.comments.filter((it) => !isIt(it)),
          }));
          journal.count("double removed from a thread");
        });
      },
      settle({ id }) {
        const pull = world.pulls.find(({ threads }) => threads.some((one) => one.id === id)) as Pull;
        return write(`resolve ${id}`, pull, () => {
          pull.threads = replacing(pull.threads, id, { resolved: true });
          return DONE;
        });
      },
    },
    pulls: {
      close: (number) => close(at(number)),
    },
    reviews: {
      submit: (number, { commit, body }) =>
        write(`approve ${commit.slice(0, 7)}`, at(number), () => {
          world.review(at(number), REEVE, "approved", body, commit);
          journal.count("approving review");
          return DONE;
        }),
      dismiss: (number, id) =>
        write(`dismiss review ${id}`, at(number), () => {
          at(number).reviews = replacing(at(number).reviews, id, { state: "dismissed" });
          return DONE;
        }),
    },
    issues: {
      close: (number, reason) => close(at(number), reason),
      reopen: (number) =>
        write("reopen", at(number), () => {
          if (at(number).state !== "open") world.reopen(at(number), REEVE);
        }),
    },
    merges: {
      updateBranch: (number, head) =>
        write(`update ${head.slice(0, 7)}`, at(number), () => updateBranch(at(number), head)),
      // As in the adapters: a read checks the target, and the merge itself can only name the head.
      async merge(number, { head, base, baseCommit }) {
        const pull = at(number);
        const seat = witness.seatSeen(pull);
        const judge = witness.sendsFinal(pull);
        const isAsExpected = () =>
          pull.base === base && (!baseCommit || pull.state !== "open" || world.tips[base].id === baseCommit);
        const obstacle = await link.call({ kind: "read", name: "target", item: pull }, () =>
          isAsExpected() ? obstacleIn(world, pull, head) : { result: "moved" as const },
        );
        if (obstacle) return obstacle;
        const sentAt = world.clock.now;
        if (world.settings.isSlowToMerge) await world.clock.wait(MERGE_MS - 2_000);
        return link.call({ kind: "final write", name: `merge ${head?.slice(0, 7)}`, item: pull }, () => {
          const late = obstacleIn(world, pull, head);
          if (late?.result === "merged" && isOverlapping(pull, sentAt)) {
            journal.require(false, "no merge happens twice", `#${pull.number}`);
          }
          if (late?.result === "moved") journal.count("merge stopped by the expected head");
          if (late) return late;
          judge("merge");
          merge(pull, seat);
          world.announce(pull);
          return { result: "merged" };
        });
      },
    },
  };
}
