/** The folders in which a CI service other than a forge's own Actions is set up. */
export const CI_SERVICE_FOLDERS = [
  ".woodpecker",
  ".circleci",
  ".buildkite",
  ".semaphore",
  ".teamcity",
  ".tekton",
  ".harness",
  ".builds",
  ".azure-pipelines",
  ".pipelines",
  "zuul.d",
  ".zuul.d",
];

/** Globs of the files that set one up. */
export const CI_SERVICE_FILES = [
  ".{woodpecker,drone,travis,cirrus,appveyor,build,zuul,vela,taskcluster}.{yml,yaml,star,jsonnet}",
  "{appveyor,bitbucket-pipelines,bitrise,buildkite,codefresh,codemagic,screwdriver}.{yml,yaml}",
  "**/{azure-pipelines,.azure-pipelines,cloudbuild,buildspec}*.{yml,yaml}",
  "**/*.gitlab-ci.{yml,yaml}",
  "**/{Jenkinsfile,Jenkinsfile.*,*.Jenkinsfile}",
];

/** Globs of all that says what CI runs. Whoever can change these can make any check pass. */
export const CI_FILES = [
  ".{github,gitea,forgejo}/{workflows,actions}/**",
  "**/action.{yml,yaml}",
  `{${CI_SERVICE_FOLDERS.join(",")}}/**`,
  ...CI_SERVICE_FILES,
  ".{gitlab,azuredevops}/**/*.{yml,yaml}",
  "{ci,.ci,.jenkins,.drone,.travis,.cirrus,.gitlab-ci}/**",
];
