import { abilityOf, type RevertRequest } from "../adapters/forge/port.ts";
import { isRateLimit, messageOf, ServiceError } from "../domain/errors.ts";
import type { Task, Written } from "../engine/loop.ts";
import { withReceipts } from "../engine/receipts.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { commonSending, type Sending, writeTask } from "../engine/writes.ts";
import { endWatch } from "../pulls/watched-merges.ts";
import { digest } from "../text/digest.ts";
import { groupBy } from "../text/group-by.ts";
import type { Breakage } from "./blame.ts";
import { attemptOf, type Effect, rerunKey } from "./decide.ts";
import { forgetChecks } from "./observe.ts";
import { KEPT, type RevertRecord, type Tried } from "./record.ts";

/** Binds an effect to the forge and the store. */
export function taskOf(effect: Effect, repo: RepoContext, number: number): Task<RevertRecord> {
  const { wiring } = repo;
  const item = { kind: "pull", number } as const;
  const write = (sending: Sending<RevertRecord>) => {
    const key = `${effect.kind}:${digest("id" in effect ? effect.id : effect).slice(0, 16)}`;
    return writeTask(effect, { key }, repo.setup.policy, sending);
  };
  switch (effect.kind) {
    case "end-watch": {
      const note = { key: "end-watch", action: "stop watching the target", reason: effect.reason };
      const run = async () => {
        await endWatch(wiring, number, effect.hasReported);
        return { update: (record: RevertRecord) => record, notes: [{ ...note, outcome: "done" as const }] };
      };
      return { kind: "step", isSlow: false, run };
    }
    case "remove-comment":
      return write(commonSending(effect, item, wiring.forge));
    case "react":
      return {
        ...write(commonSending(effect, item, wiring.forge)),
        remember: (record) => withReceipts(record, effect.receipts),
      };
    case "say": {
      // A check's summary is whatever a pull request's code printed.
      const send = async () => wiring.forge.comments.create(item, await wiring.mask(effect.body));
      return { ...write(["comment", effect.action, send]), remember: untilAnswered(effect) };
    }
    case "rerun":
      return {
        ...write(["revert", "ask for the failed checks to run again", () => rerun(repo, effect.breakages)]),
        weight: "optional",
        remember: (record, { at, outcome }) =>
          outcome === "begun" ? withReruns(record, effect.breakages, at) : record,
      };
    case "open-revert":
      return {
        ...write(["revert", "open a revert", () => open(repo, effect.id, effect.request)]),
        // It goes out only on checks that were read just before, and after a rival's intent has had its chance to show.
        weight: "final",
        remember: untilAnswered(effect),
      };
  }
}

function untilAnswered({ kind, id }: { kind: string; id: string }): Task<RevertRecord>["remember"] {
  return (record, { at, outcome }) => {
    const others = (record.unanswered ?? []).filter((one) => one.kind !== kind || one.id !== id);
    return {
      ...record,
      unanswered: outcome === "begun" ? [...others, { kind, id, at }].slice(-KEPT) : others,
    };
  };
}

function withReruns(record: RevertRecord, breakages: Breakage[], at: string): RevertRecord {
  const asked = breakages.map((one) => ({
    key: rerunKey(one),
    failure: attemptOf(one.check),
    at,
    isRefused: false,
  }));
  // None that was just asked for may drop out, or it would be asked for again.
  return { ...record, reruns: [...record.reruns.slice(-10 * KEPT), ...asked] };
}

async function rerun(repo: RepoContext, breakages: Breakage[]): Promise<Written<RevertRecord>> {
  const refused = new Set<string>();
  for (const [commit, failed] of groupBy(breakages, ({ failedOn }) => failedOn)) {
    const checks = failed.map(({ check }) => check);
    const asked = await abilityOf(repo.wiring.forge, "reverts").rerun(commit, checks);
    for (const one of failed) if (!asked.includes(one.check)) refused.add(rerunKey(one));
  }
  await forgetChecks(repo);
  const update = (record: RevertRecord) => ({
    ...record,
    reruns: record.reruns.map((one) => (refused.has(one.key) ? { ...one, isRefused: true } : one)),
  });
  if (refused.size < breakages.length) return { outcome: "done", update };
  return { outcome: "refused", detail: "The forge has no way to, or the token may not.", update };
}

async function open(
  repo: RepoContext,
  cause: string,
  request: RevertRequest,
): Promise<Written<RevertRecord>> {
  const { forge, mask } = repo.wiring;
  const masked = { ...request, title: await mask(request.title), body: await mask(request.body) };
  const outcome = await abilityOf(forge, "reverts")
    .open(masked)
    .catch(async (error: unknown) => {
      if (!(error instanceof ServiceError) || error.transient || isRateLimit(error)) throw error;
      return { result: "refused", refusal: await mask(messageOf(error)) } as const;
    });
  const tried: Tried =
    outcome.result === "conflict"
      ? { result: "conflict", paths: outcome.paths.slice(0, KEPT), count: outcome.paths.length }
      : outcome;
  const update = (record: RevertRecord) => ({
    ...record,
    tries: [...record.tries, { cause, tried }].slice(-KEPT),
  });
  if (tried.result === "opened") return { outcome: "done", update };
  const why = { undone: "Nothing is left to undo.", conflict: "It conflicts with later work." };
  return { outcome: "refused", detail: "refusal" in tried ? tried.refusal : why[tried.result], update };
}
