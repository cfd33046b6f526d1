import { newStateKey } from "../../../adapters/store/git-ref/key.ts";
import type { Env } from "../../../domain/env.ts";
import { SCHEDULED_JOB } from "../../../domain/own-job.ts";
import { may } from "../../../policy/abilities.ts";
import type { Policy } from "../../../policy/schema.ts";
import { credentialOf, hasMergeQueue, howToStartCi, OR_MERGE_STALE, STARTS_NO_CI } from "../job-token.ts";
import type { ReevesJob } from "../workflows.ts";
import type { Answers } from "./answers.ts";
import type { Survey } from "./survey.ts";

type Done = {
  answers: Answers;
  found: Survey;
  /** Whether the policy on disk is the one that the answers make. */
  hasPolicy: boolean;
  isWorkflowNew: boolean;
  /** A second key would lock Reeve out of the state that the first one wrote. */
  needsKey: boolean;
  /** As the files have them now. */
  policy: Policy | undefined;
  job: ReevesJob | undefined;
};

/** A sentence, and the lines to copy that go with it. */
type Step = [string, ...string[]];

const KEEP_THE_KEY: Step = [
  "Keep the secret REEVE_STATE_KEY as it is: a new key could not read the state. If you never set it:",
  "openssl rand -base64 32 | gh secret set REEVE_STATE_KEY",
];

const COST: Step = [
  "Mind the minutes if the repository is private. The hourly schedule makes 720 runs a month, and GitHub bills each as a whole minute, however idle: 720 of the Free plan's 2,000 minutes. Each event adds a run. A rarer `cron` costs less, and sees people's reviews later. A public repository pays nothing.",
];

const TOKENS = {
  github: "GITHUB_TOKEN",
  gitea: "GITEA_URL, GITEA_TOKEN",
  gitlab: "GITLAB_URL, GITLAB_TOKEN",
};

const SCHEDULE: Step = [
  "Under Build > Pipeline schedules, add an hourly schedule for the default branch. Each run costs compute minutes on GitLab's own runners.",
];

/** In the order in which they can be done. */
export function nextSteps(done: Done, env: Env): Step[] {
  const { answers, found, isWorkflowNew } = done;
  const hasAction =
    found.forge === "github" &&
    (isWorkflowNew || answers.action !== undefined || found.workflows.some(({ reeve }) => reeve));
  return [
    ...(hasAction ? forAction(done, env) : []),
    ...(answers.image ? forScheduledJob(done) : []),
    ["Say in SCOPE.md what belongs in the project. Until you do, nothing is out of scope."],
    ...(done.hasPolicy ? merging(done) : []),
    ["Commit these files to the default branch, which is the only place Reeve reads them from."],
    ...(answers.image ? [SCHEDULE] : []),
    [
      `Set ${TOKENS[found.forge]} and your model's key, such as ANTHROPIC_API_KEY, and check it all:`,
      "reeve doctor",
    ],
    ...(hasAction || answers.image ? [] : [start(found)]),
  ];
}

function forAction(done: Done, env: Env): Step[] {
  return done.isWorkflowNew
    ? [...secrets(done, env), ...token(done), forks(done.answers), COST]
    : [KEEP_THE_KEY, ...token(done)];
}

function forScheduledJob({ answers: { modelKey }, found: { pipeline } }: Done): Step[] {
  const { path, pipelinePath, environment } = SCHEDULED_JOB;
  const variables: Step = [
    `Under Settings > CI/CD > Variables, add these. Make each protected and masked, for the environment ${environment} alone, or other jobs and merge requests could read it:`,
    "GITLAB_TOKEN: an access token with the scope api and the role Maintainer. A job's own token cannot comment or merge",
    "REEVE_STORE: postgres://USER:PASSWORD@HOST/DATABASE. A job's disk does not last, and trust and blocks would go with it",
    modelKey === "REEVE_MODEL_API_KEY" ? `${modelKey}, with REEVE_MODEL and REEVE_MODEL_BASE_URL` : modelKey,
  ];
  if (pipeline === undefined || pipeline.includes(path)) return [variables];
  return [
    [
      `Add the job to ${pipelinePath}. If that has \`workflow:rules\`, they must let a schedule through:`,
      "include:",
      `  - local: ${path}`,
    ],
    [
      "A schedule starts your other jobs too, deployments included. Put this first in the `rules` of each:",
      '- { if: $CI_PIPELINE_SOURCE == "schedule", when: never }',
    ],
    variables,
  ];
}

function start({ address, forge }: Survey): Step {
  const serve = `reeve serve ${address ? `${address.owner}/${address.name}` : "OWNER/NAME"}`;
  if (forge === "gitlab") {
    return [
      "Start Reeve on a machine of your own. Or, to run it in GitLab CI, push an image built from Reeve's Dockerfile to a registry that you control, and have `init` write the job:",
      serve,
      "reeve init --image REGISTRY/NAME:TAG",
    ];
  }
  if (forge === "gitea") return ["Start Reeve:", serve];
  return [
    "Start Reeve on a machine of your own. Or, to run it in GitHub Actions, push a copy of Reeve to a repository that you control, and have `init` write the workflow:",
    serve,
    "reeve init --action OWNER/REPO@COMMIT",
  ];
}

function secrets({ answers, found: { address }, needsKey }: Done, env: Env): Step[] {
  const site = address?.site.host === "github.com" ? "" : `${address?.site.host}/`;
  const repo = address ? ` --repo ${site}${address.owner}/${address.name}` : "";
  const set = (name: string) => `gh secret set ${name}${repo}`;
  const stateKey: Step = env.REEVE_STATE_KEY?.trim()
    ? [
        "Store the REEVE_STATE_KEY of your environment as a secret:",
        `printenv REEVE_STATE_KEY | ${set("REEVE_STATE_KEY")}`,
      ]
    : [
        "This key encrypts Reeve's state. It is saved nowhere and shown only now, so put it in your password manager. Then paste it into the command below it:",
        newStateKey(),
        set("REEVE_STATE_KEY"),
      ];
  const endpoint = ["REEVE_MODEL", "REEVE_MODEL_BASE_URL"].map((name) => `gh variable set ${name}${repo}`);
  const needsEndpoint = answers.modelKey === "REEVE_MODEL_API_KEY";
  return [
    needsKey ? stateKey : KEEP_THE_KEY,
    needsEndpoint
      ? [
          "Give the workflow its model. For a cloud, its own login action before Reeve's step can replace the key and the address:",
          set(answers.modelKey),
          ...endpoint,
        ]
      : ["Give the workflow its model:", set(answers.modelKey)],
  ];
}

function token({ policy, job, found }: Done): Step[] {
  if (!policy || !job || !may(policy, "merge") || credentialOf(job, undefined) === "given") return [];
  if (hasMergeQueue(found.workflows))
    return [[`${STARTS_NO_CI}, so Reeve cannot use the merge queue with it. ${howToStartCi(job)}`]];
  const { upToDate, updateBranch, noCi } = policy.merge;
  if (!upToDate || !updateBranch || (noCi && !found.hasCi)) return [];
  const problem = `${STARTS_NO_CI}, so Reeve updates no branch with it, and a pull request that falls behind waits for its author.`;
  return [[`${problem} ${howToStartCi(job)} ${OR_MERGE_STALE}`]];
}

function forks({ allowsPullRequestTarget }: Answers): Step {
  return [
    allowsPullRequestTarget
      ? "On a public repository, GitHub blocks pull_request_target until an admin's Actions policy allows it. That policy must list every event in the workflow. Without it, pull requests, from forks too, wait for the end of CI or the schedule."
      : "Pull requests, from forks too, are picked up when CI starts, or else by the schedule. For an answer at once, run `reeve init --pull-request-target` on a terminal and let it replace the workflow. A private repository allows that event, and a public one needs an admin's Actions policy.",
  ];
}

function merging({ answers: { mode, branches, noCi }, found }: Done): Step[] {
  const needs = [
    mode !== "autonomous" && "mode: autonomous",
    branches.length === 0 && "merge.branches: the branches that it may merge into",
    !found.hasCi && !noCi && "merge.noCi: true, if there is no CI (none was found)",
  ].filter((need) => need !== false);
  return needs.length > 0
    ? [["Reeve merges nothing yet. When you want it to, set in the policy:", ...needs]]
    : [];
}
