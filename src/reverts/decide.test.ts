import { describe, expect, test } from "vitest";
import type { Check } from "../domain/pull.ts";
import { Policy } from "../policy/schema.ts";
import { checkKey } from "../pulls/gate/ci.ts";
import { revertedBy } from "../trust/reverts.ts";
import { attemptOf, decide, type Facts } from "./decide.ts";
import { landingOf } from "./landing.ts";
import { NO_RECORD } from "./record.ts";

const MERGED_AT = Date.UTC(2030, 0, 1);
const at = (minutes: number) => new Date(MERGED_AT + minutes * 60_000).toISOString();
const REEVE = { id: "1", login: "reeve", isBot: true };

const STATES: Record<string, Partial<Check>> = {
  "+": { state: "passed", detail: "success" },
  x: { state: "failed", detail: "failure" },
  c: { state: "failed", detail: "cancelled" },
  s: { state: "passed", detail: "skipped" },
  "~": { state: "pending", detail: "queued" },
};
const check = (sign: string) =>
  ({ name: "ci", kind: "run", summary: "2 failed", updatedAt: at(5), ...STATES[sign] }) as Check;

type Given = Partial<Omit<Facts, "policy">> & {
  policy?: object;
  minute?: number;
  /** The places of other watched merges, where this one is at 0. */
  others?: number[];
  areOthersOver?: boolean;
  rerun?: "unasked" | "refused" | "asked" | "failed again";
  state?: string;
};

/** A sign for each commit of the target, oldest first, with the merge in brackets. A dot has no check. */
function planOf(signs: string, given: Given = {}) {
  const { policy, minute = 6, others = [], rerun = "refused", state = "merged", ...facts } = given;
  const place = signs.indexOf("[");
  const all = [...signs.replace(/[[\]]/g, "")].map((sign, index) => ({
    commit: `c${index - place}`,
    checks: sign === "." ? [] : [check(sign)],
  }));
  const failure = rerun === "failed again" ? "an earlier one" : attemptOf(check("x"));
  const reruns = all.map(({ commit }) => ({
    key: `${commit} ${checkKey(check("x"))}`,
    failure,
    at: at(5),
    isRefused: rerun === "refused",
  }));
  return decide({
    snapshot: { pull: { number: 10, base: "main", title: "Fix it (#3)", state }, comments: [] },
    line: { earlier: all.slice(0, place).reverse(), own: all[place], later: all.slice(place + 1) },
    landing: { before: "c-1", commit: "c0", isMergeCommit: false },
    merges: [0, ...others].map((one) => ({
      number: 10 + one,
      base: "main",
      commit: `c${one}`,
      at: MERGED_AT,
      isOver: one !== 0 && given.areOthersOver,
    })),
    record: { ...NO_RECORD, reruns: rerun === "unasked" ? [] : reruns },
    orders: [],
    policy: Policy.parse({ mode: "autonomous", ...policy }),
    identity: { self: REEVE },
    slug: "acme/widgets",
    canRevert: true,
    startsCi: true,
    now: new Date(at(minute)),
    ...facts,
  } as Facts);
}

const firstOf = (plan: ReturnType<typeof decide>) => {
  const effect = plan.effects.find(({ kind }) => kind !== "react");
  return effect?.kind === "say" ? effect.body : (effect?.kind ?? "waits");
};
const aRevert = (state: string, minute = 1) =>
  ({ number: 11, state, createdAt: at(minute) }) as Facts["revert"];
const inFlight = { ...NO_RECORD, unanswered: [{ kind: "open-revert", id: "7", at: at(5) }] };

describe("the watch", () => {
  test.each<[string, string, Given, RegExp]>([
    ["a pass ends it", "+[+]", {}, /end-watch/],
    ["a later failure is not this merge's", "+[+]x", {}, /end-watch/],
    ["a check that has not reported is waited for", "+[.]", { minute: 120 }, /waits/],
    ["with no CI it ends soon", ".[.]", { minute: 31 }, /end-watch/],
    ["a first failure is run again", "+[x]", { rerun: "unasked" }, /rerun/],
    ["that run is waited for", "+[x]", { rerun: "asked" }, /waits/],
    ["however long it takes", "+[~]", { rerun: "asked", minute: 200 }, /waits/],
    ["but not if it never starts", "+[x]", { rerun: "asked", minute: 36 }, /open-revert/],
    ["a second failure opens a revert", "+[x]x", { rerun: "failed again" }, /open-revert/],
    ["so does one that cannot be run again", "+[x]", {}, /open-revert/],
    ["a cancelled run is no failure", "+[c]", {}, /waits/],
    ["a later pass mends it", "+[x]x+", { minute: 31 }, /end-watch/],
    ["so the next run is waited for", "+[x]~", {}, /waits/],
    ["unless one has failed too", "+[x]x~", {}, /open-revert/],
    ["or it takes an hour", "+[x]~", { minute: 66 }, /open-revert/],
    ["a later skip does not mend it", "+[x]s", {}, /open-revert/],
    ["what failed before is not blamed, unless a re-run passes there", "+x[x]", { minute: 31 }, /waits/],
    ["a target that stays red is not watched for long", "+xx[x]x", { minute: 31 }, /end-watch/],
    ["except while it runs again there", "+~x[x]", { minute: 31 }, /waits/],
    ["nor is a check that never passed", "..[x]", { minute: 31 }, /end-watch/],
    ["the run before it is waited for", "+~[x]", {}, /waits/],
    ["even if it is the first", "~[x]", { minute: 31 }, /waits/],
    ["for an hour", "+~[x]", { minute: 66 }, /not clear/],
    ["a gap names the candidates", "+c[x]", {}, /not clear[\s\S]*- commit c-1\n- #10\n/],
    ["so does a later push", "+[.]x", {}, /- #10\n- commit c1\n/],
    ["the last of a train speaks", "+..[x]", { others: [-2, -1] }, /- #8\n- #9\n- #10\n/],
    ["and no other", "+.[.]x", { others: [-1, 1] }, /waits/],
    ["unless that one has stopped watching", "+[.]x", { others: [1], areOthersOver: true }, /- #10\n- #11\n/],
    ["a closed revert stays closed", "+[x]", { revert: aRevert("closed") }, /#11, was closed/],
    ["assist recommends", "+[x]", { policy: { mode: "assist" } }, /recommends.*`\/reeve revert`/],
    ["unless told to", "+[x]", { policy: { mode: "assist", abilities: { revert: true } } }, /open-revert/],
    [
      "switched off, it asks for no run and gives the command",
      "+[x]",
      { policy: { abilities: { revert: false } }, rerun: "unasked" },
      /2 failed[\s\S]*git revert c-1\.\.c0/,
    ],
    ["a rewritten target ends it", "+[x]", { line: null }, /end-watch/],
  ])("%s", (_name, signs, given, expected) => {
    expect(firstOf(planOf(signs, given))).toMatch(expected);
  });

  test("trust reads a revert as undoing that one pull request, whatever its title says", () => {
    const [effect] = planOf("+[x]").effects;
    const { title, body } = (effect as Extract<typeof effect, { kind: "open-revert" }>).request;
    expect(revertedBy(`${title}\n\n${body}`, "acme/widgets")).toEqual([{ number: 10 }]);
  });
});

describe("/reeve revert", () => {
  const order = { id: "7", author: { login: "ann" }, createdAt: at(3), editedAt: null, url: "" };
  test.each<[string, Given, RegExp]>([
    ["opens one, in assist too", { policy: { mode: "assist" } }, /open-revert/],
    ["points to the open one", { revert: aRevert("open") }, /#11 reverts this/],
    ["or to the merged one", { revert: aRevert("merged") }, /already reverted/],
    ["replaces one from before it that was closed", { revert: aRevert("closed") }, /open-revert/],
    ["but not its own", { revert: aRevert("closed", 4) }, /was closed/],
    ["waits for a request that got no answer", { record: inFlight }, /waits/],
    ["for two minutes", { record: inFlight, minute: 7 }, /open-revert/],
    ["needs a merge", { state: "closed" }, /never merged/],
    ["and the ability", { policy: { abilities: { revert: false } } }, /abilities.revert/],
    ["and an unedited comment", { orders: [{ ...order, editedAt: at(4) }] as Facts["orders"] }, /edited/],
  ])("%s", (_name, given, expected) => {
    const orders = [order] as Facts["orders"];
    expect(firstOf(planOf("+[+]", { merges: [], orders, ...given }))).toMatch(expected);
  });
});

test.each([
  ["a squash", ["Fix (#1)", "b", "a"], ["a", "b"], "head", "1"],
  ["a merge commit", ["*b", "a"], ["a", "b"], "head", "1"],
  ["a rebase", ["b\n\nSigned", "a", "a"], ["a", "b"], "head", "2"],
  ["a rebase that dropped a merge", ["b", "a", "older"], ["a", "Merge main", "b"], "head", "2"],
  ["a fast-forward", ["b", "a"], ["a", "b"], "0", "2"],
  ["one that holds a merge", ["*Merge main", "a"], ["a", "Merge main"], "0", undefined],
  ["a rebase on top of a watched merge whose commit it had too", ["b", "!a"], ["a", "b"], "head", "1"],
  ["or on top of an older commit with one of its subjects", ["b", "<a"], ["a", "b"], "head", undefined],
  ["a fast-forward of old commits", ["b", "<a"], ["a", "b"], "0", "2"],
  ["a rebase of more commits than are listed", Array(250).fill("a"), Array(250).fill("a"), "head", undefined],
])("what %s landed as", (_name, line, messages, head, before) => {
  const commits = line.map((message, index) => ({
    id: String(index),
    parents: [String(index + 1), ...(message.startsWith("*") ? ["other"] : [])],
    message: message.replace(/^[*!<]/, ""),
    committedAt: at(message.startsWith("<") ? -10 : 0),
  }));
  const others = line.flatMap((message, index) => (message.startsWith("!") ? String(index) : []));
  expect(landingOf(commits, messages, head, others)?.before).toBe(before);
});
