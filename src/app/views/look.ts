import type { Look } from "../handlers.ts";
import type { Paint } from "../output.ts";
import { FIX_VIEW } from "./fix.ts";
import { ISSUE_VIEW, type PlanView, PULL_VIEW, reportJson, reportText } from "./report.ts";

type ShownLook = Look & { repository: string; fault: string };

const VIEWS: Record<Look["kind"], PlanView<unknown>> = { pull: PULL_VIEW, issue: ISSUE_VIEW, fix: FIX_VIEW };

export const lookText = (look: ShownLook, paint: Paint) => reportText(look, VIEWS[look.kind], paint);
export const lookJson = (look: ShownLook) => reportJson(look, VIEWS[look.kind]);

export function hasFailed(look: Look): boolean {
  if (look.result === "settled") return look.done.some(({ outcome }) => outcome === "failed");
  return look.result === "failed";
}
