import type { EvalReport } from "../../../app/eval/eval.ts";
import type { Colour, Paint } from "../../../app/output.ts";
import type { Usage } from "../../../domain/review.ts";
import type { CaseResult, Score } from "../../../review/eval/score.ts";
import { clip, count } from "../../../text/words.ts";

const COLUMNS = ["Found", "Missed", "False", "Tokens", "Cost"];
const COLUMN_WIDTH = 9;
const LONGEST_NOTE = 200;

export function evalText(report: EvalReport, paint: Paint): string[] {
  const width = report.cases.reduce((widest, { name }) => Math.max(widest, name.length), "Case".length);
  const row = (name: string, cells: string[]) =>
    name.padEnd(width) + cells.map((cell) => cell.padStart(COLUMN_WIDTH)).join("");
  return [
    paint(`${row("Case", COLUMNS)}  Result`, "bold"),
    ...report.cases.flatMap((result) => [
      `${paint(row(result.name, cellsOf(result)))}  ${paint(...outcomeOf(result))}`,
      ...notesOn(result).map((note) => `  ${paint(clip(note, LONGEST_NOTE), "dim")}`),
    ]),
    "",
    ...[...setUpOf(report), ...figuresOf(report)].map(([name, value]) => name.padEnd(18) + paint(value)),
  ];
}

function cellsOf(result: CaseResult): string[] {
  const { inputTokens, outputTokens, costUsd } = result.usage;
  const counts =
    "skipped" in result
      ? ["-", "-", "-"]
      : [result.truePositives, result.falseNegatives, result.falsePositives];
  const cost = costUsd === null ? "unknown" : dollars(costUsd);
  return [...counts.map(String), (inputTokens + outputTokens).toLocaleString("en"), cost];
}

function outcomeOf(result: CaseResult): [string, Colour?] {
  if ("skipped" in result) return ["skipped", "yellow"];
  if (result.falseApproval) return ["false approval", "red"];
  if (result.falseRejection) return ["false rejection", "red"];
  return result.complete ? [result.decision] : ["incomplete", "yellow"];
}

function notesOn(result: Score | { skipped: string }): string[] {
  if ("skipped" in result) return [result.skipped];
  if (!result.complete) return [result.reason];
  return [
    ...result.missed.map((text) => `missed: ${text}`),
    ...result.falseAlarms.map(({ path, line, message }) => `false: ${path && `${path}:${line} `}${message}`),
  ];
}

type Figure = [name: string, value: string];

function setUpOf({ model, labelledBy = [], benchmark }: EvalReport): Figure[] {
  const figures: Figure[] = [["Model", model]];
  if (labelledBy.length > 0) figures.push(["Labelled by", labelledBy.join("; ")]);
  if (!benchmark) return figures;
  const { name, url, keySize, inProfile, hasCategories, profile, judge } = benchmark;
  const reach = hasCategories ? `${inProfile} of them` : "all of them, as this key has no categories";
  return [
    ...figures,
    ["Benchmark", `${name}, ${url}`],
    ["Key", count(keySize, "expected comment")],
    ["Profile", `${profile}: ${reach}`],
    ["Judge", judge],
  ];
}

function figuresOf({ totals, benchmark }: EvalReport): Figure[] {
  const { truePositives: found, falsePositives, falseNegatives } = totals;
  const figures: Figure[] = [
    ["Cases", `${totals.scored} scored, ${totals.skipped} skipped`],
    ["Incomplete", count(totals.incomplete, "review")],
    ["Precision", `${percent(totals.precision)} (${found} of ${count(found + falsePositives, "finding")})`],
    ["Recall", `${percent(totals.recall)} (${found} of ${count(found + falseNegatives, "defect")})`],
    ["F1", percent(totals.f1)],
    ["False approvals", `${totals.falseApprovals} of ${count(totals.faulty, "faulty change")}`],
    [
      "False rejections",
      `${totals.falseRejections} of ${count(totals.clean, "clean change")} (${totals.cleanApproved} approved)`,
    ],
    ["Cost of reviews", usageText(totals.usage)],
  ];
  return benchmark ? [...figures, ["Cost of judging", usageText(totals.judgeUsage)]] : figures;
}

const percent = (share: number | null) => (share === null ? "n/a" : `${(share * 100).toFixed(1)}%`);

const dollars = (amount: number) => `$${amount.toFixed(4)}`;

function usageText({ calls, inputTokens, outputTokens, costUsd }: Usage): string {
  const tokens = `${count(inputTokens, "token")} in, ${outputTokens.toLocaleString("en")} out`;
  return `${count(calls, "call")}, ${tokens}, ${costUsd === null ? "price unknown" : dollars(costUsd)}`;
}
