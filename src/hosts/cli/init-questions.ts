import type { Readable, Writable } from "node:stream";
import { confirm, isCancel, select, text } from "@clack/prompts";
import { PROVIDERS } from "../../adapters/model/providers.ts";
import { type Answers, branchesIn, type InitOptions } from "../../app/setup/init/answers.ts";
import { workflowFor } from "../../app/setup/init/files.ts";
import { jobText } from "../../app/setup/init/gitlab-job.ts";
import type { Questions } from "../../app/setup/init/init.ts";
import type { Survey } from "../../app/setup/init/survey.ts";
import { hasMergeQueue, RISK_OF_STALE_MERGES, STARTS_NO_CI } from "../../app/setup/job-token.ts";
import { UsageError } from "../../domain/errors.ts";

const MODES: { value: Answers["mode"]; hint: string }[] = [
  { value: "shadow", hint: "only record what it would do" },
  { value: "assist", hint: "comment, label and recommend" },
  { value: "autonomous", hint: "also merge and close" },
];

/** Each value is that of `merge.upToDate`. */
const TOKENS = [
  { value: true, label: "a GitHub App or a personal token", hint: "you set its secrets afterwards" },
  { value: false, label: `the job's token, and \`merge.upToDate: false\`: ${RISK_OF_STALE_MERGES}` },
];

type Terminal = { input: Readable; output: Writable };

export const questionsOn = (terminal: Terminal, options: InitOptions): Questions => ({
  answers: (defaults, found) => ask(terminal, defaults, options, found),
  mayReplace: (path) => askYes(terminal, `Replace ${path}?`),
});

/** Asks what no flag has answered. */
async function ask(
  terminal: Terminal,
  defaults: Answers,
  options: InitOptions,
  found: Survey,
): Promise<Answers> {
  const answers = { ...defaults };
  if (options.mode === undefined) {
    const message = "How much should Reeve do?";
    answers.mode = await answerTo(
      select({ ...terminal, message, options: MODES, initialValue: defaults.mode }),
    );
  }
  if (options.mergeInto === undefined) {
    const message = "Which branches may Reeve merge into? (such as main, release/*; empty for none)";
    const parse = (typed: string) => branchesIn([typed]);
    answers.branches = parse(await askText(terminal, message, parse));
  }
  if (!options.withoutCi && !found.hasCi && answers.branches.length > 0) {
    answers.noCi = await askYes(terminal, "No CI was found. May a commit with no checks merge?");
  }
  if (found.forge === "github")
    Object.assign(answers, await askAboutWorkflow(terminal, defaults, options, found));
  if (found.forge === "gitlab" && defaults.image === undefined) {
    const message = "Where is your image of Reeve? (REGISTRY/NAME:TAG; empty for no CI job)";
    answers.image = (await askText(terminal, message, (typed) => jobText(typed, undefined))) || undefined;
  }
  const hasWorkflow = answers.action && found.forge === "github";
  // Where there is a merge queue, nothing but another token helps, and the next steps say so.
  if (hasWorkflow && answers.mode === "autonomous" && !answers.noCi && !hasMergeQueue(found.workflows)) {
    const message = `${STARTS_NO_CI}, so Reeve cannot update a branch with it. What should it use?`;
    answers.upToDate = await answerTo(select({ ...terminal, message, options: TOKENS }));
  }
  answers.templates ||= await askYes(terminal, "Add templates for pull requests and issues?");
  return answers;
}

async function askAboutWorkflow(
  terminal: Terminal,
  defaults: Answers,
  options: InitOptions,
  found: Survey,
): Promise<Partial<Answers>> {
  const message = "Where is your copy of Reeve on GitHub? (OWNER/REPO@REF; empty for no workflow)";
  const action =
    defaults.action ??
    (await askText(terminal, message, (typed) => workflowFor({ ...defaults, action: typed }, found)));
  if (!action) return {};
  const keys = PROVIDERS.filter(({ cloud }) => !cloud).map(({ id, service }) => ({
    value: service?.keyVariable ?? "REEVE_MODEL_API_KEY",
    label: service ? id : `${id}, or a cloud`,
  }));
  return {
    action,
    modelKey: options.provider
      ? defaults.modelKey
      : await answerTo(
          select({ ...terminal, message: "Whose model?", options: keys, initialValue: defaults.modelKey }),
        ),
    allowsPullRequestTarget:
      options.pullRequestTarget ??
      (await askYes(terminal, "Is the repository private, or has an admin allowed pull_request_target?")),
  };
}

function askYes(terminal: Terminal, message: string): Promise<boolean> {
  return answerTo(confirm({ ...terminal, message, initialValue: false }));
}

/** Asks again for as long as `check` refuses the answer. An empty one always passes. */
async function askText(
  terminal: Terminal,
  message: string,
  check: (typed: string) => unknown,
): Promise<string> {
  const validate = (typed = "") => {
    try {
      if (typed.trim()) check(typed.trim());
      return undefined;
    } catch (error) {
      if (error instanceof UsageError) return `${error.problem}. ${error.cure}`;
      throw error;
    }
  };
  return (await answerTo(text({ ...terminal, message, validate, defaultValue: "" }))).trim();
}

async function answerTo<T>(question: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await question;
  if (isAnswer(answer)) return answer;
  throw new UsageError({ place: "init", problem: "it was cancelled", cure: "Nothing was written." });
}

const isAnswer = <T>(answer: T): answer is Exclude<T, symbol> => !isCancel(answer);
