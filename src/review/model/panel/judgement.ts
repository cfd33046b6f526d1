import { blocks, type Finding } from "../../../domain/finding.ts";
import type { Opinion } from "../../../domain/review.ts";
import { cleaned, cut } from "../../../text/prompt-text.ts";
import type { Mask } from "../../../text/secrets.ts";
import { LIMITS } from "../answer.ts";
import type { Claim } from "../evidence/claim.ts";
import { aboutAll } from "../memory/identity.ts";
import type { PanelAnswer } from "./ask.ts";
import { GENERAL } from "./pick.ts";
import { testsOf } from "./tests.ts";

const INTENT = "model:intent";
const NO_SCOPE_FILE = "There is no scope file, so nothing is out of scope.";

type Context = {
  claims: Claim[];
  dismissed: Finding[];
  hasScope: boolean;
  /** False when the files hold nothing that a test could cover. */
  needsTests: boolean;
  /** The opinion on this very code, none of whose objections may be lost. */
  binding: Opinion | null;
  /** The change's `codeId`. */
  code: string;
  mask: Mask;
};

type Objection = Pick<Finding, "severity" | "source" | "message" | "needsPerson">;

/**
 * The panel's word on the change as a whole. The worst wins, except that closing must be unanimous.
 * Its findings are only for objections that no finding of a panellist already makes.
 */
export async function judgementOf(answers: PanelAnswer[], context: Context): Promise<Opinion> {
  const summary = await summaryOf(answers, context.mask);
  const { objections: toScope, ...scope } = await scopeOf(answers, context);
  const { objections: toIntent, malicious } = maliceOf(answers, summary, context);
  const tests = await testsOf(
    answers.map(({ answer }) => answer),
    context,
  );
  const findings = [...toScope, ...toIntent].map((objection) =>
    aboutAll({ path: "", line: 1, ...objection }, context.code),
  );
  return { summary, ...scope, malicious, ...tests, findings };
}

/** Only one panellist's summary is used, since the others would say the same in other words. */
async function summaryOf(answers: PanelAnswer[], mask: Mask): Promise<string> {
  const speaker = answers.find(({ name }) => name === GENERAL || name === "quality") ?? answers[0];
  const own = answers.filter(({ name }) => name === speaker?.name);
  const summaries = await Promise.all(own.map(({ answer }) => cleaned(answer.summary, LIMITS.summary, mask)));
  return cut([...new Set(summaries)].join(" "), LIMITS.mergedSummary);
}

type ScopeJudgement = Pick<Opinion, "scope" | "scopeReason"> & { objections: Objection[] };

async function scopeOf(panel: PanelAnswer[], { hasScope, binding, mask }: Context): Promise<ScopeJudgement> {
  const answers = panel.map(({ answer }) => answer);
  const saying = (scope: Opinion["scope"]) => answers.find((answer) => answer.scope === scope);
  const worst = saying("out-of-scope") ?? saying("needs-deep-review") ?? answers[0];
  const scopeReason = await cleaned(worst?.scopeReason ?? "", LIMITS.reason, mask);
  const isOut = hasScope && worst?.scope === "out-of-scope";
  const source = "model:scope";

  if (isOut && answers.every(({ scope }) => scope === "out-of-scope")) {
    return { scope: "out-of-scope", scopeReason, objections: [] };
  }
  if (binding?.scope === "out-of-scope") {
    const message = `An earlier review of the same code found it out of scope. ${binding.scopeReason}`;
    const objections: Objection[] = [{ severity: "blocker", source, message }];
    return { scope: "needs-deep-review", scopeReason: binding.scopeReason, objections };
  }
  if (isOut) {
    const message = `The review is divided on whether this is in scope, so a maintainer has to decide. ${scopeReason}`;
    const objections: Objection[] = [{ severity: "major", source, message, needsPerson: true }];
    return { scope: "needs-deep-review", scopeReason, objections };
  }
  return worst?.scope === "out-of-scope"
    ? { scope: "in-scope", scopeReason: NO_SCOPE_FILE, objections: [] }
    : { scope: worst?.scope ?? "in-scope", scopeReason, objections: [] };
}

function maliceOf(answers: PanelAnswer[], summary: string, { claims, dismissed, binding }: Context) {
  const accusers = new Set(answers.filter(({ answer }) => answer.malicious).map(({ name }) => name));
  const evidence = claims.filter(({ finding }) => accuses(finding));
  const upheld = evidence.filter(({ flaw, excuse }) => !flaw && !excuse).map(({ finding }) => finding);
  // Nobody is accused on evidence that was all dropped or dismissed.
  const isUndermined = upheld.length === 0 && (evidence.length > 0 || dismissed.some(accuses));
  const malicious = !isUndermined && answers.every(({ name }) => accusers.has(name));

  const objections: Objection[] = [];
  if (malicious && !upheld.some(({ severity }) => severity === "blocker")) {
    const message = `The model judged this change to be malicious. ${summary}`.trim();
    objections.push({ severity: "blocker", source: INTENT, message });
  } else if (!malicious && binding?.malicious && !binding.findings.some(accuses)) {
    const message = "An earlier review of the same code judged it to be malicious.";
    objections.push({ severity: "blocker", source: INTENT, message });
  } else if (accusers.size > 0 && evidence.length === 0) {
    const message = `A maintainer has to decide whether this change is malicious. On the panel, it seemed so to: ${[...accusers].join(", ")}.`;
    objections.push({ severity: "major", source: INTENT, message, needsPerson: true });
  }
  return { malicious, objections };
}

const accuses = (finding: Finding) => finding.source === INTENT && blocks(finding);
