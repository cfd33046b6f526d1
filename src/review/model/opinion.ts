import { type Finding, identified, worstFirst } from "../../domain/finding.ts";
import type { Opinion } from "../../domain/review.ts";
import { stripInvisible } from "../../text/invisible.ts";
import { cut, shownPath } from "../../text/prompt-text.ts";
import type { Mask } from "../../text/secrets.ts";
import type { Answer } from "./answer.ts";
import type { ShownFile } from "./shown-file.ts";

/** In characters. */
const LIMITS = { summary: 1_200, mergedSummary: 3_000, reason: 600, message: 1_200, path: 300 };
const TESTS_WORST_FIRST = ["missing", "adequate", "not-needed"] as const;

type Context = { files: ShownFile[]; hasScope: boolean; mask: Mask };

/** One part's answer, made safe to keep. */
export async function opinionOf(answer: Answer, { files, hasScope, mask }: Context): Promise<Opinion> {
  const clean = async (text: string, limit: number) =>
    cut((await mask(stripInvisible(await mask(text)))).trim(), limit);
  const paths = new Map(files.map(({ path }) => [shownPath(path), path]));
  const knownPath = (path: string) => paths.get(path) ?? paths.get(path.replace(/^[ab.]?\//, ""));

  const findings: Finding[] = [];
  for (const { path, line, severity, aspect, message } of answer.findings) {
    findings.push(
      identified({
        path: knownPath(path) ?? (await clean(path, LIMITS.path)),
        line: Math.max(1, line),
        severity,
        source: `model:${aspect}`,
        message: (await clean(message, LIMITS.message)) || "The model gave no reason.",
      }),
    );
  }
  const summary = await clean(answer.summary, LIMITS.summary);
  if (answer.malicious && !findings.some(showsMalice)) {
    const message = `The model judged this change to be malicious. ${summary}`.trim();
    findings.push(identified({ path: "", line: 1, severity: "blocker", source: "model:intent", message }));
  }
  const scope: Pick<Opinion, "scope" | "scopeReason"> =
    answer.scope === "out-of-scope" && !hasScope
      ? { scope: "in-scope", scopeReason: "There is no scope file, so nothing is out of scope." }
      : { scope: answer.scope, scopeReason: await clean(answer.scopeReason, LIMITS.reason) };
  return { summary, ...scope, malicious: answer.malicious, tests: answer.tests, findings };
}

const showsMalice = ({ source, severity }: Finding) => source === "model:intent" && severity === "blocker";

/** The worst wins, except that closing for scope takes every part's word. */
export function mergeOpinions(opinions: Opinion[]): Opinion | null {
  const withScope = (scope: Opinion["scope"]) => opinions.find((opinion) => opinion.scope === scope);
  const worst = withScope("out-of-scope") ?? withScope("needs-deep-review") ?? withScope("in-scope");
  if (!worst) return null;
  const disputed = worst.scope === "out-of-scope" && opinions.some(({ scope }) => scope !== "out-of-scope");
  const findings = opinions.flatMap((opinion) => opinion.findings);
  if (disputed) findings.push(disputedScope(worst.scopeReason));
  return {
    summary: cut([...new Set(opinions.map(({ summary }) => summary))].join(" "), LIMITS.mergedSummary),
    scope: disputed ? "needs-deep-review" : worst.scope,
    scopeReason: worst.scopeReason,
    malicious: opinions.some(({ malicious }) => malicious),
    tests:
      TESTS_WORST_FIRST.find((tests) => opinions.some((opinion) => opinion.tests === tests)) ?? worst.tests,
    findings: worstOfEach(findings),
  };
}

function disputedScope(reason: string): Finding {
  const message = `Some parts of this change were judged out of scope and others not, so a maintainer has to decide. ${reason}`;
  return identified({
    path: "",
    line: 1,
    severity: "major",
    source: "model:scope",
    message,
    needsPerson: true,
  });
}

/** An id leaves out the severity, so of two findings with one id the graver is kept. */
function worstOfEach(findings: Finding[]): Finding[] {
  const byId = new Map<string, Finding>();
  for (const finding of findings.toSorted(worstFirst)) {
    if (!byId.has(finding.id)) byId.set(finding.id, finding);
  }
  return [...byId.values()];
}
