import type { BranchRequirements, SetupProblem } from "../../../adapters/forge/inspection.ts";
import type { MergeMethod } from "../../../adapters/forge/port.ts";
import { isVerdictName, VERDICT_CHECK } from "../../../domain/own.ts";
import { may } from "../../../policy/abilities.ts";
import type { Policy } from "../../../policy/schema.ts";
import type { CiEvidence } from "./ci.ts";
import type { WorkflowFacts } from "./workflow.ts";

export type MergeFacts = {
  policy: Policy;
  appId: string | undefined;
  isPaused: boolean;
  hasModel: boolean;
  hasAccess: boolean;
  ci: CiEvidence;
  hasSoundWorkflow: boolean;
  workflows: WorkflowFacts;
  mergeMethods: MergeMethod[] | undefined;
  /** The branches that exist and that the policy allows. */
  targets: ({ branch: string } & BranchRequirements)[];
  defaultBranch: string;
};

/** `isChoice`: maintainers often mean it to be so. */
type Problem = SetupProblem & { isChoice?: true };

/** What keeps every pull request, however good, from merging with no person. */
export function mergeProblems(facts: MergeFacts): Problem[] {
  const perTarget = facts.targets.map((target) => onBranch(target, facts));
  // One branch that can take a merge is enough.
  const onBranches = perTarget.every((problems) => problems.length > 0) ? perTarget.flat() : [];
  return [...inPolicy(facts), ...capsOfZero(facts.policy), ...inSetUp(facts), ...onBranches];
}

const when = (holds: boolean, problem: Problem) => (holds ? [problem] : []);

/** Whether a merge needs a check that no setting names, so that only a sight of one shows that it will come. */
export function needsUnnamedCi({ policy: { merge }, targets }: MergeFacts): boolean {
  const required = targets.flatMap(({ checks }) => checks.map(({ name }) => name));
  return !merge.noCi && [...merge.requiredChecks, ...required].every(isVerdictName);
}

function inPolicy(facts: MergeFacts): Problem[] {
  const { policy, targets, defaultBranch, ci, mergeMethods, workflows } = facts;
  const { method = "squash", requiredChecks } = policy.merge;
  const isSwitchedOff = policy.abilities.merge === false;
  return [
    ...when(!may(policy, "merge"), {
      problem: isSwitchedOff
        ? "`abilities.merge` is off."
        : `The mode is ${policy.mode}, in which Reeve does not merge.`,
      cure: isSwitchedOff
        ? "To let Reeve merge, switch it on."
        : "To let Reeve merge, set `mode: autonomous`.",
      isChoice: true,
    }),
    ...when(targets.length === 0, {
      problem: "`merge.branches` allows no branch that exists.",
      cure: `Add one, such as ${defaultBranch}. main, production and their like count only when named in full.`,
    }),
    ...when(ci === "absent" && needsUnnamedCi(facts), {
      problem: "No CI has reported on the latest pull requests, and a commit with no checks waits.",
      cure: "Add CI, or set `merge.noCi: true`. If it is set up elsewhere, name it in `merge.requiredChecks`.",
    }),
    ...requiringOwnJob("`merge.requiredChecks`", requiredChecks, workflows),
    ...when(mergeMethods?.includes(method) === false, {
      problem: `The repository does not allow the method ${method}.`,
      cure: `Allow it in the repository's settings, or set \`merge.method\` to one of: ${mergeMethods?.join(", ")}.`,
    }),
  ];
}

function requiringOwnJob(who: string, required: string[], { ownJobs }: WorkflowFacts): Problem[] {
  const own = ownJobs.find((job) => required.some((name) => name.toLowerCase() === job.toLowerCase()));
  return when(own !== undefined, {
    problem: `${who} requires Reeve's own job, ${own}, which is still running when it would merge.`,
    cure: `Require "${VERDICT_CHECK}" instead.`,
  });
}

function capsOfZero({ merge: { maxPerDay, maxLines, maxFiles }, budget }: Policy): Problem[] {
  const { callsPerDay, callsPerAuthorPerDay, dollarsPerDay, dollarsPerAuthorPerDay, dollarsPerReview } =
    budget;
  const sections = {
    merge: { maxPerDay, maxLines, maxFiles },
    budget: { callsPerDay, callsPerAuthorPerDay, dollarsPerDay, dollarsPerAuthorPerDay, dollarsPerReview },
  };
  return Object.entries(sections).flatMap(([section, caps]) =>
    Object.entries(caps).flatMap(([key, cap]) =>
      when(cap === 0, {
        problem: `\`${section}.${key}\` is 0.`,
        cure: "Raise it, or remove it for the default.",
      }),
    ),
  );
}

function inSetUp({ isPaused, hasModel, hasAccess, hasSoundWorkflow, workflows }: MergeFacts): Problem[] {
  return [
    ...when(isPaused, { problem: "Reeve is paused.", cure: "Run `reeve resume`." }),
    ...when(!hasModel, {
      problem: "No working model is there to approve a change.",
      cure: "See to the model first.",
    }),
    ...when(!hasAccess, {
      problem: "The token cannot do all that it takes.",
      cure: "See to the token first.",
    }),
    ...when(!hasSoundWorkflow, { problem: "The workflow has a fault.", cure: "See to the workflow first." }),
    ...when(workflows.isDryRun, {
      problem: "The workflow makes a dry run, which writes nothing.",
      cure: "To let Reeve act, remove `dry-run`.",
      isChoice: true,
    }),
  ];
}

function onBranch(
  { branch, checks, approvals = 0, barsReeve = false, needsPipeline = false }: MergeFacts["targets"][number],
  { policy, appId, workflows, ci }: MergeFacts,
): Problem[] {
  const verdicts = checks.filter(({ name }) => isVerdictName(name));
  const required = checks.map(({ name }) => name);
  return [
    ...requiringOwnJob(branch, required, workflows),
    ...when(barsReeve, {
      problem: `Reeve's account may not merge into ${branch}.`,
      cure: "Allow it or its role in the branch's protection.",
    }),
    ...when(needsPipeline && policy.merge.noCi && ci !== "found", {
      problem: `${branch} requires a passing pipeline, and no CI makes one.`,
      cure: 'Add CI, or turn off "Pipelines must succeed".',
    }),
    ...when(approvals > (may(policy, "approve") ? 1 : 0), {
      problem: `${branch} requires approving reviews (${approvals}) that Reeve cannot give, so each merge waits for a person.`,
      cure: "If that is not meant, require at most one and set `abilities.approve: true`.",
      isChoice: true,
    }),
    ...when(verdicts.length > 0 && !may(policy, "check"), {
      problem: `${branch} requires Reeve's verdict, which the policy does not let it publish.`,
      cure: "Set `abilities.check: true`, or stop requiring the check.",
    }),
    ...when(
      verdicts.some((check) => check.appId !== undefined && check.appId !== appId),
      {
        problem: `${branch} requires the verdict from an App that Reeve is not running as here.`,
        cure: "Run Reeve as that App, or change the branch's rule.",
      },
    ),
  ];
}
