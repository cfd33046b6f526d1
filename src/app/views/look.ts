import { type PullSign, pullRef } from "../../domain/pull-sign.ts";
import { isOnIssue } from "../../engine/item-kinds.ts";
import { clip } from "../../text/words.ts";
import type { Look } from "../handlers.ts";
import type { Paint } from "../output.ts";
import { actionText, entryJson } from "./log.ts";
import { FIX_VIEW, ISSUE_VIEW, type PlanView, PULL_VIEW, REVERT_VIEW, TRAIN_VIEW } from "./plans.ts";

/** A look, with the repository that it is about and its error as words. */
export type ShownLook = Look & { repository: string; fault: string; pullSign?: PullSign };

const LEFT_ALONE = "Left alone until it moves: it had been idle for over a week when Reeve first came.";
const VIEWS: Record<Look["kind"], PlanView<unknown>> = {
  pull: PULL_VIEW,
  issue: ISSUE_VIEW,
  fix: FIX_VIEW,
  "pull-fix": FIX_VIEW,
  train: TRAIN_VIEW,
  revert: REVERT_VIEW,
};

export function lookText(look: ShownLook, paint: Paint): string[] {
  const sign = isOnIssue(look.kind) ? "#" : look.pullSign;
  const name = look.kind === "train" ? look.repository : look.repository + pullRef(look.number, sign);
  const heading = `${paint(name, "bold")} ${paint(clip(look.title, 100))}`;
  if (look.result === "left-alone") return [heading, `  ${paint(LEFT_ALONE, "dim")}`];
  if (look.result === "busy")
    return [heading, `  ${paint("skipped", "yellow")}: ${paint(look.error.message)}`];
  if (look.result === "failed") return [heading, `  ${paint("failed", "red")}: ${paint(look.fault)}`];
  const actions = look.done.map((entry) => {
    const why = entry.detail ?? (entry.outcome === "refused" ? entry.reason : undefined);
    return `- ${actionText(entry, paint)}${why ? `: ${paint(why)}` : ""}`;
  });
  return [heading, ...[...actions, ...VIEWS[look.kind].text(look.plan, paint)].map((line) => `  ${line}`)];
}

export function lookJson(look: ShownLook) {
  const number = look.kind === "train" ? null : look.number;
  const common = { repository: look.repository, kind: look.kind, number, result: look.result };
  if (look.result === "busy") return { ...common, reason: look.error.message };
  if (look.result !== "settled") return { ...common, reason: look.fault || LEFT_ALONE };
  return { ...common, ...VIEWS[look.kind].json(look.plan), actions: look.done.map(entryJson) };
}

export function hasFailed(look: Look): boolean {
  if (look.result === "settled") return look.done.some(({ outcome }) => outcome === "failed");
  return look.result === "failed";
}
