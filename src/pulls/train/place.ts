// Where a pull request stands with the train, as a condition of its gate.
import { block, type Condition, pass, type Remedy, type Unmet, wait } from "../../domain/condition.ts";
import { count } from "../../text/words.ts";
import { type Aside, isSamePassenger, type Line, type Passenger, type Ticket } from "./record.ts";

const BY_TRAIN = { needs: "train", order: "last" } as const satisfies Partial<Remedy>;

/** Further back a place has no number, or each train would rewrite the comment of every pull request that waits. */
const NUMBERED = 10;

export const asideOf = ({ aside }: Line, passenger: Passenger) =>
  aside.find((one) => isSamePassenger(one, passenger));

/** Those that the next trains take, in order. */
export function waiting(line: Line): Ticket[] {
  const aboard = new Set(line.train?.cars.map(({ number }) => number));
  return line.tickets.filter((ticket) => !aboard.has(ticket.number) && !asideOf(line, ticket));
}

/** The tree that the target must have for the next merge of a train that has passed, and whose merge that is. */
export function nextToLand({ train }: Line): { car: Passenger; onto: string } | undefined {
  if (train?.landed === undefined || !train.built) return undefined;
  const [car, onto] = [train.cars[train.landed], [train.base.tree, ...train.built.trees][train.landed]];
  return car && onto !== undefined ? { car, onto } : undefined;
}

/** It passes only for the next car of a green train, and only if `targetTree` is what that was tested on. */
export function placeOf(line: Line, passenger: Passenger, targetTree?: string): Condition {
  const { train, target } = line;
  const aside = asideOf(line, passenger);
  if (aside) return whyAside(aside, target);
  const index = train?.cars.findIndex((car) => isSamePassenger(car, passenger)) ?? -1;
  if (!train || index < 0) {
    const queue = waiting(line);
    const own = queue.findIndex(({ number }) => number === passenger.number);
    const ahead = own < 0 ? queue.length : own;
    const place = ahead < NUMBERED ? `number ${ahead + 1}` : `behind at least ${NUMBERED} others`;
    const why = `It is ${place} in line for a train, which tests it with ${target} as it is then.`;
    return wait("train", why, { ...BY_TRAIN, move: "reeve" });
  }
  const { length } = train.cars;
  const seat = length === 1 ? "It is alone in a train" : `It is number ${index + 1} of ${length} in a train`;
  if (train.landed === undefined)
    return wait("train", `${seat} that CI is testing, on ${train.branch}.`, { ...BY_TRAIN, move: "ci" });
  const next = nextToLand(line);
  return next?.car.number === passenger.number && next.onto === targetTree
    ? pass("train", `${seat} that has passed, and ${target} is as it was tested.`)
    : wait("train", `${seat} that has passed, and is merging in order.`, { ...BY_TRAIN, move: "reeve" });
}

export function whyAside(aside: Aside, target: string): Unmet {
  if (aside.why === "conflict") {
    const why =
      aside.ahead.length > 0
        ? `It conflicts with one of the ${count(aside.ahead.length, "pull request")} ahead of it, so it waits for the next train.`
        : `It could not be merged onto ${target} for a train, because of a conflict.`;
    return aside.ahead.length > 0
      ? wait("train", why, { ...BY_TRAIN, move: "reeve" })
      : block("train", why, { needs: "train", move: "author", cure: `Merge or rebase on ${target}.` });
  }
  const { name, summary, url } = aside.check;
  const seen = { needs: "train", source: name, quote: summary, url } as const;
  if (aside.why === "target") {
    const why = `The check ${name} failed on its train, and fails on ${target} too.`;
    const cure = `It boards again once ${target} moves or passes, or a maintainer comments \`/reeve retry\`.`;
    return wait("train", why, { ...seen, move: "maintainer", task: "fault", command: "/reeve retry", cure });
  }
  const why = `The check ${name} failed when this change alone was merged onto ${target}`;
  const doubt = aside.isTargetUntested
    ? ` It has no result on ${target} itself, so the cause may be there.`
    : "";
  return block("train", `${why}.${doubt}`, {
    ...seen,
    move: "author",
    cure: `Merge ${target} in and push a fix. If the change is not the cause, a maintainer can comment \`/reeve retry\`.`,
    priority: "P0",
    kind: "check",
    problems: [{ text: `${why}${summary ? `: ${summary}` : "."}` }],
  });
}
