import { expect, test } from "vitest";
import { isHoldLabel } from "../domain/hold-labels.ts";
import { COMMANDS } from "../pulls/commands/list.ts";
import { isHoldTitle, isPlainTitle, markersIn } from "./markers.ts";

test.each([
  "[WIP/RFC] Widen the box",
  "[RFC][wip] Widen the box",
  "[RFC, WIP] Widen the box",
  "[v2 WIP] Widen the box",
  "🚧 WIP 🚧 Widen the box",
  ":construction: WIP widen the box",
  "【ＷＩＰ】Widen the box",
  "WIP-widen the box",
  "Widen the box (work in progress)",
  "Widen the box - WIP",
  "Widen the box WIP",
  "feat: WIP widen the box",
  "feat(wip): widen the box",
  "Widen the box. Please don’t merge yet!",
  "Widen the box [do-not-merge]",
  "Widen the box [ui/DNM]",
  "**DO_NOT_MERGE** widen the box",
  "Draft: widen the box",
  "[On hold] Widen the box",
  "[blocked] Widen the box",
])("the title %s holds", (title) => expect(isHoldTitle(title)).toBe(true));

test.each([
  "Do not merge adjacent cells",
  "fix: don't merge empty rows",
  "Wipe the cache",
  "Move src/wip/a.ts",
  "fix(draft): keep the cursor",
  "Hold the lock while writing",
  "Show blocked users",
  "[RFC] Widen the box",
])("the title %s does not", (title) => expect(isHoldTitle(title)).toBe(false));

test.each([
  ["🚧 WIP", [], true],
  [":no_entry: blocked", [], true],
  ["S-blocked", [], true],
  ["status/on_hold", [], true],
  ["DoNotMerge", [], true],
  ["⛔ Don’t merge!", [], true],
  ["work-in-progress", [], true],
  ["unblocked", [], false],
  ["not blocked", [], false],
  ["release-blocker", [], false],
  ["threshold", [], false],
  ["needs-design", [], false],
  ["🎨 Needs Design", ["needs-design"], true],
  ["wip", ["needs-design"], true],
  ["🧊", ["🧊"], true],
  ["bug", ["🧊", "!wip", "!"], false],
  ["status: blocked", ["!blocked"], false],
  ["area: blocked users", ["!area: blocked users"], false],
  ["blocked", ["!area: blocked users"], true],
  ["blocked, do not merge", ["!blocked"], true],
  ["needs-design", ["needs-*"], true],
  ["needs-triage", ["needs-*", "!needs-triage"], false],
])("the label %s, with %j, holds: %s", (label, listed, holds) => {
  expect(isHoldLabel(label, listed)).toBe(holds);
});

test.each([
  ["Do not merge", "hold"],
  ["**Please don't merge this yet.** The server is not out.", "hold"],
  ["Looks fine.\n\n⛔ DO NOT MERGE before the audit", "hold"],
  ["NACK", "hold"],
  ["Don't merge until legal agrees.", "prose"],
  ["Do not merge the two loops.", "prose"],
  ["> Do not merge\n\nWhy?", "prose"],
  ["`do not merge` is the label's name", "prose"],
  ["LGTM!", "release"],
  ["/reeve unhold", "release"],
  ["/reeve unhold once CI passes", "prose"],
  ["LGTM, but not before Friday", "prose"],
  ["> LGTM", "prose"],
  ["/reeve review but not before Friday", "prose"],
  ["/reeve dismiss 1a2b3c4d", "nothing"],
  ["/reeve dismiss: `1a2b3c4d`, 2b3c4d5e.", "nothing"],
  ["/reeve review: full", "nothing"],
  ["/reeve approve full", "prose"],
  ["LGTM\n/reeve wait", "prose"],
  ["/reeve hold?", "hold"],
  ["/reeve wait", "prose"],
  ["Thanks!", "nothing"],
  ["👎", "prose"],
])("the comment %j is %s", (body, expected) => {
  const { hold, isRelease, hasProse } = markersIn(body, COMMANDS);
  expect(hold ? "hold" : isRelease ? "release" : hasProse ? "prose" : "nothing").toBe(expected);
});

test.each([
  ["Fix the width", true],
  ["feat(ui): add CSV export", true],
  ["Fix the width (pas avant vendredi)", false],
  ["Fix the width but not before Friday", false],
  ["fix: 金曜まで待ってください", false],
  ["Nog even laten liggen", false],
])("the title %s needs no model: %s", (title, isPlain) => expect(isPlainTitle(title)).toBe(isPlain));

test.each([
  ["/reeve remember Use tabs.\nNever spaces.", true],
  ["/reeve remember\r\nUse tabs.", true],
  ["/reeve remember Use tabs.\n\nAlso, this loop is wrong.", false],
  ["This loop is wrong.\n/reeve remember Use tabs.", false],
])("all of %j is said to Reeve: %s", (body, isToReeve) => {
  expect(markersIn(body, COMMANDS).isToReeve).toBe(isToReeve);
});
