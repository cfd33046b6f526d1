import { inWords } from "../../domain/condition.ts";
import type { Report } from "../../engine/handler.ts";
import type { IssuePlan } from "../../issues/item.ts";
import type { PullPlan } from "../../pulls/item.ts";
import { clip } from "../../text/words.ts";
import type { Paint } from "../output.ts";
import { nextJson, nextText } from "./issue.ts";
import { actionText, entryJson } from "./log.ts";
import { decisionText } from "./review.ts";

const LEFT_ALONE = "Left alone until it moves: it had been idle for over a week when Reeve first came.";

/** How one kind of item stands after a visit. */
export type PlanView<Plan> = {
  kind: "pull" | "issue" | "fix";
  text(plan: Plan, paint: Paint): string[];
  json(plan: Plan): object;
};

export const PULL_VIEW: PlanView<PullPlan> = {
  kind: "pull",
  text: ({ pull, reviewState, holds }, paint) => [
    `${decisionText(reviewState.decision, paint)}${pull.state === "open" ? "" : `, ${pull.state}`}. ${paint(reviewState.reason)}`,
    ...(reviewState.decision === "approve" && pull.state === "open" ? holds : []).map((hold) =>
      heldText(inWords(hold), paint),
    ),
  ],
  json: ({ pull, reviewState: { decision, reason }, gate }) => ({
    state: pull.state,
    decision,
    reason,
    gate: gate.state,
  }),
};

export const ISSUE_VIEW: PlanView<IssuePlan> = {
  kind: "issue",
  text: ({ next, hold }, paint) => [nextText(next, paint), ...(hold ? [heldText(hold, paint)] : [])],
  json: ({ issue, next, hold }) => ({ state: issue.state, ...nextJson(next), hold }),
};

const heldText = (why: string, paint: Paint) => `${paint("held", "yellow")}: ${paint(why)}`;

/** A report, with the repository that it is about and its error as words. */
export type Shown<Plan> = Report<Plan> & { repository: string; fault: string };

export function reportText<Plan>(report: Shown<Plan>, view: PlanView<Plan>, paint: Paint): string[] {
  const heading = `${paint(`${report.repository}#${report.number}`, "bold")} ${paint(clip(report.title, 100))}`;
  if (report.result === "left-alone") return [heading, `  ${paint(LEFT_ALONE, "dim")}`];
  if (report.result === "busy")
    return [heading, `  ${paint("skipped", "yellow")}: ${paint(report.error.message)}`];
  if (report.result === "failed") return [heading, `  ${paint("failed", "red")}: ${paint(report.fault)}`];
  const actions = report.done.map((entry) => {
    const why = entry.detail ?? (entry.outcome === "refused" ? entry.reason : undefined);
    return `- ${actionText(entry, paint)}${why ? `: ${paint(why)}` : ""}`;
  });
  return [heading, ...[...actions, ...view.text(report.plan, paint)].map((line) => `  ${line}`)];
}

export function reportJson<Plan>(report: Shown<Plan>, view: PlanView<Plan>) {
  const common = {
    repository: report.repository,
    kind: view.kind,
    number: report.number,
    result: report.result,
  };
  if (report.result === "busy") return { ...common, reason: report.error.message };
  if (report.result !== "settled") return { ...common, reason: report.fault || LEFT_ALONE };
  return { ...common, ...view.json(report.plan), actions: report.done.map(entryJson) };
}
