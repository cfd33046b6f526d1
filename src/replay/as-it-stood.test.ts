import { expect, test } from "vitest";
import type { PullSnapshot } from "../domain/pull.ts";
import { asOf, wordingTime } from "./as-it-stood.ts";
import { outcomeOf } from "./item.ts";
import { lastHeadSince } from "./past.ts";

const at = (clock: string) => `2026-03-01T${clock}:00.000Z`;
const anEnded = (change: object) =>
  ({
    pull: { state: "closed", author: { id: "1" } },
    comments: [],
    reviews: [],
    threads: [],
    ...change,
  }) as PullSnapshot;

test.each([
  ["a later push", "11:00", "11:00"],
  ["a commit made before it was opened", "09:00", "10:00"],
  ["a commit dated after the end", "23:00", "10:00"],
  ["no time at all", undefined, "10:00"],
])("its last head stands since: %s", (_, head, since) => {
  expect(lastHeadSince(at("10:00"), head && at(head), at("18:00"))).toBe(at(since));
});

test.each([
  ["an hour before the end", "10:00", "17:00"],
  ["never before the last head", "17:30", "17:30"],
])("words are read as of %s", (_, since, expected) => {
  expect(wordingTime(at(since), at("18:00"))).toBe(at(expected));
});

test("what was written or edited later is gone", () => {
  const comments = [
    { id: "early", createdAt: at("10:00"), editedAt: null },
    { id: "edited", createdAt: at("10:00"), editedAt: at("13:00") },
    { id: "late", createdAt: at("13:00"), editedAt: null },
  ];
  const threads = [{ comments }, { comments: comments.slice(1) }];
  expect(
    asOf(anEnded({ comments, threads, reviews: [{ submittedAt: at("13:00") }] }), at("12:00")),
  ).toMatchObject({
    pull: { state: "open", labels: [] },
    comments: [{ id: "early" }],
    threads: [{ comments: [{ id: "early" }] }],
    reviews: [],
    ending: undefined,
  });
});

const CHECKS = {
  green: { state: "passed", detail: "success" },
  red: { state: "failed", detail: "failure" },
  cancelled: { state: "failed", detail: "CANCELLED" },
  pending: { state: "pending", detail: "queued" },
};
test.each([
  [
    ["green", "red"],
    ["green", "red"],
  ],
  [["green", "cancelled"], undefined],
  [["green", "pending"], undefined],
  [["red", "cancelled"], ["red"]],
])("the checks %j are known as %j", (found, known) => {
  const checks = found.map((name) => CHECKS[name]);
  expect(asOf(anEnded({ checks }), at("12:00")).checks).toEqual(known?.map((name) => CHECKS[name]));
});

test.each([
  ["a maintainer", { id: "2", isBot: false }, "rejected"],
  ["a deleted account", null, "rejected"],
  ["its author", { id: "1", isBot: false }, "dropped"],
  ["a bot", { id: "3", isBot: true }, "dropped"],
])("closed by %s", (_, by, outcome) => {
  expect(outcomeOf(anEnded({ ending: { by } }), false)).toBe(outcome);
});
