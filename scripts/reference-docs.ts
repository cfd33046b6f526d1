import { VARIABLES } from "../src/app/variables.ts";
import { ISSUE_COMMANDS } from "../src/issues/commands.ts";
import type { RuleId } from "../src/policy/rule-settings.ts";
import { COMMANDS } from "../src/pulls/commands/list.ts";
import { CONDITION_DESCRIPTIONS } from "../src/pulls/gate/descriptions.ts";
import { RULES, type Weight } from "../src/review/rules/all.ts";
import { RULE_DESCRIPTIONS } from "../src/review/rules/descriptions.ts";
import { generatedFrom, table } from "./generated-page.ts";

const code = (text: string) => `\`${text}\``;
const page = (title: string, source: string, ...parts: string[]) =>
  `${[`# ${title}`, generatedFrom(source), ...parts].join("\n\n")}\n`;

const gate = () =>
  page(
    "The gate",
    "src/pulls/gate/descriptions.ts",
    `Reeve [merges](pull-requests.md) only when every condition passes, and whatever is unknown waits. \`reeve explain\`
shows each by the name below. Only a merge by Reeve is held by \`branch\`, \`store\` and \`daily-cap\`.`,
    table(
      ["Condition", "What it asks", "What lifts it"],
      Object.entries(CONDITION_DESCRIPTIONS).map(([name, { asks, lifts }]) => [code(name), asks, lifts]),
    ),
  );

const spelled = (name: string, usage?: string) => code(["/reeve", name, usage].filter(Boolean).join(" "));
const listed = (commands: { name: string }[]) => commands.map(({ name }) => code(name)).join(", ");

function commentCommands(): string {
  const onPulls = [...COMMANDS.values()];
  return page(
    "Comment commands",
    "src/pulls/commands and src/issues/commands.ts",
    `Start a line of a new comment with the command. Reeve reacts with 👍 if it takes it and with 😕 if not, and tells a
maintainer or the author why. A maintainer is anyone who has write access at that moment.

One command counts in each comment: a \`hold\` or a \`stop\`, or else the first. None counts from a bot, or in a quote, a
list or code. Other words in the comment are [read like any comment](status.md).`,
    "## On a pull request",
    table(
      ["Command", "Who may give it", "What it does"],
      onPulls.map(({ name, usage, isOpenToAuthor, help, details = "" }) => [
        spelled(name, usage),
        isOpenToAuthor ? "Maintainers, the author" : "Maintainers",
        `${help} ${details}`.trim(),
      ]),
    ),
    `- These count only in an ordinary comment, not in a review or a thread, and only for the commit, target and description that stood when they were written: ${listed(onPulls.filter(({ isBound }) => isBound))}.
- Only these count in an edited comment: ${listed(onPulls.filter(({ countsIfEdited }) => countsIfEdited))}.`,
    "## On an issue",
    table(
      ["Command", "Who may give it", "What it does"],
      Object.entries(ISSUE_COMMANDS).map(([name, { usage, help }]) => [
        spelled(name, usage),
        "Maintainers",
        help,
      ]),
    ),
  );
}

const WEIGHTS: Record<Weight, string> = {
  blocker: "## Blockers\n\nA blocker requests changes. A maintainer lifts it with `/reeve approve`.",
  "needs-person": "## Needs a person\n\nThe pull request waits for a maintainer.",
  advice: "## Advice\n\nAdvice holds nothing up.",
};

const rules = () =>
  page(
    "Built-in rules",
    "src/review/rules/descriptions.ts",
    `The rules run on every [review](review.md), need no key, and cannot be overruled by a model. They report only what a
change introduces, at most five times for each rule and file. Switch one off, or scope it, in the [policy](policy.md#rules):

\`\`\`yaml
rules:
  missing-tests: false
  secret:
    ignore: ["test/fixtures/**"]
\`\`\``,
    ...Object.entries(WEIGHTS).flatMap(([weight, introduction]) => [
      introduction,
      table(
        ["Rule", "Flags", "Stays quiet on", "Limits"],
        Object.entries(RULE_DESCRIPTIONS)
          .filter(([id]) => RULES[id as RuleId].weight === weight)
          .map(([id, { flags, spares, limits = "" }]) => [code(id), flags, spares, limits]),
      ),
    ]),
  );

const environment = () =>
  page(
    "Environment variables",
    "src/app/variables.ts",
    "Endpoints, keys and the sandbox come from the environment, and never from a repository. Everything else is in the\n[policy](policy.md).",
    ...VARIABLES.flatMap(({ heading, rows }) => [
      `## ${heading}`,
      table(
        ["Variable", "Meaning"],
        rows.map(([names, meaning]) => [names.split(" ").map(code).join(", "), meaning]),
      ),
    ]),
  );

/** The generated files, by path. */
export function referenceDocs(): Record<string, string> {
  return {
    "docs/gate.md": gate(),
    "docs/comment-commands.md": commentCommands(),
    "docs/rules.md": rules(),
    "docs/environment.md": environment(),
  };
}
