import { stringify } from "yaml";
import { forTerminal } from "../../../text/terminal.ts";
import { clip } from "../../../text/words.ts";
import { subjectOf } from "./mentions.ts";
import type { MinedBug, MinedCase } from "./mine.ts";

type Mined = { cases: MinedCase[]; repository: string; tip: string; cleanDays: number };

const ID_IN_A_NAME = 10;

/** The text of a file of cases, with the evidence for each label in a comment. */
export function caseFileText({ cases, repository, tip, cleanDays }: Mined): string {
  const labelledBy = `reeve mine, from commit messages and git blame up to ${tip.slice(0, ID_IN_A_NAME)}`;
  return [
    "# These labels are mined, and nobody has checked them. Correct or delete those that are wrong.",
    "# A bug: a later fix or revert named the commit. Its lines are those that the fix changed, by git blame.",
    `# Clean (bugs: []): no later commit named it, and no fix changed its lines within ${cleanDays} days.`,
    ...yamlLines({ labelledBy, repository }),
    "cases:",
    ...cases.flatMap((one) => [...caseLines(one).map((line) => `  ${line}`), ""]),
  ].join("\n");
}

function caseLines({ commit, bugs }: MinedCase): string[] {
  const name = `${bugs.length > 0 ? "bug" : "clean"}-${commit.id.slice(0, ID_IN_A_NAME)}`;
  return [
    `# ${commit.at.slice(0, "YYYY-MM-DD".length)} ${oneLine(subjectOf(commit.message))}`,
    ...yamlLines([{ name, commit: commit.id }]),
    bugs.length > 0 ? "  bugs:" : "  bugs: []",
    ...bugs.flatMap(bugLines).map((line) => `    ${line}`),
  ];
}

function bugLines({ fix, words, place, doubt }: MinedBug): string[] {
  const lines = place && (place.first === place.last ? place.first : `${place.first}-${place.last}`);
  const bug = { fixedBy: fix.id, note: oneLine(subjectOf(fix.message)), path: place?.path, lines };
  return [
    `# The fix says: ${oneLine(words)}`,
    ...(doubt ? [`# Doubtful: ${doubt}.`] : []),
    ...yamlLines([bug]),
  ];
}

const yamlLines = (value: unknown) => stringify(value, { lineWidth: 0 }).trimEnd().split("\n");

const oneLine = (text: string) => clip(forTerminal(text).replace(/\s+/g, " "), 200);
