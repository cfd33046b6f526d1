import { expect, test } from "vitest";
import { marker } from "../domain/own.ts";
import { NO_ATTEMPTS } from "../pulls/attempts.ts";
import { EMPTY_RECORD } from "../pulls/record.ts";
import { isEndedByReeve } from "./own-ending.ts";

const [app, queue] = ["reeve[bot]", "queue[bot]"].map((login) => ({ id: login, login, isBot: true }));
const [ada, grace] = ["ada", "grace"].map((login) => ({ id: login, login, isBot: false }));
const watched = { decided: {} };
const closed = { ...watched, attempts: { ...NO_ATTEMPTS, hasEndedIt: true } };
const merged = { ...watched, attempts: { ...closed.attempts, lastMerge: { commit: "head" } } };

test.each([
  ["its App merged, and the store is another", app, app, {}, true],
  ["a person merged what its App reviewed", ada, app, {}, false],
  ["another bot merged", queue, app, {}, false],
  ["the queue merged what it put there", queue, app, { ...merged, queued: {} }, true],
  ["it merged from a person's account", grace, grace, merged, true],
  ["that person merged", grace, grace, watched, false],
  ["one of the two merged, and no record says which", grace, grace, {}, true],
  ["a person merged what it had closed", grace, grace, closed, false],
  ["the replay's own user merged, before Reeve came", ada, undefined, {}, false],
  ["nobody is named, and it had merged", null, app, merged, true],
])("%s", (_name, by, writer, record, expected) => {
  const comments = writer ? [{ author: writer, body: marker("review") }] : [];
  const snapshot = { pull: { state: "merged", head: "head" }, ending: { at: "2027-01-01", by }, comments };
  expect(isEndedByReeve(snapshot, { ...EMPTY_RECORD, ...record }, ada)).toBe(expected);
});
