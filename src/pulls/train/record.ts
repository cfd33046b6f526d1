import { z } from "zod";
import { Document, keyOf } from "../../engine/documents.ts";
import { LogEntry } from "../../engine/log.ts";
import type { Wiring } from "../../engine/repo-context.ts";

/** Any more wait for a ticket, and cannot merge without one. */
export const MAX_TICKETS = 500;

/** `retry` is the id of the last `/reeve retry`. A push or a new one makes it another passenger. */
const Passenger = z.object({ number: z.number(), head: z.string(), retry: z.string().optional() });
export type Passenger = z.infer<typeof Passenger>;

export const isSamePassenger = (one: Passenger, other: Passenger) =>
  one.number === other.number && one.head === other.head && one.retry === other.retry;

export const passengerOf = ({ number, head, retry }: Passenger): Passenger => ({
  number,
  head,
  ...(retry !== undefined && { retry }),
});

/** Says that nothing but the train holds a pull request. Only that one's own loop issues it. */
const Ticket = Passenger.extend({ at: z.number(), travelsAlone: z.boolean() });
export type Ticket = z.infer<typeof Ticket>;

/** One attempt. It is stored before its branch is made. */
const Train = z.object({
  branch: z.string(),
  base: z.object({ commit: z.string(), tree: z.string() }),
  cars: z.array(Passenger),
  /** The checks that have to pass, each by its `jobKey`. */
  expected: z.array(z.object({ key: z.string(), name: z.string() })),
  /** Jobs that were skipped on a member. They may run on a train, or only exist for pull requests. */
  skipped: z.array(z.string()).optional(),
  /** What branch protection requires, which no policy can ignore. */
  required: z.array(z.object({ name: z.string(), pattern: z.literal(true).exactOptional() })),
  /** `trees` has the tree after each car. */
  built: z.object({ commit: z.string(), trees: z.array(z.string()) }).optional(),
  /** How many cars have merged and been compared. It is set once CI has passed. */
  landed: z.number().optional(),
  /** When it last got further. */
  since: z.number(),
});
export type Train = z.infer<typeof Train>;

const Failure = z.object({ name: z.string(), summary: z.string(), url: z.string().optional() });

/** Why a pull request with a ticket does not board. */
const Aside = z.discriminatedUnion("why", [
  /** `isTargetUntested`: nothing shows that the check passes without it. */
  Passenger.extend({ why: z.literal("failed"), check: Failure, isTargetUntested: z.boolean().optional() }),
  Passenger.extend({ why: z.literal("target"), check: Failure, job: z.string(), tip: z.string() }),
  Passenger.extend({ why: z.literal("conflict"), ahead: z.array(z.number()), tip: z.string() }),
]);
export type Aside = z.infer<typeof Aside>;

/** All that is known of one target branch. */
const Line = z.object({
  target: z.string(),
  /** In the order of boarding. */
  tickets: z.array(Ticket),
  train: Train.optional(),
  /** They failed together, so they go first, half at a time. `failures` counts those of one that went alone. */
  suspects: z.object({ cars: z.array(Passenger), failures: z.number() }).optional(),
  aside: z.array(Aside),
  /** The tree of the last train that landed whole. */
  passedTree: z.string().optional(),
  /** Until then, or until `settings` change, pull requests go one at a time. */
  closed: z.object({ why: z.string(), until: z.number(), settings: z.string() }).optional(),
  /** That pull request's merge did not give the tested tree. */
  halt: z.object({ number: z.number(), at: z.number() }).optional(),
  /** A comment that is still to be posted. Nothing else happens before it is. */
  notice: z.object({ number: z.number(), topic: z.string(), text: z.string() }).optional(),
});
export type Line = z.infer<typeof Line>;

export const Trains = z.object({ format: z.literal(1), lines: z.array(Line), log: z.array(LogEntry) });
export type Trains = z.infer<typeof Trains>;

export const TRAINS = "trains";

export const trainsRecord = ({ store, forge }: Pick<Wiring, "store" | "forge">) =>
  new Document<Trains>(store, keyOf(forge, TRAINS), {
    schema: Trains,
    empty: { format: 1, lines: [], log: [] },
  });

export const lineOf = ({ lines }: Trains, target: string): Line =>
  lines.find((line) => line.target === target) ?? { target, tickets: [], aside: [] };

export function withLine(record: Trains, line: Line): Trains {
  const { target, tickets, aside, train, closed, halt, notice } = line;
  const isEmpty = tickets.length + aside.length === 0 && !(train || closed || halt || notice);
  const others = record.lines.filter((other) => other.target !== target);
  // As it will be read back: an undefined field would make equal lines differ.
  const lines: Line[] = isEmpty ? others : [...others, JSON.parse(JSON.stringify(line))];
  return { ...record, lines: lines.sort((one, other) => (one.target < other.target ? -1 : 1)) };
}
