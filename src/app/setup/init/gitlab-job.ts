import { z } from "zod";
import { UsageError } from "../../../domain/errors.ts";
import { SCHEDULED_JOB } from "../../../domain/own-job.ts";
import { parseYaml } from "../workflows.ts";

const IMAGE = /^\w[\w.:/-]*(@sha256:[\da-f]{64})?$/;
const Stages = z.object({ stages: z.array(z.unknown()).transform((stages) => stages.flat().map(String)) });

/** A pipeline whose only job is in `.pre` or `.post` never starts, so the job joins one of the project's own stages. */
function stageIn(pipeline: string | undefined): string {
  const { stages = [] } = Stages.safeParse(parseYaml(pipeline ?? "")).data ?? {};
  return stages.find((stage) => !stage.startsWith(".")) ?? "test";
}

/** The text of the job. `pipeline` is that of `.gitlab-ci.yml`, if there is one. */
export function jobText(image: string, pipeline: string | undefined): string {
  if (!IMAGE.test(image)) {
    throw new UsageError({
      place: "--image",
      problem: `${JSON.stringify(image)} does not name an image`,
      cure: "Give REGISTRY/NAME:TAG, or better REGISTRY/NAME@sha256:DIGEST.",
    });
  }
  return `# Runs Reeve on a pipeline schedule. It needs these variables, each protected, masked and for the environment
# "${SCHEDULED_JOB.environment}" alone, so that no merge request's pipeline and no other job gets them:
#   GITLAB_TOKEN  an access token with the scope api and the role Maintainer; CI_JOB_TOKEN cannot comment or merge
#   REEVE_STORE   postgres://USER:PASSWORD@HOST/DATABASE; a job's disk and its cache do not last
#   your model's key
reeve:
  stage: ${JSON.stringify(stageIn(pipeline))}
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  # One run at a time, and none is cut short by a push.
  resource_group: reeve
  interruptible: false
  environment:
    name: ${SCHEDULED_JOB.environment}
    action: access
  # No code of the project's runs beside the secrets.
  inherit:
    default: false
    variables: false
  image:
    name: ${JSON.stringify(image)}
    entrypoint: [""]
  variables:
    GIT_STRATEGY: none
    GITLAB_URL: $CI_SERVER_URL
    # The project's variable replaces this. Without it Reeve refuses to run, and does not use the image's own store.
    REEVE_STORE: ""
  script:
    - node /app/dist/reeve.js run "$CI_PROJECT_URL"
`;
}
