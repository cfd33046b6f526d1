import { expect, test } from "vitest";
import { healthy, known, LIFTABLE, merges, seen, UNLIFTABLE } from "../../test/support/pull-facts.ts";
import { aCheck, aReview } from "../../test/support/pulls.ts";
import { Policy } from "../policy/schema.ts";

const STATES = {
  ...LIFTABLE,
  ...UNLIFTABLE,
  "hours later": (facts) => {
    merges(facts);
    known({ now: new Date("2026-03-01T15:00:00Z") })(facts);
  },
  "pushed since the request": seen({
    reviews: [{ ...aReview("changes-requested"), commit: "0".repeat(40) }],
  }),
  "pushed since the comment": (facts) => Object.assign(facts.record, { seenSince: "2026-03-01T12:00:09Z" }),
  "another check runs": seen({ checks: [aCheck({ state: "pending" })] }),
  shadow: (facts) => Object.assign(facts.setup, { policy: Policy.parse({ mode: "shadow" }) }),
};

test.each([
  [["no checks"], "decide", undefined],
  [["absent required check"], "decide", undefined],
  [["absent required check", "another check runs"], undefined, undefined],
  [["pending check"], undefined, undefined],
  [["pending check", "hours later"], "fault", undefined],
  [["unknown conflicts", "hours later"], "fault", undefined],
  [["failed check", "hours later"], undefined, undefined],
  [["changes requested"], undefined, undefined],
  [["pushed since the request"], "decide", undefined],
  [["pushed since the request", "pending check"], "decide", undefined],
  [["pushed since the request", "thread", "pushed since the comment"], "decide", undefined],
  [["pushed since the request", "failed check"], undefined, undefined],
  [["thread", "pushed since the comment"], "decide", undefined],
  [["major finding", "shadow"], "decide", undefined],
  [["too large"], "decide", "/reeve approve"],
  [["not admitted"], "admit", "/reeve review"],
  [["lost store"], "decide", "/reeve acknowledge"],
  [["capped", "hours later"], undefined, undefined],
  [["failed call"], "fault", undefined],
  [["unreadable"], "fault", undefined],
])("with %j, a person is needed for: %s, by the command %s", (states, kind, command) => {
  const facts = healthy();
  for (const name of states) STATES[name](facts);
  merges(facts);
  const { need } = facts.record.overview;
  expect([need?.kind, need?.command]).toEqual([kind, command]);
});
