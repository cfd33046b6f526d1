import { expect, test } from "vitest";
import { revertedBy } from "./reverts.ts";

const commit = "1a2b3c4d".repeat(5);

test.each([
  ["GitHub's button", 'Revert "Fix it"\r\n\r\nReverts Acme/App#7', [{ number: 7 }]],
  ["git", `Revert "Fix it"\n\nThis reverts commit ${commit}.`, [{ commit }]],
  ["git, of a merge", `This reverts commit ${commit}, reversing\nchanges made to 9999999.`, [{ commit }]],
  [
    "git, of a squash",
    `Revert "Fix it (#7)" (#9)\n\nThis reverts commit ${commit}.`,
    [{ commit }, { number: 7 }],
  ],
  ["Gitea's button", `revert ${commit}\n\nrevert Fix it`, [{ commit }]],
  ["a bare number, with a reason", "Undo the cache\n\nThis reverts #7 because it leaks.", [{ number: 7 }]],
  ["a title by hand", "Revert #7", [{ number: 7 }]],
  ["a link", "Reverts https://example.com/acme/app/pulls/7", [{ number: 7 }]],
  ["the same twice", 'Revert "Fix it (#7)"\n\nReverts #7', [{ number: 7 }]],
  ["a revert of a revert", 'Revert "Revert "Fix it (#7)" (#9)"\n\nReverts acme/app#9', [{ number: 9 }]],
  ["another repository", "Reverts other/app#7", []],
  ["a passing mention", "Fix it\n\nWe could revert #7 instead.\n> Reverts #8", []],
  ["a plan", "Add a cache\n\nRevert #7 once this is out.", []],
  ["a part", "Partially reverts #7", []],
  ["a line of two million characters", `Reverts https://${"a/".repeat(1e6)}`, []],
])("%s", (_name, text, targets) => {
  expect(revertedBy(text, "acme/app")).toEqual(targets);
});

test.each([
  ["GitLab's button", "Revert \"Merge branch 'x'\"\n\nThis reverts merge request !7", [{ number: 7 }]],
  ["Reeve's own", "Revert !7: Fix it\n\nReverts acme/sub/app!7", [{ number: 7 }]],
  ["a link", "Reverts https://example.com/acme/sub/app/-/merge_requests/7", [{ number: 7 }]],
  ["another group's link", "Reverts https://example.com/other/sub/app/-/merge_requests/7", []],
  ["an issue", "Revert #7\n\nReverts #7\nThis reverts acme/sub/app#7", []],
  ["a subject that ends in an issue", 'Revert "Fix it (#7)"', []],
])("where issues have their own numbers: %s", (_name, text, targets) => {
  expect(revertedBy(text, "acme/sub/app", "!")).toEqual(targets);
});
