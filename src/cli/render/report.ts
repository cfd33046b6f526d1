import type { Report } from "../../reconcile/pass.ts";
import { clip } from "../../text/words.ts";
import type { Paint } from "../output.ts";
import { actionText, entryJson } from "./log.ts";
import { decisionText } from "./review.ts";

const LEFT_ALONE = "Left alone until it moves: it had been idle for over a week when Reeve first came.";

export function reportText(slug: string, report: Report, fault: string, paint: Paint): string[] {
  const heading = `${paint(`${slug}#${report.number}`, "bold")} ${paint(clip(report.title, 100))}`;
  if (report.result === "left-alone") return [heading, `  ${paint(LEFT_ALONE, "dim")}`];
  if (report.result === "failed") return [heading, `  ${paint("failed", "red")}: ${paint(fault)}`];

  const { pull, standing } = report.plan;
  const actions = report.done.map((entry) => {
    const why = entry.detail ?? (entry.outcome === "refused" ? entry.reason : undefined);
    return `  - ${actionText(entry, paint)}${why ? `: ${paint(why)}` : ""}`;
  });
  const holds = standing.decision === "approve" && pull.state === "open" ? report.plan.holds : [];
  return [
    heading,
    ...actions,
    `  ${decisionText(standing.decision, paint)}${pull.state === "open" ? "" : `, ${pull.state}`}. ${paint(standing.reason)}`,
    ...holds.map(({ why }) => `  ${paint("held", "yellow")}: ${paint(why)}`),
  ];
}

export function reportJson(repository: string, report: Report, fault: string) {
  const common = { repository, number: report.number, result: report.result };
  if (report.result === "left-alone") return { ...common, reason: LEFT_ALONE };
  if (report.result === "failed") return { ...common, reason: fault };
  const { pull, standing, gate } = report.plan;
  const { decision, reason } = standing;
  return {
    ...common,
    state: pull.state,
    decision,
    reason,
    gate: gate.state,
    actions: report.done.map(entryJson),
  };
}
