import { AsyncLocalStorage } from "node:async_hooks";
import type { Handler, Lease } from "../queue/port.ts";

/** A repository's jobs share one steward, so the lease has to travel with the call. */
const current = new AsyncLocalStorage<Lease>();

export function underLease(handler: Handler): Handler {
  return (job, lease) => (lease ? current.run(lease, handler, job) : handler(job));
}

/** Rejects if the job that calls it has lost its lease. A queue that is not shared gives none. */
export async function confirmLease(): Promise<void> {
  await current.getStore()?.confirm();
}
