// These comments were written for the tests, and their labels are model-labelled.
import { expect, test } from "vitest";
import { readComment } from "./read.ts";

const read = (body) => readComment(body, { login: "reviewer", track: "human" });

test.each([
  "Must fix: SQL injection",
  "Critical issue: the token is logged",
  "Blocking: the migration has no way back",
  "tests are failing",
  "There's a memory leak in the pool.",
  "This is not ready.",
  "Please add a test.",
  "Could you rebase on main?",
  "This should be a `u64`.",
  "Needs a changelog entry.",
  "LGTM, but the docs need updating before merge.",
  "LGTM once the typo is fixed",
  "r=me with the comment addressed",
  "Looks good. Just drop the debug print and we can merge.",
  "I'd like to see a benchmark before approving.",
  "I tried this branch and the app crashes on start.",
  "This doesn't compile on Windows.",
  "Thanks for the fix, but it still fails for empty input.",
  "The race condition has not been fixed.",
  "Nit: spacing.\n\nThis returns the wrong offset for the last page.",
  "The lint failure is unrelated, but the unit tests fail because of this change.",
  "CI is red.",
  "I don't think this is the right approach.",
  "Let's move this into the parser.",
  "Remove the commented-out code.",
  "You forgot to update the lockfile.",
  "This will panic if the slice is empty.",
  "We can't accept this without tests.",
  "Shouldn't this be `>=`?",
  "After this change I get a segfault when opening settings.",
  "It would be good to add a test for the error path before this lands.",
  "Tested on macOS, and the dialog no longer opens.",
  "This changes the public API, so it needs an RFC first.",
  "These commits need to be squashed.",
  "The second commit is unrelated, please split it out.",
  "We shouldn't swallow the exception here.",
  "Don't use `eval` here.",
  "I'm going to close this, as we decided against the feature.",
  "It'd be great if you could add a regression test.",
  "I'm not comfortable merging this without tests.",
  "Doesn't this leak `ctx` when the allocation fails?",
  "Still seeing the same crash after the last push",
  "Rebase needed",
  "This fixes the crash, but it breaks the export.",
  "Can we get a test for this?",
  "On master it works, but with this change it crashes.",
  "Please merge main into this branch.",
  "Concept ACK, but the second commit doesn't compile.",
  "Concept ACK. Please squash.",
  "I think we should wait until the proposal is accepted.",
  "Looks good apart from the licence header.",
  "/reeve review\nthis breaks the export",
  "テストを追加してください。",
])("blocks: %s", (body) => {
  const reading = read(body);
  expect(reading.verdict).toBe("blocking");
  expect(reading.problems.length).toBeGreaterThan(0);
});

test.each([
  "Thanks!",
  "Thanks for working on this, I'll take a look tomorrow.",
  "Nice work, this is much cleaner than what we had.",
  "Sorry for the delay, I was away last week.",
  "cc @team",
  "/reeve review",
  "/reeve approve",
  "/retest",
  "No blocking issues.",
  "The tests pass and nothing is broken.",
  "Thanks, I was hitting this crash too",
  "0 failed, 212 passed",
  "I added some debug output.",
  "No bugs, regressions, or security issues found.",
  "LGTM, this fixes the crash on start.",
  "Good catch on the race condition, thanks.",
  "The memory leak is fixed now.",
  "Fixed the failing tests and rebased.",
  "nit: please rename this to `count`",
  "Optional: you could use a map here.",
  "Nice to have: a progress bar.",
  "Could you rename this? Up to you.",
  "We should tidy this up in a follow-up.",
  "The Windows failure is a known flake.",
  "A few comments, nothing blocking.",
  "> This is broken, do not merge\n\nThanks, sorted.",
  "~~This breaks the build~~",
  "- [x] Must fix: escape the name",
  "<!-- do not merge -->Thanks",
  "<details><summary>Previous review</summary>\n\nCritical issue: leak\n\n</details>",
  "No need to hold off on this.",
  "Tested ACK. Without this patch the daemon crashes; with it, it exits cleanly.",
  "ACK, I verified that the new test fails on master and passes here.",
  "Works for me now, the error is gone.",
  "That addresses the security issue I raised.",
  "Before this PR, the build failed on FreeBSD. Now it works.",
  "Feel free to merge when you're ready.",
  "Thank you so much for the contribution, and welcome aboard!",
  "I ran the fuzzer for 3 hours with no crashes or failures.",
  "I fixed the bug you found and the tests are no longer failing.",
  "We should rewrite this module, though not in this PR.",
  "CI is green, so we can merge.",
  "/reeve ask why is this wrong? It breaks nothing, but the tests fail",
  "/reeve dismiss: 1a2b3c4d this is wrong. Please fix the rule.",
  "/Reeve dismiss 1a2b3c4d not a bug. Please fix the rule.",
  "I don't think this should block the PR.",
  "Please ignore the failing lint job, it is red on every PR.",
])("is clear: %s", (body) => {
  expect(read(body)).toMatchObject({ verdict: "clear", problems: [], isHold: false });
});

test.each([
  "Hmm, I'm not sure about this.",
  "Why is the timeout so long?",
  "This allocates on every call.",
  "What happens if two workers get here at once?",
  "LGTM. I'm worried about the locking, to be honest.",
  "Is `user` ever null here?",
  "I'd like to talk this over with the security team first.",
  "Diese Änderung löscht beim Neustart sämtliche Sitzungen der Benutzer.",
  "Maybe this should be a constant?",
  `${"We talked about the shape of the API for a while. ".repeat(10)}A global lock is a bad idea.`,
  "Esto no funciona",
  "Здесь теряются данные при повторном запуске.",
  "这里有问题",
  "不行",
])("is unsure: %s", (body) => {
  expect(read(body)).toMatchObject({ verdict: "unsure", isRelease: false });
});

test.each([
  "Any update on this?",
  "I don't see any problems here.",
  "@team could you take a look?",
  "Can't wait to use this!",
  "Would you like me to squash?",
  "The label is called `do not merge`.",
  "ありがとうございます！",
])("what no wording explains does not block: %s", (body) => {
  expect(read(body)).toMatchObject({ verdict: "unsure", isHold: false });
});

test.each([
  "/hold",
  "/reeve hold",
  "/reeve hold: waiting for QA",
  "/reeve dismiss 1a2b3c4d not a bug, but do not merge yet",
  "/reeve hold until the audit is done",
  "do not merge",
  "DO NOT MERGE",
  "Don’t merge yet",
  "Please **do not** merge this.",
  "Let's hold off until the release.",
  "NACK",
  "LGTM, but don't merge until Monday.",
  "This shouldn't be merged.",
  "No, don't merge.",
  "> ready?\n\nDo not\nmerge this.",
  "> ready?\nDo not merge this.",
])("holds: %s", (body) => {
  expect(read(body)).toMatchObject({ verdict: "blocking", isHold: true, isRelease: false });
});

test.each([
  'The banner says "do not merge".',
  "This is not a NACK.",
  "Don't merge the two loops.",
  "I removed the do-not-merge label.",
  "```\n/hold\n```",
])("does not hold: %s", (body) => {
  expect(read(body).isHold).toBe(false);
});

test.each([
  ["LGTM", true],
  ["utACK 1a2b3c4", true],
  ["Looks good to me, thanks!", true],
  ["This is LGTM", true],
  ["My concern is addressed.", true],
  ["OK to merge now.", true],
  ["I withdraw my NACK.", true],
  ["/unhold", true],
  ["/reeve unhold", true],
  ["/reeve ask does this look good? LGTM", false],
  ["/hold cancel", true],
  ["LGTM once CI is green", false],
  ["LGTM once the test is added", false],
  ["Not LGTM", false],
  ["Is this ok to merge?", false],
  ["Concept ACK", false],
  ["Thanks, nice work!", false],
  ["The first commit looks good.", false],
  ["Waiting for an LGTM from the docs team.", false],
  ["I'm not sure that my concern is addressed.", false],
  ["I don't think this is really quite ready to merge.", false],
  ["> LGTM", false],
])("%s releases: %s", (body, isRelease) => {
  expect(read(body).isRelease).toBe(isRelease);
});
