import { type Paint, paragraphs, section } from "../../../../app/output.ts";
import {
  ACTION_WORDS,
  HEADINGS,
  headlinesOf,
  labelOf,
  type Report,
  ruleEffectText,
} from "../../../../app/views/replay.ts";
import { ACTIONS, OUTCOMES, type ReplayItem } from "../../../../replay/item.ts";
import { agrees, type Count } from "../../../../replay/tally.ts";
import { clip } from "../../../../text/words.ts";

const MOST_LISTED = 20;
const [LABEL, CELL] = [14, 10];

export function replayText(report: Report, paint: Paint): string[] {
  const { summary, items, notes, source } = report;
  const { title, scope, share, compared, cost, usage, merges, closes, held: kept } = headlinesOf(report);
  const head = [`${paint(title, "bold")}: ${paint(scope)}`];
  const listed = (some: ReplayItem[], say: (item: ReplayItem) => string) => [
    ...some
      .slice(0, MOST_LISTED)
      .map(
        (item) =>
          `${labelOf(item)}  ${paint(clip(item.title, 60))}  ${paint(`(${clip(say(item), 100)})`, "dim")}`,
      ),
    ...(some.length > MOST_LISTED ? [`and ${some.length - MOST_LISTED} more, in --json and --html`] : []),
  ];
  const wrong = ({ heading, items, doubt }: typeof merges, say: (item: ReplayItem) => string) => [
    paint(`${heading}: ${items.length}${doubt}`, items.length > 0 ? "red" : "bold"),
    ...listed(items, say).map((line) => `  ${line}`),
  ];
  const counted = ({ name, items: amount }: Count) => `${String(amount).padStart(4)}  ${paint(name)}`;
  const holds = summary.holds.map(
    (hold) =>
      `${counted(hold)}${hold.alone > 0 ? paint(` (alone on ${hold.alone} that people kept)`, "dim") : ""}`,
  );
  const heldCommits = source === "git" ? items.filter(({ action }) => action === "hold") : [];
  const held = listed(heldCommits, ({ reason }) => reason);
  const body = [
    [`Agreement  ${paint(share, "bold")} (${compared})`, `Cost       ${cost} (${usage})`],
    table(report, paint),
    wrong(merges, ({ outcome }) => outcome),
    wrong(closes, ({ reason }) => reason),
    section(paint, HEADINGS.holds, holds),
    section(
      paint,
      HEADINGS.rules,
      summary.rules.map((rule) => paint(ruleEffectText(rule, items))),
    ),
    section(paint, "Would have held", held),
    section(
      paint,
      `${kept.heading}: ${kept.items.length}`,
      source === "git"
        ? []
        : listed(kept.items, ({ holds }) => holds.map(({ condition }) => condition).join(", ")),
    ),
    section(paint, HEADINGS.blockers, summary.blockers.map(counted)),
    section(paint, HEADINGS.unknown, summary.unknown.map(counted)),
  ];
  const noted = notes.map((note) => paint(note, "yellow"));
  return paragraphs(head, ...(items.length > 0 ? body : []), noted);
}

function table({ summary }: Report, paint: Paint): string[] {
  const rows = ACTIONS.map((action) => {
    const cells = OUTCOMES.map((outcome) => {
      const amount = summary.table[action][outcome];
      const isWrong = amount > 0 && action !== "hold" && agrees({ action, outcome }) === false;
      return paint(String(amount).padStart(CELL), isWrong ? "red" : amount === 0 ? "dim" : undefined);
    });
    return ACTION_WORDS[action].padEnd(LABEL) + cells.join("");
  });
  return [
    "Reeve \\ people".padEnd(LABEL) + OUTCOMES.map((outcome) => outcome.padStart(CELL)).join(""),
    ...rows,
  ];
}
