import { expect, test } from "vitest";
import { NumberSet } from "../engine/number-set.ts";
import { repositoryRecord } from "../engine/repository-record.ts";
import { scratchStore } from "../engine/scratch-store.ts";
import { isNewEnding, noteMissedEndings } from "./missed-endings.ts";
import { EMPTY_RECORD, OPEN_PULLS, pullRecord } from "./record.ts";

const at = (time: string) => `2026-03-01T${time}:00.000Z`;
const ended = (fields = {}) => ({
  number: 7,
  endedAt: at("13:00"),
  updatedAt: at("13:00"),
  isMerged: true,
  ...fields,
});
const named = {
  title: "",
  url: "",
  author: null,
  createdAt: at("11:00"),
  isDraft: false,
  base: "main",
  reason: "",
};
const counted = (state: string, endedAt: string) => ({
  outcome: "key",
  overview: { ...named, state, decision: null, hold: null, need: null, gate: null, readiness: null },
  milestones: { held: {}, ending: { at: endedAt, by: "person" } },
});

async function aSweep(listed, record?) {
  const forge = { host: "forge", repository: { id: "1" }, pulls: { endedSince: async () => listed } };
  const wiring = { store: scratchStore(), forge };
  await repositoryRecord(wiring).amend((known) => ({ ...known, endingsSince: at("12:00") }));
  if (record) await pullRecord(wiring, 7).amend(() => ({ ...EMPTY_RECORD, ...record }));
  await noteMissedEndings(wiring);
  return wiring;
}

test.each([
  ["one that was never seen", {}, undefined, [7]],
  ["history with a new comment", { endedAt: at("11:00") }, undefined, []],
  ["one that is counted", {}, counted("merged", at("12:59")), []],
  ["one that is counted as closed", { isMerged: false }, counted("closed", at("13:00")), []],
  ["a closed one that has since been merged", {}, counted("closed", at("12:30")), [7]],
  ["a closed one that was closed again", { isMerged: false }, counted("closed", at("12:30")), [7]],
])("what is owed after a listing shows %s", async (_name, fields, record, owed) => {
  const wiring = await aSweep([ended(fields)], record);
  expect(await new NumberSet(wiring, OPEN_PULLS).all()).toEqual(owed);
});

test("the time moves on to shortly before the newest update, and an idle sweep then writes nothing", async () => {
  const wiring = await aSweep([ended()]);
  expect([await isNewEnding(wiring, at("12:54")), await isNewEnding(wiring, at("12:56"))]).toEqual([
    false,
    true,
  ]);
  const before = await wiring.store.list("");
  await noteMissedEndings(wiring);
  expect(await wiring.store.list("")).toEqual(before);
});
