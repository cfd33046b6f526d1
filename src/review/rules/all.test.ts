import { expect, test } from "vitest";
import { RULE_SUMMARIES } from "../../policy/rule-settings.ts";
import { RULES } from "./all.ts";

test("every rule that the policy describes is run", () => {
  expect(RULES.map(({ id }) => id)).toEqual(Object.keys(RULE_SUMMARIES));
});
