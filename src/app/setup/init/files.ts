import { UsageError } from "../../../domain/errors.ts";
import { SCHEDULED_JOB, STANDARD_JOB } from "../../../domain/own-job.ts";
import { parsePolicy } from "../../../policy/parse.ts";
import { POLICY_PATHS } from "../../../policy/schema.ts";
import { STARTER_SCOPE } from "../../../policy/starter-scope.ts";
import type { Answers } from "./answers.ts";
import { jobText } from "./gitlab-job.ts";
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
  refuseOtherForgesFlag(answers, found);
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

  if (answers.templates && found.forge === "gitlab") {
    // GitLab would show the front matter as text.
    const bare = (text: string) => text.replace(/^---.*?---\s*/s, "");
    files.push(
      await plan("text", `${folder}/merge_request_templates/Default.md`, PULL_TEMPLATE),
      await plan("text", `${folder}/issue_templates/Bug.md`, bare(BUG_TEMPLATE)),
      await plan("text", `${folder}/issue_templates/Feature.md`, bare(FEATURE_TEMPLATE)),
    );
  } else if (answers.templates) {
    const elsewhere = ["", "docs/", ".github/"].map((at) => `${at}pull_request_template.md`);
    files.push(
      await plan("text", `${folder}/pull_request_template.md`, PULL_TEMPLATE, elsewhere),
      await plan("text", `${folder}/ISSUE_TEMPLATE/bug_report.md`, BUG_TEMPLATE),
      await plan("text", `${folder}/ISSUE_TEMPLATE/feature_request.md`, FEATURE_TEMPLATE),
    );
  }
  if (answers.image !== undefined) {
    const { path, pipelinePath, pipeline } = SCHEDULED_JOB;
    files.push(await plan("text", path, jobText(answers.image, found.pipeline)), {
      ...(await plan("text", pipelinePath, pipeline)),
      isShared: true,
    });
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

function refuseOtherForgesFlag({ action, image }: Answers, { forge }: Survey): void {
  if (forge === "gitlab" && action !== undefined)
    throw new UsageError({ place: "--action", problem: "GitLab runs no actions", cure: "Use --image." });
  if (forge !== "gitlab" && image !== undefined) {
    const cure = "Leave it out, or add --forge gitlab.";
    throw new UsageError({ place: "--image", problem: "it is for a job of GitLab CI", cure });
  }
}

export function workflowFor(
  { action, modelKey, allowsPullRequestTarget }: Answers,
  found: Survey,
): string | undefined {
  if (action === undefined || found.forge !== "github") return undefined;
  const ciWorkflows = found.workflows.filter(({ isCi }) => isCi).map(({ name }) => name);
  return workflowText({ action, modelKey, ciWorkflows, allowsPullRequestTarget });
}
