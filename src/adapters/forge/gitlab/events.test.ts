import { expect, test } from "vitest";
import { events } from "./events.ts";

// The example of the Standard Webhooks specification's libraries.
const KEY = ["whsec", "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"].join("_");
const BODY = '{"test": 2432232314}';
const SIGNATURE = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";
const SIGNED = {
  "webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek",
  "webhook-timestamp": "1614265330",
  "webhook-signature": SIGNATURE,
};

test.each([
  ["the secret as a token", { "x-gitlab-token": "word" }, "word", BODY, true],
  [
    "a token that is no ASCII",
    { "x-gitlab-token": Buffer.from("wörd").toString("latin1") },
    "wörd",
    BODY,
    true,
  ],
  ["its start", { "x-gitlab-token": "wor" }, "word", BODY, false],
  ["an empty token", { "x-gitlab-token": "" }, "word", BODY, false],
  ["nothing", {}, "word", BODY, false],
  ["a signature", SIGNED, KEY, BODY, true],
  ["one of two signatures", { ...SIGNED, "webhook-signature": `v1,AAAA ${SIGNATURE}` }, KEY, BODY, true],
  ["another body", SIGNED, KEY, "{}", false],
  ["another time", { ...SIGNED, "webhook-timestamp": "1" }, KEY, BODY, false],
  ["a signature, where the secret is no key", SIGNED, "word", BODY, false],
])("a delivery with %s", (_name, headers, secret, body, isSigned) => {
  expect(events.isSigned(new Headers(headers), Buffer.from(body), secret)).toBe(isSigned);
});

const sha = "ab".repeat(20);
const [PULL, ISSUE] = ["pull", "issue"].map((kind) => ({ kind, number: 7 }));
const own = { object_attributes: { iid: 7 } };
const pipeline = (target_project_id: number) => ({
  object_attributes: { iid: 99, sha },
  merge_request: { iid: 7, target_project_id },
});

test.each([
  ["merge_request", own, PULL],
  ["issue", own, ISSUE],
  ["work_item", own, ISSUE],
  ["note", { merge_request: { iid: 7 } }, PULL],
  ["note", { issue: { iid: 7 } }, ISSUE],
  ["note", { snippet: { id: 7 } }, undefined],
  ["pipeline", pipeline(1), PULL],
  ["pipeline", pipeline(2), { kind: "commit", commit: sha }],
  ["pipeline", { object_attributes: { iid: 7, sha }, merge_request: null }, { kind: "commit", commit: sha }],
  ["push", { ref: "refs/heads/main" }, { kind: "sweep" }],
  ["push", { ref: "refs/heads/other" }, undefined],
  ["issue", { object_attributes: { iid: "../7" } }, undefined],
  ["release", own, undefined],
])("an event of the kind %s: %j", (object_kind, rest, subject) => {
  const project = { id: 1, path_with_namespace: "acme/sub/app", default_branch: "main" };
  expect(events.parse("", { object_kind, project, ...rest })).toEqual({
    repository: { owner: "acme/sub", name: "app" },
    subject,
  });
});

test.each([null, 7, [], { project: 7 }])("%j is about nothing", (payload) => {
  expect(events.parse("", payload)).toEqual({});
});
