import { randomUUID } from "node:crypto";
import { z } from "zod";
import { LEASES } from "../adapters/store/port.ts";
import { ServiceError } from "../domain/errors.ts";
import { SECOND } from "./backoff.ts";
import { Document, type Loaded } from "./documents.ts";
import type { Wiring } from "./repo-context.ts";
import { THIS_PROCESS } from "./this-process.ts";

/**
 * No forge can check a lease, so a process that freezes after a renewal can still send one write. Machines whose
 * clocks differ by over 15 seconds take leases from each other, and may pay twice.
 */
export const LEASE_LASTS = 20 * SECOND;
const RENEWED_EVERY = LEASE_LASTS / 4;

const Holder = z.object({
  id: z.string(),
  machine: z.string(),
  pid: z.int().positive(),
  renewedAt: z.number(),
});
type Holder = z.infer<typeof Holder>;

/** A free lease stays stored. Deleting it would start its versions again, and an old holder's could match. */
export const StoredLease = z.object({ format: z.literal(1), holder: Holder.optional() });
const FREE: z.infer<typeof StoredLease> = { format: 1 };

/** Another run holds the item's lease. */
export class Busy extends ServiceError {
  constructor(message = "Another run of Reeve is working on it.") {
    super({ message, transient: true });
  }
}

export class LeaseLost extends Busy {
  constructor() {
    super("This run stood still for too long, and another has taken it over.");
  }
}

/** Renews the lease. Rejects with LeaseLost if another run has had it since, whatever the clocks say. */
export type ConfirmLease = () => Promise<void>;

/**
 * A dry run takes no lease, so it keeps no live run waiting. Nor does a run on a store that holds writes
 * back: others would see the lease only after a save, and each renewal would cost another.
 */
export function takesLeases({ store, dryRun }: Pick<Wiring, "store" | "dryRun">): boolean {
  return !dryRun && !store.flush;
}

/**
 * Runs `work` as the only run on the item whose record is under `key`, or rejects with Busy. A lease that
 * `isDeleted` afterwards cannot shut out a run that stood still, so it must guard no write to the forge.
 */
export async function withLease<T>(
  { store, now, dryRun, process = THIS_PROCESS }: Pick<Wiring, "store" | "now" | "dryRun" | "process">,
  key: string,
  work: (confirm: ConfirmLease) => Promise<T>,
  { isDeleted = false } = {},
): Promise<T> {
  if (!takesLeases({ store, dryRun })) return work(async () => {});
  const document = new Document(store, LEASES + key, { schema: StoredLease, empty: FREE });
  const id = randomUUID();
  const isMine = (holder: Holder | undefined) => holder?.id === id;
  // A time far ahead counts as lapsed too, or a clock that was put back would hold the item for as long.
  const isFree = (holder: Holder | undefined) =>
    !holder || Math.abs(now().getTime() - holder.renewedAt) >= LEASE_LASTS || process.hasEnded(holder);
  let known: Loaded<typeof FREE> | undefined;
  const holdIf = async (may: typeof isMine) => {
    const held = () => ({ ...FREE, holder: { id, ...process.id(), renewedAt: now().getTime() } });
    known = await document.amend((lease) => (may(lease.holder) ? held() : lease), known);
    return isMine(known.value.holder);
  };
  const confirm = async () => {
    if (!(await holdIf(isMine))) throw new LeaseLost();
  };

  if (!(await holdIf(isFree))) throw new Busy();
  // A renewal that fails stops nothing by itself: the work finds out before it next acts.
  const stopRenewing = process.repeat(RENEWED_EVERY, () => void confirm().catch(() => {}));
  try {
    return await work(confirm);
  } finally {
    stopRenewing();
    const free = () => document.amend((lease) => (isMine(lease.holder) ? FREE : lease), known);
    const version = isDeleted && isMine(known?.value.holder) ? known?.version : undefined;
    // One that cannot be given back lapses.
    await (version === undefined ? free() : store.delete(document.key, version).catch(free)).catch(() => {});
  }
}
