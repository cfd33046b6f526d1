import type { BotFormat } from "./format.ts";

/** Bots that judge nothing, unless a deployment fails. */
export const NOTICES: BotFormat[] = [
  {
    logins: ["vercel"],
    signature: /^\[vc\]: #/,
    rules: [{ when: /\| (?:\[Error\]|❌ Failed)|^Deployment failed/, is: "blocking" }],
    otherwise: "notice",
  },
  {
    logins: ["netlify"],
    rules: [{ when: /Deploy preview (?:for .{1,100} )?failed/i, is: "blocking" }],
    otherwise: "notice",
  },
  {
    logins: ["cloudflare-workers-and-pages", "cloudflare-pages"],
    rules: [{ when: /(?:Build|Deploy(?:ment)?) failed/i, is: "blocking" }],
    otherwise: "notice",
  },
  {
    logins: ["changeset-bot"],
    signature: /^#{1,3} .{0,6}(?:No Changeset found|Changeset detected)/,
    rules: [],
    otherwise: "notice",
  },
  {
    logins: ["dependabot", "dependabot-preview", "renovate", "renovate-bot"],
    rules: [{ when: /Artifact update problem|failed to update (?:an? )?artifact/, is: "blocking" }],
    otherwise: "notice",
  },
  {
    logins: ["stale", "welcome", "linear", "codesandbox", "gitpod-io", "pkg-pr-new", "allcontributors"],
    rules: [],
    otherwise: "notice",
  },
];
