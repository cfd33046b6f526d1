import { type Account, bareLogin } from "../domain/account.ts";
import type { Policy } from "../policy/schema.ts";
import { formatOf } from "./bots/read.ts";
import type { Speaker } from "./reading.ts";

export type Track = Speaker["track"];

/** These are bots on any forge, also where they run on an ordinary account. */
const SERVICE_LOGINS = new Set(["github-actions", "dependabot", "renovate", "codecov", "sonarcloud"]);

/** Common Apps, beyond those whose formats the reader knows. */
const OTHER_APPS = new Set(
  `amazon-q-developer argos-ci autofix-ci azure-pipelines chromatic-com codeant-ai codeclimate
  codesandbox-ci codescene-delta-analysis codspeed-hq copilot-swe-agent cypress danger ellipsis-dev
  github-code-quality google-labs-jules graphite-app korbit-ai nx-cloud pre-commit-ci qltysh
  railway-app render sentry supabase`.split(/\s+/),
);

export function isListed(logins: string[], { login }: Account): boolean {
  return logins.some((listed) => bareLogin(listed) === bareLogin(login));
}

export function loginOf(account: Account | null): string {
  return account?.login ?? "ghost";
}

/** Tells bots from people, also by their names. That is enough for a report; the gate trusts only the names that the policy lists. */
export function trackOf(account: Account | null, policy: Policy["readiness"], hasBotFlags: boolean): Track {
  if (!account || isListed(policy.humans, account)) return "human";
  const bare = bareLogin(account.login);
  const isBot =
    account.isBot ||
    isListed(policy.bots, account) ||
    /^app\/|(?:-bot|\[bot\])$/i.test(account.login) ||
    SERVICE_LOGINS.has(bare) ||
    // `gh` saves an App's login without its `[bot]`, and no flag in its place.
    (!hasBotFlags && (OTHER_APPS.has(bare) || formatOf("", { login: bare, track: "human" }) !== undefined));
  return isBot ? "ci" : "human";
}
