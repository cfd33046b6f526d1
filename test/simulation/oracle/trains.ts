// What a merge train promises, judged by the trees that CI really tested and the target really got.
import { MAINTAINER, type Pull, topicOf } from "../world/items.ts";
import { type Car, failuresAlone, isSameTree, type Train } from "../world/trains.ts";
import type { World } from "../world/world.ts";

const WHOLE = "a train that lands whole ends on the tree that CI passed";

const MISMATCH = /has stopped merging/;

/** By a review or a command, for this very commit. */
export function mayBoard(world: World, pull: Pull, head = pull.head): boolean {
  const hasApproved = ({ reviews, said }: Pull) =>
    reviews.some(
      ({ author, state, commit }) => author === MAINTAINER && state === "approved" && commit === head.id,
    ) ||
    said.some(({ by, means, about }) => by === MAINTAINER && means === "approve" && about?.head === head);
  return !pull.isFromFork || world.pulls.some(hasApproved);
}

export function judgeBoarding(world: World, { cars }: Train): void {
  for (const { pull, head } of cars) {
    const rule = "no fork's code reaches Reeve's branch unapproved";
    world.journal.require(mayBoard(world, pull, head), rule, `#${pull.number}`);
    if (pull.isFromFork) world.journal.count("train: an approved fork");
  }
}

const wentWrong = ({ landed, tree }: Car) => landed !== undefined && !isSameTree(landed, tree);

/** A merge of Reeve's into that branch has not given the tested tree, and no maintainer has acknowledged that. */
export const isHalted = ({ trains }: World, base: string) =>
  trains.some(({ cars }) => cars.some((car) => wentWrong(car) && car.base === base));

const isTold = ({ comments }: Pull, words: RegExp) =>
  comments.some((comment) => topicOf(comment)?.startsWith("train") && words.test(comment.body));

export function judgeTrainsAtRest(world: World): void {
  const { journal, settings } = world;
  journal.require(
    world.ownBranches.size === 0,
    "no branch of Reeve's is left",
    `${world.ownBranches.size} remain`,
  );
  for (const train of world.trains) judgeLanding(world, train);
  for (const pull of world.pulls.filter((one) => isTold(one, /taken off/))) {
    journal.count("train: a culprit");
    const isProven = failuresAlone(world, pull, pull.heads).length > (settings.train?.retries ?? 0);
    journal.require(isProven, "only what has failed alone, at each try, is blamed", `#${pull.number}`);
  }
}

function judgeLanding({ journal }: World, { cars, commit }: Train): void {
  const last = cars.findLast(({ landed }) => landed);
  if (!last) return;
  const wrong = cars.find(wentWrong);
  if (wrong) {
    journal.count("train: another tree");
    journal.require(
      isTold(wrong.pull, MISMATCH),
      WHOLE,
      `#${wrong.pull.number} gave another, and nobody was told`,
    );
    journal.require(
      wrong === last,
      WHOLE,
      `#${last.pull.number} merged after #${wrong.pull.number} had given another`,
    );
    return;
  }
  const rest = cars.slice(cars.indexOf(last) + 1);
  if (rest.length === 0) journal.count(cars.length > 1 ? "train: landed whole" : "train: landed alone");
  if (rest.every(({ pull }) => pull.state === "merged" && pull.ending?.by === MAINTAINER)) return;
  journal.count("train: cut short");
  journal.require(
    cars.some(({ pull }) => isTold(pull, /is untested/)),
    "a train that is cut short says so",
    `${commit.id.slice(0, 7)} ended with #${last.pull.number}`,
  );
}
