import type { FixPlan } from "../../fixes/item.ts";
import type { PlanView } from "./report.ts";

const triedIn = ({ state, record }: FixPlan) => (state === "ended" ? (record.ending?.tried ?? []) : []);

export const FIX_VIEW: PlanView<FixPlan> = {
  kind: "fix",
  text: (plan, paint) => [
    `${paint(`fix ${plan.state}`, plan.state === "stalled" ? "yellow" : "bold")}. ${paint(plan.reason)}`,
    ...triedIn(plan).map((one) => `  tried: ${paint(one)}`),
    ...(plan.pull ? [paint(plan.pull.url)] : []),
  ],
  json: (plan) => ({
    state: plan.state,
    reason: plan.reason,
    tried: triedIn(plan),
    pull: plan.pull?.number ?? plan.record.ending?.pull ?? null,
    url: plan.pull?.url ?? null,
    proof: plan.record.job?.pushed?.proof ?? null,
  }),
};
