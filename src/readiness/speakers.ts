import type { Account } from "../domain/account.ts";
import type { Policy } from "../policy/schema.ts";
import type { Speaker } from "./reading/reading.ts";

export type Track = Speaker["track"];

/** These are bots on any forge, also where they run on an ordinary account. */
const SERVICE_LOGINS = new Set(["github-actions", "dependabot", "renovate", "codecov", "sonarcloud"]);

/** `gh` saves an App's login without its `[bot]`, and no flag in its place. */
const APP_LOGINS = new Set(
  `amazon-q-developer argos-ci autofix-ci azure-pipelines chatgpt-codex-connector changeset-bot chromatic-com
  cla-assistant claassistant claude cloudflare-workers-and-pages codacy-production codeant-ai codeclimate
  codecov-commenter coderabbitai codesandbox codesandbox-ci codescene-delta-analysis codspeed-hq copilot
  copilot-pull-request-reviewer copilot-swe-agent coveralls cubic-dev-ai cursor cypress danger deepsource-io
  deepsource-autofix devin-ai-integration ellipsis-dev gemini-code-assist gitguardian github-advanced-security
  github-code-quality google-cla google-labs-jules graphite-app greptile-apps korbit-ai linear
  linux-foundation-easycla mergify netlify nx-cloud pkg-pr-new pre-commit-ci qltysh qodo-code-review
  qodo-merge-pro railway-app render sentry snyk-io socket-security sonarqubecloud sourcery-ai stale supabase
  vercel`.split(/\s+/),
);

/** One spelling for `Name[bot]`, `app/name` and `name`. */
function bareLogin(login: string): string {
  return login.toLowerCase().replace(/^app\/|\[bot\]$/g, "");
}

export function isListed(logins: string[], { login }: Account): boolean {
  return logins.some((listed) => bareLogin(listed) === bareLogin(login));
}

export function loginOf(account: Account | null): string {
  return account?.login ?? "ghost";
}

/** For the report, where a name is evidence enough. The gate trusts no name that policy does not list. */
export function trackOf(account: Account | null, policy: Policy["readiness"], hasBotFlags: boolean): Track {
  if (!account || isListed(policy.humans, account)) return "human";
  const bare = bareLogin(account.login);
  const isBot =
    account.isBot ||
    isListed(policy.bots, account) ||
    /^app\/|(?:-bot|\[bot\])$/i.test(account.login) ||
    SERVICE_LOGINS.has(bare) ||
    (!hasBotFlags && APP_LOGINS.has(bare));
  return isBot ? "ci" : "human";
}
