import { expect, test } from "vitest";
import { account, aPull } from "../../../test/support/pulls.ts";
import { Policy } from "../../policy/schema.ts";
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
  expect(isAdmitted({ pull, authorPermission }, Policy.parse({ admission }))).toBe(admitted);
});
