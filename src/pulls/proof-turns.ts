import type { Sandbox } from "../adapters/sandbox/port.ts";
import type { Wiring } from "../engine/repo-context.ts";

/** One fewer than the pull requests that `reeve run --watch` works on at once, so that slow tests hold up no review. */
const AT_ONCE = 3;

const underWay = new WeakMap<Sandbox, number>();

/** A single pass has no later look, so its proofs never stand back. */
export function isSandboxFull({ proofSandbox, isWatching }: Pick<Wiring, "proofSandbox" | "isWatching">) {
  return isWatching && proofSandbox !== undefined && (underWay.get(proofSandbox) ?? 0) >= AT_ONCE;
}

export async function inTurn<T>(sandbox: Sandbox, work: () => Promise<T>): Promise<T> {
  const add = (amount: number) => underWay.set(sandbox, (underWay.get(sandbox) ?? 0) + amount);
  add(1);
  try {
    return await work();
  } finally {
    add(-1);
  }
}
