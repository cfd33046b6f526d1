import type { EvalReport } from "../../../app/eval/eval.ts";
import { type Colour, type Paint, paragraphs } from "../../../app/output.ts";
import { placeText } from "../../../domain/place.ts";
import type { Usage } from "../../../domain/review.ts";
import type { CaseResult, Score } from "../../../review/eval/score.ts";
import { clip, count } from "../../../text/words.ts";

const COLUMNS = ["Named", "Missed", "Other", "Tokens", "Cost"];
const COLUMN_WIDTH = 9;
const LONGEST_NOTE = 200;

type Scored = EvalReport["others"][number];

/** The figures are last, where a terminal leaves them in view, with a column for each model. */
export function evalText(report: EvalReport, paint: Paint): string[] {
  const models = [report, ...report.others];
  const columns = models.map((scored) => figuresOf(scored, report.judge !== null));
  const widths = columns.map((figures) => Math.max(...figures.map(([, value]) => value.length)));
  const figures = (columns[0] ?? []).map(([name], row): Figure => {
    const cells = columns.map((column, index) => (column[row]?.[1] ?? "").padEnd(widths[index] ?? 0));
    return [name, cells.join("   ").trimEnd()];
  });
  const lines = (all: Figure[]) => all.map(([name, value]) => name.padEnd(18) + paint(value));
  return paragraphs(
    ...models.map(({ model, cases }) => casesText(models.length > 1 ? model : "Case", cases, paint)),
    lines(figures),
    lines(setUpOf(report)),
  );
}

function casesText(heading: string, cases: CaseResult[], paint: Paint): string[] {
  const width = cases.reduce((widest, { name }) => Math.max(widest, name.length), heading.length);
  const row = (name: string, cells: string[]) =>
    name.padEnd(width) + cells.map((cell) => cell.padStart(COLUMN_WIDTH)).join("");
  return [
    paint(`${row(heading, COLUMNS)}  Result`, "bold"),
    ...cases.flatMap((result) => [
      `${paint(row(result.name, cellsOf(result)))}  ${paint(...outcomeOf(result))}`,
      ...notesOn(result).map((note) => `  ${paint(clip(note, LONGEST_NOTE), "dim")}`),
    ]),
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
    ...result.falseAlarms.map(({ message, ...at }) => `other: ${at.path && `${placeText(at)} `}${message}`),
  ];
}

type Figure = [name: string, value: string];

function setUpOf({ labelledBy = [], benchmark, judge }: EvalReport): Figure[] {
  const figures: Figure[] = [];
  if (labelledBy.length > 0) figures.push(["Labelled by", labelledBy.join("; ")]);
  const judging: Figure[] = judge === null ? [] : [["Judge", judge]];
  if (!benchmark) return [...figures, ...judging];
  const { name, url, keySize, inProfile, hasCategories, profile } = benchmark;
  const reach = hasCategories ? `${inProfile} of them` : "all of them, as this key has no categories";
  return [
    ...figures,
    ["Benchmark", `${name}, ${url}`],
    ["Key", count(keySize, "expected comment")],
    ["Profile", `${profile}: ${reach}`],
    ...judging,
  ];
}

function figuresOf({ model, totals }: Scored, isJudged: boolean): Figure[] {
  const { truePositives: found, falsePositives, falseNegatives, medianTokens, medianCostUsd } = totals;
  const faulty = count(totals.faulty, "faulty change");
  const figures: Figure[] = [
    ["Model", model],
    ["Bugs named", `${found} of ${count(found + falseNegatives, "defect")}`],
    ["Bugs blocked", `${totals.faultyBlocked} of ${faulty}`],
    [
      "Clean blocked",
      `${totals.falseRejections} of ${count(totals.clean, "clean change")} (${totals.cleanApproved} approved)`,
    ],
    ["Median tokens", medianTokens === null ? "n/a" : Math.round(medianTokens).toLocaleString("en")],
    ["Median cost", medianTokens === null ? "n/a" : costText(medianCostUsd)],
    ["False approvals", `${totals.falseApprovals} of ${faulty}`],
    ["Precision", `${percent(totals.precision)} (${found} of ${count(found + falsePositives, "finding")})`],
    ["Recall", `${percent(totals.recall)} (${found} of ${count(found + falseNegatives, "defect")})`],
    ["F1", percent(totals.f1)],
    ["Cases", `${totals.scored} scored, ${totals.skipped} skipped`],
    ["Incomplete", count(totals.incomplete, "review")],
    [
      "Tokens",
      `${totals.usage.inputTokens.toLocaleString("en")} in, ${totals.usage.outputTokens.toLocaleString("en")} out`,
    ],
    ["Cost of reviews", usageText(totals.usage)],
  ];
  return isJudged ? [...figures, ["Cost of judging", usageText(totals.judgeUsage)]] : figures;
}

const percent = (share: number | null) => (share === null ? "n/a" : `${(share * 100).toFixed(1)}%`);

const dollars = (amount: number) => `$${amount.toFixed(4)}`;

const costText = (amount: number | null) => (amount === null ? "price unknown" : dollars(amount));

const usageText = ({ calls, costUsd }: Usage) => `${costText(costUsd)}, ${count(calls, "call")}`;
