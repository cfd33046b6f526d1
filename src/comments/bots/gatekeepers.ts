import type { BotFormat } from "./format.ts";

/** Bots that enforce a project's process: agreements, sign-offs, queues and rebases. */
export const GATEKEEPERS: BotFormat[] = [
  {
    logins: [
      "claassistant",
      "claassistantio",
      "cla-assistant",
      "cla-bot",
      "google-cla",
      "googlebot",
      "linux-foundation-easycla",
      "microsoft-github-policy-service",
      "dco",
    ],
    signature: /CLA Assistant Lite|cla-assistant\.io\/pull\/badge/,
    rules: [
      {
        when: /^.{0,40}All (?:committers|contributors) have signed|CLAs look good|are authorized under a signed CLA/,
        is: "clear",
      },
      {
        when: /we (?:ask that you|require contributors to)(?: all)? sign|not authorized under a signed|please read the following Contributor License|(?:need|unable) to (?:sign|find)\b.{0,40}(?:CLA|Agreement)|CLA Not Signed|Missing CLA/i,
        is: "blocking",
      },
    ],
  },
  {
    logins: ["bors", "homu", "rust-bors", "bors-servo", "mathlib-bors"],
    rules: [
      {
        when: /Test (?:failed|timed out|for .{1,60} failed)|Build failed|Merge conflict|unmergeable|^Timed out|Rejected by/i,
        is: "blocking",
      },
      { when: /(?:Test|build) successful|Build succeeded|successfully merged/i, is: "clear" },
      { when: /has been approved by|was already approved|Testing commit|Trying commit/, is: "notice" },
    ],
  },
  {
    logins: ["k8s-ci-robot", "openshift-ci", "openshift-ci-robot", "openshift-merge-robot"],
    rules: [
      {
        when: /The following tests? failed|PR needs rebase|Adding (?:the |label:? ).do-not-merge/,
        is: "blocking",
      },
      { when: /^(?:@\S+ )?all tests passed/i, is: "clear" },
      // Approvals are counted from reviews, and ask for no change.
      {
        when: /^\[APPROVALNOTIFIER\]|I.m waiting for an? .{1,80} member|^Skipping CI for Draft/,
        is: "notice",
      },
    ],
  },
  {
    logins: ["drahtbot"],
    rules: [{ when: /^The following sections might be updated/, is: "notice" }],
  },
  {
    logins: ["mergify"],
    rules: [{ when: /is now in conflicts?|has been removed from the queue/, is: "blocking" }],
  },
];
