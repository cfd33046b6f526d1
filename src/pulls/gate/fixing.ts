import { type Condition, pass, wait } from "../../domain/condition.ts";
import { openFixOrder } from "../commands/fix.ts";
import type { GateFacts } from "./facts.ts";

export function noFixAtWork({ record }: Pick<GateFacts, "record">): Condition {
  const order = openFixOrder(record);
  if (!order) return pass("fix", "No fix is at work.");
  return wait("fix", `Reeve is working on the fix that ${order.by} asked for.`, {
    move: "reeve",
    order: "first",
    needs: "fix",
    cure: "A maintainer can call it off with `/reeve stop`.",
  });
}
