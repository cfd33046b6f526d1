import type { BotFormat } from "./format.ts";

/** Bots that review code. Their findings are prose, so most fall through to the general reading. */
export const REVIEWERS: BotFormat[] = [
  {
    logins: ["claude", "claude-code"],
    signature: /^\W{0,9}Claude (?:Code is working|finished|encountered an error)/,
    rules: [
      { when: /^Claude (?:Code is working|is (?:working|reviewing)|encountered an error)/, is: "notice" },
      { when: /^Found [1-9]\d* issues?\b/, is: "blocking" },
      { when: /^No issues found\. Checked for/, is: "clear" },
    ],
  },
  {
    logins: ["chatgpt-codex-connector"],
    signature: /!\[P\d Badge\]/,
    rules: [
      // It reports nothing but defects, and P3 is its grade for those that can wait.
      { when: /\[P[012] Badge\]/, is: "blocking" },
      { when: /\[P3 Badge\]/, is: "clear" },
      { when: /^Codex Review: Didn.t find any/, is: "clear" },
      { when: /^(?:You have reached your Codex|Codex usage limits|To use Codex here)/, is: "notice" },
    ],
  },
  {
    logins: ["coderabbitai"],
    signature: /<!-- This is an auto-generated (?:comment|reply)[^>]{0,60}coderabbit/i,
    rules: [
      { when: /^\W*(?:Addressed in commits? \w+|Review thread resolved)/, is: "clear" },
      { when: /\| (?:🔴 Critical|🟠 Major)|⚠ Potential issue$/, is: "blocking", isTag: true },
      { when: /^Actionable comments posted: [1-9]/, is: "blocking" },
      { when: /\| ❌ Error \|/, is: "blocking" },
      { when: /^Actionable comments posted: 0|^No actionable comments were generated/, is: "clear" },
      { when: /^\W*(?:Nitpick|Refactor suggestion$)|\| 🔵 Trivial/, is: "clear" },
      { when: /\| 🟡 Minor/, is: "unsure", isTag: true },
      {
        when: /auto-generated comment: (?:summarize|rate limited|skip review|review (?:in progress|paused)|failure)/,
        is: "notice",
        inSource: true,
      },
      { when: /^\W*(?:Walkthrough|Actions? performed|Review skipped|Rate limit exceeded)$/i, is: "notice" },
    ],
  },
  {
    logins: ["copilot", "copilot-pull-request-reviewer"],
    rules: [
      { when: /^\W*(?:Changes recommended|Not ready to approve)$/, is: "blocking" },
      { when: /^Copilot (?:wasn.t able to|was unable to|encountered an error)/, is: "notice" },
      // Its findings are threads of their own, which count for as long as they are unresolved.
      { when: /^Copilot reviewed \d+ out of|^Pull request overview$|^\[nitpick\]/i, is: "clear" },
    ],
  },
  {
    logins: ["gemini-code-assist"],
    signature: /gstatic\.com\/codereviewagent\//,
    rules: [
      { when: /^\[(?:security-)?(?:critical|high)\]/, is: "blocking", isTag: true },
      { when: /^\[low\]/, is: "clear" },
      { when: /^\[security-medium\]/, is: "unsure", isTag: true },
      {
        when: /^Summary of Changes$|^You have reached your daily quota|^Gemini (?:is unable|encountered)/,
        is: "notice",
      },
    ],
  },
  {
    logins: ["cursor"],
    signature: /<!-- BUGBOT_/,
    rules: [
      {
        when: /^(?:Bug: |(?:Critical|High|Medium) Severity$)|reviewed your changes and found [1-9]/,
        is: "blocking",
      },
      { when: /reviewed your changes and found no|^Low Severity$/, is: "clear" },
      {
        when: /^Bugbot (?:free trial|couldn.t run|is reviewing)|^PR Summary$|^Cursor Agent can help/i,
        is: "notice",
      },
    ],
  },
  {
    logins: ["greptile-apps"],
    signature: /<!-- greptile_|Greptile (?:Summary|Overview)/,
    rules: [
      { when: /^Confidence score: [0-2] ?\/ ?5|^(?:logic|syntax): |^\[P[01]\]/i, is: "blocking" },
      { when: /^Confidence score: 5 ?\/ ?5|^style: |files? reviewed, no comments/i, is: "clear" },
    ],
  },
  {
    logins: ["sourcery-ai"],
    rules: [
      {
        when: /^\W*(?:issue(?: \((?:bug_risk|security)\))?|security(?: \([\w.-]+\))?):|^Blocking issues:/,
        is: "blocking",
      },
      {
        when: /^\W*(?:suggestion|nitpick|praise|issue)(?: \([\w-]+\))?:|your changes and they look great/,
        is: "clear",
      },
      { when: /^(?:\W*Sourcery is reviewing|Reviewer.s Guide)/, is: "notice" },
    ],
  },
  {
    logins: [
      "qodo-code-review",
      "qodo-merge-pro",
      "qodo-free-for-open-source-projects",
      "codiumai-pr-agent-pro",
    ],
    signature: /^## (?:PR Reviewer Guide|PR Code Suggestions|Code Review by Qodo)/,
    tools: /PR Code Suggestions|CI Feedback/,
    rules: [
      {
        when: /^\W*(?:Possible (?:Bug|Issue)|Security concerns|Action required)\W*$|\bBugs \([1-9]|^CI Feedback/i,
        is: "blocking",
      },
      { when: /^Suggestion importance\[1-10\]: (?:9|10)\b/, is: "blocking" },
      { when: /No major issues detected|^PR Code Suggestions/, is: "clear" },
      { when: /^(?:PR Type|Review Summary by Qodo|Persistent review)/, is: "notice" },
    ],
  },
  {
    logins: ["devin-ai-integration"],
    rules: [
      { when: /^(?:🔴|Devin Review found [1-9])/, is: "blocking" },
      { when: /Devin Review: No Issues Found/, is: "clear" },
      { when: /^\W*Devin AI Engineer$/, is: "notice" },
    ],
  },
  {
    logins: ["kilo-code-bot", "kiloconnect"],
    signature: /<!-- kilo-review -->/,
    rules: [
      { when: /^(?:CRITICAL|WARNING): (?!\d)|Recommendation: Address before merge/, is: "blocking" },
      { when: /^SUGGESTION: |Recommendation: Merge/, is: "clear" },
    ],
  },
  {
    logins: ["cubic-dev-ai"],
    rules: [
      { when: /^P[01]: |^[1-9]\d* issues? found/, is: "blocking" },
      { when: /^No issues found/, is: "clear" },
    ],
  },
];
