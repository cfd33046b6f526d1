import { expect, test } from "vitest";
import { account, aPull } from "../../test/support/pulls.ts";
import { Policy } from "../policy/schema.ts";
import { isAdmitted } from "./admission.ts";

test.each([
  ["someone", "write", {}, true],
  ["someone", "read", {}, false],
  ["someone", "read", { allow: ["@SomeOne"] }, true],
  ["renovate[bot]", "none", { allow: ["renovate[bot]"] }, true],
  ["renovate[bot]", "none", { allow: ["app/renovate"] }, true],
  ["renovate", "none", { allow: ["renovate[bot]"] }, false],
  ["renovate[bot]", "none", { allow: ["renovate"] }, false],
  ["someone", "none", { everyone: true }, true],
  [null, "none", { everyone: true }, false],
])("%s with %s access under %j: %s", (login, authorPermission, admission, admitted) => {
  const pull = aPull({ author: login && account(login) });
  expect(
    isAdmitted({ pull, authorPermission, trust: { tier: "neutral" } }, Policy.parse({ admission })),
  ).toBe(admitted);
});

test.each([
  ["a vouched stranger", "read", { tier: "neutral", mark: "vouched" }, {}, true],
  ["a vouched one with a low score", "read", { tier: "untrusted", mark: "vouched" }, {}, true],
  ["a veteran, by default", "read", { tier: "veteran" }, {}, false],
  ["a veteran, from established up", "read", { tier: "veteran" }, { fromTier: "established" }, true],
  ["a newcomer, from established up", "read", { tier: "neutral" }, { fromTier: "established" }, false],
  ["an untrusted writer", "write", { tier: "untrusted" }, { everyone: true }, false],
  ["a blocked veteran", "write", { tier: "veteran", mark: "blocked" }, { allow: ["writer"] }, false],
])("%s", (_name, authorPermission, trust, admission, admitted) => {
  expect(isAdmitted({ pull: aPull(), authorPermission, trust }, Policy.parse({ admission }))).toBe(admitted);
});
