import type { PullRequest } from "../../domain/pull.ts";
import type { Steward } from "../steward.ts";
import { decide, type Judgement } from "./decide.ts";
import { observe } from "./observe.ts";
import { type PullRecord, pullRecord } from "./record.ts";

export type Explanation = Judgement & Pick<PullRecord, "log" | "usage"> & { pull: PullRequest };

/** Decides as the loop would, and applies nothing. */
export async function explainPull(steward: Steward, number: number): Promise<Explanation> {
  const snapshot = await steward.wiring.forge.pulls.snapshot(number);
  const { value: record } = await pullRecord(steward.wiring, number).load();
  const { standing, gate, closing } = decide(await observe(steward, snapshot, record));
  return { pull: snapshot.pull, standing, gate, closing, log: record.log, usage: record.usage };
}
