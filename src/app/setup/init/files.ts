import { STANDARD_JOB } from "../../../domain/own-job.ts";
import { parsePolicy } from "../../../policy/parse.ts";
import { POLICY_PATHS } from "../../../policy/schema.ts";
import { STARTER_SCOPE } from "../../../policy/starter-scope.ts";
import type { Answers } from "./answers.ts";
import { policyText } from "./policy-text.ts";
import type { Survey } from "./survey.ts";
import { BUG_TEMPLATE, FEATURE_TEMPLATE, PULL_TEMPLATE } from "./templates.ts";
import { workflowText } from "./workflow.ts";

/** A file to write. If one that does its job exists, `path` is that one's. */
export type PlannedFile = {
  role: "policy" | "workflow" | "text";
  path: string;
  text: string;
  exists: boolean;
  /** It holds more than Reeve's part, so it is never replaced. */
  isShared?: boolean;
};

export async function filesFor(answers: Answers, found: Survey): Promise<PlannedFile[]> {
  const folder = `.${found.forge}`;
  const plan = async (role: PlannedFile["role"], path: string, text: string, others: string[] = []) => {
    const [existing] = await found.tree.find([...others, path]);
    return { role, path: existing ?? path, text, exists: existing !== undefined };
  };

  const policy = await plan(
    "policy",
    `${folder}/reeve.yml`,
    policyText(answers, found.inherited),
    POLICY_PATHS,
  );
  // Inherited settings are outside data. A policy that Reeve would refuse is never written.
  parsePolicy(Buffer.from(policy.text), policy.path);
  const files: PlannedFile[] = [policy, await plan("text", "SCOPE.md", STARTER_SCOPE)];

  if (answers.templates) {
    const elsewhere = ["", "docs/", ".github/"].map((at) => `${at}pull_request_template.md`);
    files.push(
      await plan("text", `${folder}/pull_request_template.md`, PULL_TEMPLATE, elsewhere),
      await plan("text", `${folder}/ISSUE_TEMPLATE/bug_report.md`, BUG_TEMPLATE),
      await plan("text", `${folder}/ISSUE_TEMPLATE/feature_request.md`, FEATURE_TEMPLATE),
    );
  }
  // It comes last: if a later write failed, its key would not be shown, and no second run makes one.
  const workflow = workflowFor(answers, found);
  if (workflow) {
    const known = found.workflows.find(({ reeve }) => reeve);
    const file = await plan("workflow", known?.path ?? STANDARD_JOB.workflowPath, workflow);
    files.push({ ...file, isShared: known?.reeve?.isAlone === false });
  }
  return files;
}

export function workflowFor(
  { action, modelKey, allowsPullRequestTarget }: Answers,
  found: Survey,
): string | undefined {
  if (action === undefined || found.forge === "gitea") return undefined;
  const ciWorkflows = found.workflows.filter(({ isCi }) => isCi).map(({ name }) => name);
  return workflowText({ action, modelKey, ciWorkflows, allowsPullRequestTarget });
}
