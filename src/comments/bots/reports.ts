import type { BotFormat } from "./format.ts";

const DANGER = /data-danger-table|DangerID: |generated_by_danger/;

/** Bots that measure or scan. A passing report is no notice: it answers the failing one before it. */
export const REPORTS: BotFormat[] = [
  {
    logins: ["codecov", "codecov-commenter", "codecov-io"],
    signature: /^#{1,3} \[Codecov\]\(/,
    rules: [
      { when: /[1-9]\d* Tests? Failed|(?:check|status) has failed/i, is: "blocking" },
      // It puts a cross on a single uncovered line, so only a large, mostly untested change counts.
      { when: /Patch coverage is `?[1-4]?\d(?:\.\d+)?%`? with `?\d{2,} lines/, is: "blocking" },
      { when: /^Welcome to Codecov/, is: "notice" },
      { when: /^Codecov Report$|^\W*(?::x: )?Patch coverage is `?\d/, is: "clear" },
    ],
  },
  {
    logins: ["coveralls"],
    signature: /Pull Request Test Coverage Report for/,
    rules: [
      { when: /coverage decreased \(-(?:[5-9]|\d\d)(?:\.\d+)?%\)/i, is: "unsure" },
      { when: /^Pull Request Test Coverage Report for|^\[Coverage Status\]/, is: "clear" },
    ],
  },
  {
    logins: ["sonarcloud", "sonarqubecloud", "sonarqube"],
    signature: /\[Quality Gate (?:Passed|Failed)\]/i,
    tools: /(?<=[?&;]id=)[\w.:%-]{1,400}/,
    rules: [
      { when: /\(required [≤≥<>]/, is: "blocking" },
      { when: /Quality Gate failed/i, is: "blocking" },
      { when: /^\W*(?:Kudos, )?(?:Sonar\w+ )?Quality Gate passed/i, is: "clear" },
    ],
  },
  {
    // Danger posts from an account of the project's own.
    logins: [],
    signature: DANGER,
    tools: /(?<=DangerID: |generated_by_)[\w-]{1,100}/,
    rules: [
      { when: /^(?::no_entry_sign:|🚫|:x:|❌)/, is: "blocking", isTag: true },
      {
        when: /^ *[1-9]\d* (?:failure|Error)s?:.*|>\s{0,20}(?:Fails|[1-9]\d* Errors?)\s{0,20}<\/th>/m,
        is: "blocking",
        inSource: true,
      },
      { when: DANGER, is: "clear", inSource: true },
    ],
  },
  {
    logins: ["deepsource-io", "deepsource-autofix"],
    rules: [
      { when: /❌ ?Failure/, is: "blocking" },
      { when: /✅ ?Success/, is: "clear" },
    ],
  },
  {
    logins: ["codacy-production", "codacy-bot"],
    tools: /Coverage summary from Codacy/,
    rules: [
      { when: /^\W*Not up to standards|^(?::x:|❌)|\| (?::x:|❌)/, is: "blocking" },
      { when: /^\W*Up to standards|^Coverage summary from Codacy/, is: "clear" },
    ],
  },
  {
    logins: ["snyk-io", "snyk-bot"],
    rules: [
      { when: /Snyk checks have failed/, is: "blocking" },
      { when: /Snyk checks have passed/, is: "clear" },
    ],
  },
  {
    logins: ["socket-security"],
    tools: /changes in direct dependencies|dependencies detected/,
    rules: [
      { when: /^Block \||Potential security issues detected|^\W*Action required/, is: "blocking" },
      { when: /^Warn \|/, is: "unsure" },
      {
        when: /^(?:Review the following changes in direct|New,? .{0,30}dependencies detected|All alerts resolved)/,
        is: "clear",
      },
    ],
  },
  {
    logins: ["gitguardian"],
    rules: [
      { when: /GitGuardian has uncovered [1-9]/, is: "blocking" },
      { when: /no secrets present in this pull request/, is: "clear" },
    ],
  },
  {
    logins: ["github-advanced-security"],
    rules: [
      {
        when: /^This pull request sets up GitHub code scanning|^You are seeing this message because/,
        is: "notice",
      },
      { when: /^(?:CodeQL \/ )?(?:Unused|Useless|Commented-out)/, is: "unsure" },
      {
        when: /^## |\/security\/code-scanning|found (?:more than )?[1-9]\d* potential problems/,
        is: "blocking",
        inSource: true,
      },
    ],
  },
];
