import { UsageError } from "../../../domain/errors.ts";
import { MARKER_START, VERDICT_CHECK } from "../../../domain/own.ts";
import { STANDARD_JOB } from "../../../domain/own-job.ts";

export type WorkflowOptions = {
  /** `OWNER/REPO@REF`. */
  action: string;
  /** The name of the secret that holds the model's key. It is one of Reeve's own, and never typed in. */
  modelKey: string;
  /** The names of the workflows whose runs Reeve waits for. */
  ciWorkflows: string[];
  allowsPullRequestTarget: boolean;
};

const ACTION = /^\w[\w.-]*\/[\w.-]+@\w[\w./-]*$/;
const PINNED = /@[0-9a-f]{40}$/;
const NAME = "Reeve";
const [HOURLY, HALF_PAST] = ["17 * * * *", "47 * * * *"];

const KEY_INPUTS = new Map([
  ["ANTHROPIC_API_KEY", "anthropic-api-key"],
  ["OPENAI_API_KEY", "openai-api-key"],
  ["GOOGLE_GENERATIVE_AI_API_KEY", "google-api-key"],
]);

export const PERMISSIONS = [
  { scope: "actions", level: "read", use: "tell its own job from CI" },
  { scope: "checks", level: "read", use: "read CI's results" },
  { scope: "contents", level: "write", use: "merge, and keep its state on a git ref" },
  { scope: "issues", level: "write", use: "answer and label issues" },
  { scope: "pull-requests", level: "write", use: "review and label pull requests" },
  { scope: "statuses", level: "write", use: "publish the verdict" },
];

const expression = (text: string) => `\${{ ${text} }}`;

/** The text of `.github/workflows/reeve.yml`. */
export function workflowText(options: WorkflowOptions): string {
  if (!ACTION.test(options.action)) {
    throw new UsageError({
      place: "--action",
      problem: `${JSON.stringify(options.action)} does not name an action`,
      cure: "Give OWNER/REPO@REF, best with a full commit id as the ref.",
    });
  }
  return `name: ${NAME}

# These events run this file as the default branch has it. Start it by hand from that branch only. Never add
# pull_request, pull_request_review, pull_request_review_comment or merge_group: they run a pull request's own copy.
on: # zizmor: ignore[dangerous-triggers] nothing from a pull request is checked out or run
${triggers(options).join("\n")}

permissions: {}

jobs:
  ${STANDARD_JOB.name}: # zizmor: ignore[secrets-outside-env] an environment would post a deployment on every pull request
    # Reeve knows its own job by this name, and does not wait for it.
    name: ${STANDARD_JOB.name}
    if: >-
      !startsWith(github.event.comment.body, '${MARKER_START}')
      && github.event.context != '${VERDICT_CHECK}'
      && github.event.state != 'pending'${options.allowsPullRequestTarget ? "" : `\n      && !(github.event.schedule == '${HALF_PAST}' && github.event.repository.private)`}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # A waiting run gives way only to a newer one for the same commit or item, which looks afresh.
    concurrency:
      group: >-
        reeve-\${{ github.event.pull_request.head.sha || github.event.workflow_run.head_sha
        || github.event.check_suite.head_sha || github.event.sha || github.event.issue.number || 'all' }}
      cancel-in-progress: false
    permissions:
${PERMISSIONS.map(({ scope, level, use }) => `      ${scope}: ${level} # ${use}`).join("\n")}
    steps:
      - name: Look after pull requests and issues
        uses: ${options.action}${PINNED.test(options.action) ? "" : " # zizmor: ignore[unpinned-uses] a full commit id here is safer"}
        with:
          state-key: ${expression("secrets.REEVE_STATE_KEY")}
          ${KEY_INPUTS.get(options.modelKey) ?? "model-api-key"}: ${expression(`secrets.${options.modelKey}`)}
          # The rest is optional.
          model: ${expression("vars.REEVE_MODEL")}
          model-effort: ${expression("vars.REEVE_MODEL_EFFORT")}
          model-base-url: ${expression("vars.REEVE_MODEL_BASE_URL")}
          # The job's own token starts no CI. To update branches or use a merge queue, set an App's secrets or REEVE_TOKEN.
          app-id: ${expression("secrets.REEVE_APP_ID")}
          app-private-key: ${expression("secrets.REEVE_APP_PRIVATE_KEY")}
          token: ${expression("secrets.REEVE_TOKEN || github.token")}
`;
}

function triggers({ ciWorkflows, allowsPullRequestTarget }: WorkflowOptions): string[] {
  // GitHub refuses a workflow that listens to itself.
  const watched = [...new Set(ciWorkflows)].filter((name) => name.trim() !== "" && name !== NAME);
  const pulls = [
    "  pull_request_target:",
    "    types: [opened, reopened, synchronize, edited, ready_for_review, converted_to_draft, labeled, unlabeled, closed]",
  ];
  const runs = [
    "  workflow_run:",
    `    workflows: [${watched.map((name) => JSON.stringify(literalPattern(name))).join(", ")}]`,
    // Without pull_request_target, the start of CI is the first word of a push.
    `    types: [${allowsPullRequestTarget ? "" : "requested, "}completed]`,
  ];
  return [
    ...(allowsPullRequestTarget ? pulls : []),
    "  issue_comment:",
    "    types: [created]",
    "  issues:",
    "    types: [opened, reopened, edited, closed, labeled, unlabeled]",
    ...(watched.length > 0 ? runs : []),
    "  check_suite:",
    "    types: [completed]",
    "  status:",
    "  # Picks up people's reviews, and whatever else no event told of.",
    "  schedule:",
    `    - cron: "${HOURLY}" # a private repository pays at least a minute for each run: 720 a month`,
    ...(allowsPullRequestTarget ? [] : [`    - cron: "${HALF_PAST}" # skipped in a private repository`]),
    "  workflow_dispatch:",
  ];
}

/** GitHub reads these names as patterns, so that `C++` would be a syntax error. */
export function literalPattern(name: string): string {
  return name.replace(/[\\*?+[\]]|^!/g, "\\$&");
}
