/** `names` holds one name, or several with spaces between them. */
type Row = [names: string, meaning: string];

const settingsOf = (model: string) =>
  ["BASE_URL", "API_KEY", "PRICE", "EFFORT"].map((ending) => `${model}_${ending}`).join(" ");

/** docs/environment.md is made from these. A test fails if the source reads a variable that is not here. */
export const VARIABLES: { heading: string; rows: Row[] }[] = [
  {
    heading: "Forges",
    rows: [
      ["GITHUB_TOKEN GH_TOKEN", "A GitHub token. With neither, Reeve asks `gh auth token`."],
      ["GITHUB_API_URL", "`https://HOST/api/v3`, for GitHub Enterprise Server."],
      ["REEVE_APP_ID REEVE_APP_PRIVATE_KEY", "Act as a GitHub App instead. The key is the PEM text."],
      [
        "GITEA_URL GITEA_TOKEN",
        "A Gitea or Forgejo. With the address set, `owner/repo` is looked for there, unless a git remote or a URL names another forge.",
      ],
      [
        "GITLAB_URL GITLAB_TOKEN",
        "A GitLab, and a token with the scope `api`. The token alone means gitlab.com.",
      ],
    ],
  },
  {
    heading: "Models",
    rows: [
      [
        "ANTHROPIC_API_KEY OPENAI_API_KEY GOOGLE_GENERATIVE_AI_API_KEY",
        "A provider's key. Without `REEVE_MODEL`, the first that is set picks that provider's default model.",
      ],
      ["REEVE_MODEL", "The [model](models.md), as `provider/name`, or `claude-code` or `codex`."],
      [
        "REEVE_MODEL_BASE_URL REEVE_MODEL_API_KEY",
        "Its endpoint and key, for any provider. `OPENAI_BASE_URL` and its like are not read.",
      ],
      [
        "REEVE_MODEL_EFFORT",
        "How hard it thinks: `none`, `minimal`, `low`, `medium`, `high`, `xhigh` or `max`. Thinking is billed, and a model that refuses a level is asked at a nearer one.",
      ],
      [
        "REEVE_MODEL_TIMEOUT",
        "Seconds for one call to any model; 900 by default. With a hosted provider, 300 seconds of silence end a call sooner.",
      ],
      [
        "REEVE_MODEL_PRICE",
        "Dollars for a million tokens in and out, as in `3,15`, in place of the list price. `0,0` says that it is free.",
      ],
      [
        "REEVE_MODEL_PRICES",
        "Prices by name, for the models that a policy names: `openai-compatible/qwen3=0,0 openai/my-tune=3,12`.",
      ],
      ["REEVE_ISSUE_MODEL", "Another model for issues, and for reading the comments on pull requests."],
      [
        "REEVE_FALLBACK_MODEL",
        "A model that takes over after a time-out, a rate limit or a server's error, and never after a refusal or a bad key.",
      ],
      ["REEVE_JUDGE_MODEL", "The model that matches findings to known defects in `reeve eval`."],
      [
        `${settingsOf("REEVE_ISSUE_MODEL")} ${settingsOf("REEVE_FALLBACK_MODEL")} ${settingsOf("REEVE_JUDGE_MODEL")}`,
        "Those models' own settings. One shares the endpoint and key of `REEVE_MODEL` only if it has the same provider and sets neither.",
      ],
    ],
  },
  {
    heading: "Clouds and agents",
    rows: [
      ["AWS_REGION AWS_DEFAULT_REGION", "The region, for `bedrock/` models."],
      ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "A private endpoint of Bedrock."],
      ["AWS_BEARER_TOKEN_BEDROCK", "A key for Bedrock, in place of AWS's default chain of credentials."],
      ["GOOGLE_VERTEX_PROJECT GOOGLE_CLOUD_PROJECT", "The project, for `vertex/` models."],
      ["GOOGLE_VERTEX_LOCATION GOOGLE_CLOUD_LOCATION", "Their location; `global` by default."],
      ["GOOGLE_VERTEX_API_KEY", "A key for Gemini on Vertex, in place of application default credentials."],
      ["AZURE_OPENAI_ENDPOINT AZURE_RESOURCE_NAME", "Where `azure/` deployments are."],
      ["AZURE_API_KEY AZURE_OPENAI_API_KEY", "Their key, in place of Microsoft Entra's default chain."],
      [
        "CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_TOKEN ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL",
        "Passed on to Claude Code, as is `ANTHROPIC_API_KEY`.",
      ],
      ["CODEX_HOME CODEX_API_KEY", "Passed on to Codex."],
      [
        "PATH HOME USER LOGNAME LANG LC_ALL TZ TMPDIR XDG_CONFIG_HOME",
        "Passed on to either agent. Apart from those for the network, it sees no others.",
      ],
    ],
  },
  {
    heading: "State and hosting",
    rows: [
      [
        "REEVE_STORE",
        "Where [state](storage.md) is kept: the path of a SQLite file, `postgres://USER@HOST/DATABASE`, or `git-ref`. Unset, it is the repository's git ref if there is one, and otherwise SQLite in the user's data folder.",
      ],
      ["XDG_DATA_HOME", "That data folder, on Linux."],
      ["PGPASSWORD", "PostgreSQL's password, if its address has none."],
      [
        "REEVE_STATE_KEY",
        "Encrypts and authenticates the state on a git ref: 32 random bytes, in base64 or hex.",
      ],
      [
        "REEVE_WEBHOOK_SECRET",
        "What webhooks to `reeve serve` are signed with. Without it, none is accepted.",
      ],
      [
        "REEVE_DASHBOARD_TOKEN",
        "The token that opens the [dashboard](dashboard.md). Without it, a request with a header such as `X-Forwarded-For` is refused, but a proxy that adds none can make a request look local.",
      ],
      ["REEVE_TRUST_KEY", "The text of the private key that signs exported [trust](trust.md)."],
      [
        "REEVE_DRY_RUN REEVE_JOB_NAME",
        "Set by the [Action](action.md), from its inputs `dry-run` and `job-name`.",
      ],
      [
        "GITHUB_ACTIONS GITHUB_REPOSITORY GITHUB_EVENT_NAME GITHUB_EVENT_PATH GITHUB_JOB GITHUB_RUN_ID GITHUB_WORKFLOW GITHUB_WORKFLOW_REF GITHUB_OUTPUT GITHUB_STEP_SUMMARY",
        "Set by GitHub's runner, and read by the Action.",
      ],
      [
        "GITLAB_CI CI_JOB_TOKEN",
        "Set by GitLab's runner. There `reeve run` refuses the default store, and the job's own token.",
      ],
    ],
  },
  {
    heading: "The sandbox",
    rows: [
      [
        "REEVE_SANDBOX",
        "Where [tests run](fix.md): `bubblewrap` (0.8 or later), or a container command with `{folder}` where the copy is mounted. Reeve appends `sh -c COMMAND` to that, and limits only its time.",
      ],
      [
        "REEVE_TEST_COMMAND",
        "What runs the tests, for `sh`; exit status 0 is a pass. `{files}`, outside quotes, stands for the test files to run, and for nothing when the whole suite is wanted.",
      ],
      [
        "REEVE_PROOF",
        "`on` has reviews run tests there. It is `off` by default, and no policy can change that.",
      ],
      [
        "REEVE_TEST_TIMEOUT",
        "Seconds for one run; 600 by default. A run that meets a limit is neither a pass nor a failure.",
      ],
      [
        "REEVE_TEST_MEMORY",
        "For bubblewrap: MiB of memory for one run, its files included; 4096 by default. It is measured ten times a second and misses pipes, so on a shared machine also cap Reeve's service.",
      ],
      [
        "REEVE_TEST_DISK",
        "For bubblewrap: MiB of files for one run, the checkout included; 2048 by default.",
      ],
      [
        "REEVE_SANDBOX_PATHS",
        "For bubblewrap: more folders to show read-only, with `:` between them. Their `bin` joins `PATH`.",
      ],
      ["DOCKER_HOST DOCKER_CONTEXT CONTAINER_HOST XDG_RUNTIME_DIR", "Passed on to a container command."],
    ],
  },
  {
    heading: "The network",
    rows: [
      [
        "HTTPS_PROXY HTTP_PROXY",
        "The proxy for requests to forges and models; the lower-case name wins. Give it a scheme, which Google's and Azure's libraries need. SOCKS, NTLM, Kerberos, PAC files and `ALL_PROXY` are not supported.",
      ],
      [
        "NO_PROXY",
        "Hosts to reach directly: names with their subdomains, `NAME:PORT`, addresses, ranges such as `10.0.0.0/8`, or `*`. Loopback always is.",
      ],
      [
        "NODE_EXTRA_CA_CERTS",
        "A PEM file with your own certificate authority. Node reads it once, as it starts.",
      ],
      [
        "SSL_CERT_FILE SSL_CERT_DIR",
        "Passed on to agents. Codex needs a file with your authority and the public ones.",
      ],
      ["GIT_SSL_CAINFO", "Certificate authorities for git, when it builds a train on Gitea or GitLab."],
    ],
  },
  {
    heading: "From the milaidy pipeline",
    rows: [
      [
        "ALLOWED_NON_WRITE_USERS",
        "Logins, separated by commas, that are added to `admission.allow`. `*` is refused.",
      ],
      [
        "AGENT_REVIEW_MERGE_METHOD",
        "`squash`, `merge` or `rebase`, where the policy sets no `merge.method`.",
      ],
      [
        "CONTRIBUTOR_TRUST CONTRIBUTOR_TRUST_V2",
        "Actions variables of the repository, which `reeve trust import` reads when it is given no file.",
      ],
    ],
  },
  {
    heading: "The terminal",
    rows: [
      [
        "NO_COLOR TERM",
        "There is no colour if the first is set or the second is `dumb`, nor outside a terminal.",
      ],
      ["CI", "If it is set, `reeve init` asks nothing."],
      ["REEVE_DEBUG", "Print stack traces, and in the server's log the writes that the policy held back."],
    ],
  },
];
