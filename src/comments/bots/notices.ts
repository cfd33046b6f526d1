import type { BotFormat } from "./format.ts";

/** Bots that judge nothing, unless a deployment fails. */
export const NOTICES: BotFormat[] = [
  {
    logins: ["vercel"],
    signature: /^\[vc\]: #/,
    rules: [
      { when: /\| (?:\[Error\]|❌ Failed)|^Deployment failed/, is: "blocking" },
      {
        when: /^\[vc\]: #|The latest updates on your projects|is attempting to deploy a commit/,
        is: "notice",
        inSource: true,
      },
    ],
  },
  {
    logins: ["netlify"],
    rules: [
      { when: /Deploy preview (?:for .{1,100} )?failed/i, is: "blocking" },
      { when: /^\W*Deploy (?:preview|request) for /i, is: "notice" },
    ],
  },
  {
    logins: ["cloudflare-workers-and-pages", "cloudflare-pages"],
    rules: [
      { when: /(?:Build|Deploy(?:ment)?) failed/i, is: "blocking" },
      { when: /^Deploying .{0,100}Cloudflare/, is: "notice" },
    ],
  },
  {
    logins: ["changeset-bot"],
    signature: /^#{1,3} .{0,6}(?:No Changeset found|Changeset detected)/,
    rules: [{ when: /^\W*(?:No Changeset found|Changeset detected)$/, is: "notice" }],
  },
  {
    logins: ["dependabot", "dependabot-preview", "renovate", "renovate-bot"],
    rules: [
      { when: /Artifact update problem|failed to update (?:an? )?artifact/, is: "blocking" },
      {
        when: /^(?:Superseded by #|OK, I won.t notify|A newer version |Looks like .{1,200}(?:up-to-date|no longer|edited by)|The following labels could not be found|Renovate Ignore Notification|Edited.Blocked Notification)/,
        is: "notice",
      },
    ],
  },
  {
    // It quotes the linked ticket, which describes the fault that the change repairs.
    logins: ["linear"],
    rules: [{ when: /linear\.app\/[\w-]+\/issue\//, is: "notice", inSource: true }],
  },
  {
    logins: ["stale", "welcome", "codesandbox", "gitpod-io", "pkg-pr-new", "allcontributors"],
    rules: [
      {
        when: /codesandbox\.io\/|gitpod\.io\/#|pkg\.pr\.new\/|I.ve put up \[a pull request/,
        is: "notice",
        inSource: true,
      },
    ],
  },
];
