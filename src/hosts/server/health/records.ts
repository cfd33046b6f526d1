// What servers note of their own work, so that the dashboard can tell quiet from blind. No decision reads it.
import { z } from "zod";
import { groupOf, Job, type RepositoryName } from "../../../adapters/queue/port.ts";
import { HEALTH } from "../../../adapters/store/port.ts";
import { MINUTE } from "../../../engine/backoff.ts";
import { ITEM_KINDS, type ItemRef } from "../../../engine/item-kinds.ts";
import { digest } from "../../../text/digest.ts";

/** Longer than any retry's delay. A job that has not been heard of for this long may be lost. */
export const OVERDUE_AFTER = 30 * MINUTE;

const Name = Job.shape.repository;

/** A running server. It is removed when that one stops, so one that is left past `until` has died. */
export const ServerHealth = z.object({
  format: z.literal(1),
  process: z.object({ machine: z.string(), pid: z.number() }),
  at: z.number(),
  until: z.number(),
  repositories: z.array(Name),
  /** False where it also serves whatever a delivery names, or could not ask where its App is installed. */
  isListWhole: z.boolean(),
  listingFault: z.string().optional(),
  hasModel: z.boolean(),
});
export type ServerHealth = z.infer<typeof ServerHealth>;

/** Kept by name, since a repository that was never opened has no id. */
export const RepositoryHealth = z.object({
  format: z.literal(1),
  name: Name,
  /** The last sweep that listed everything. It counts as recent up to `freshUntil`. */
  read: z
    .object({
      scope: z.string(),
      at: z.number(),
      freshUntil: z.number(),
      hasIssues: z.boolean(),
      caps: z.object({ callsPerDay: z.number(), dollarsPerDay: z.number() }).optional(),
    })
    .optional(),
  fault: z
    .object({ kind: z.enum(["paused", "rate-limited", "policy", "unread"]), why: z.string() })
    .optional(),
});
export type RepositoryHealth = z.infer<typeof RepositoryHealth>;

const AboutItem = z.object({ kind: z.enum(ITEM_KINDS), number: z.number() });

/** An item that has been queued, and whose look has not ended. What its record says may be out of date. */
export const Due = AboutItem.extend({ format: z.literal(1), since: z.number() });
export type Due = z.infer<typeof Due>;

/** What went wrong at the last look at an item. */
export const Trouble = AboutItem.extend({
  format: z.literal(1),
  at: z.number(),
  title: z.string(),
  why: z.string(),
  lift: z.string(),
  command: z.string().optional(),
  /** Its cause holds up other items too: the model, the budget or the sandbox. */
  isShared: z.boolean().optional(),
});
export type Trouble = z.infer<typeof Trouble>;

export const SERVERS = `${HEALTH}servers/`;

const idOf = (repository: RepositoryName) => digest(groupOf({ repository })).slice(0, 16);

export const REPOSITORIES = `${HEALTH}repositories/`;
export const repositoryKey = (repository: RepositoryName) => REPOSITORIES + idOf(repository);

export type ItemList = "due" | "troubles";
export const listPrefix = (list: ItemList, repository: RepositoryName) =>
  `${HEALTH}${list}/${idOf(repository)}/`;
export const itemKey = (list: ItemList, repository: RepositoryName, { kind, number }: ItemRef) =>
  `${listPrefix(list, repository)}${kind}/${number}`;
