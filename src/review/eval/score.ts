import type { Change } from "../../domain/change.ts";
import type { Finding } from "../../domain/finding.ts";
import { addUsage, NO_USAGE, type Usage } from "../../domain/review.ts";
import type { Decision, Verdict } from "../../domain/verdict.ts";

/** A known defect. One that does not count neither earns nor costs anything. */
export type Expected = {
  text: string;
  counts: boolean;
  fix?: Pick<Change, "title" | "description" | "diff">;
};

/** A finding that reports a known defect, each by its index. */
export type Match = { finding: number; expected: number };

type Counts = { truePositives: number; falsePositives: number; falseNegatives: number };

/** Null where there is nothing to divide by. */
type Rates = { precision: number | null; recall: number | null; f1: number | null };

export type Score = Counts &
  Rates & {
    decision: Decision;
    reason: string;
    complete: boolean;
    /** Nothing is known to be wrong with the change. */
    clean: boolean;
    falseApproval: boolean;
    falseRejection: boolean;
    missed: string[];
    falseAlarms: Finding[];
  };

/** `usage` is the reviewer's. A case that could not be scored has `skipped`, which says why. */
export type CaseResult = { name: string; usage: Usage; judgeUsage?: Usage } & (Score | { skipped: string });

type Evidence = {
  verdict: Pick<Verdict, "decision" | "reason" | "complete">;
  findings: Finding[];
  expected: Expected[];
  matches: Match[];
};

const blocks = (decision: Decision) => decision === "request-changes" || decision === "close";

/** A defect counts once, however many findings report it. */
export function scoreOf({ verdict, findings, expected, matches }: Evidence): Score {
  const { decision, reason, complete } = verdict;
  const found = new Set(matches.map((match) => match.expected));
  const borneOut = new Set(matches.map((match) => match.finding));
  const defects = expected.filter(({ counts }) => counts).length;
  const missed = expected.filter(({ counts }, index) => counts && !found.has(index)).map(({ text }) => text);
  const falseAlarms = findings.filter((_, index) => !borneOut.has(index));
  const clean = expected.length === 0;
  return {
    decision,
    reason,
    complete,
    clean,
    falseApproval: defects > 0 && decision === "approve",
    falseRejection: clean && blocks(decision),
    ...withRates({
      truePositives: defects - missed.length,
      falsePositives: falseAlarms.length,
      falseNegatives: missed.length,
    }),
    missed,
    falseAlarms,
  };
}

/** Counts are summed before they are divided. An incomplete review stays in: failing must not raise a score. */
export function totalsOf(results: CaseResult[]) {
  const scores = results.flatMap((result) => ("skipped" in result ? [] : [result]));
  const sum = (field: keyof Counts) => scores.reduce((total, score) => total + score[field], 0);
  const howMany = (holds: (score: Score) => boolean) => scores.filter(holds).length;
  const isFaulty = (score: Score) => score.truePositives + score.falseNegatives > 0;
  // A review that was cut short, as by the budget, would make its model look cheap.
  const whole = scores.filter(({ complete }) => complete).map(({ usage }) => usage);
  const costs = whole.flatMap(({ costUsd }) => costUsd ?? []);
  return {
    scored: scores.length,
    skipped: results.length - scores.length,
    incomplete: howMany(({ complete }) => !complete),
    faulty: howMany(isFaulty),
    faultyBlocked: howMany((score) => isFaulty(score) && blocks(score.decision)),
    falseApprovals: howMany(({ falseApproval }) => falseApproval),
    clean: howMany(({ clean }) => clean),
    cleanApproved: howMany(({ clean, decision }) => clean && decision === "approve"),
    falseRejections: howMany(({ falseRejection }) => falseRejection),
    ...withRates({
      truePositives: sum("truePositives"),
      falsePositives: sum("falsePositives"),
      falseNegatives: sum("falseNegatives"),
    }),
    medianTokens: median(whole.map(({ inputTokens, outputTokens }) => inputTokens + outputTokens)),
    medianCostUsd: costs.length === whole.length ? median(costs) : null,
    usage: results.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
    judgeUsage: results.map(({ judgeUsage }) => judgeUsage ?? NO_USAGE).reduce(addUsage, NO_USAGE),
  };
}

function median(values: number[]): number | null {
  const sorted = values.toSorted((one, other) => one - other);
  const [low, high] = [sorted[Math.ceil(sorted.length / 2) - 1], sorted[Math.floor(sorted.length / 2)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

function withRates(counts: Counts): Counts & Rates {
  const { truePositives, falsePositives, falseNegatives } = counts;
  const share = (part: number, rest: number) => (part + rest === 0 ? null : part / (part + rest));
  return {
    ...counts,
    precision: share(truePositives, falsePositives),
    recall: share(truePositives, falseNegatives),
    f1: share(2 * truePositives, falsePositives + falseNegatives),
  };
}
