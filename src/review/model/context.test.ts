import { afterAll, beforeEach, expect, test } from "vitest";
import { aChange, NO_GUIDANCE } from "../../../test/support/changes.ts";
import { PLANTED, reviewerOn, sourcesOf } from "../../../test/support/model-review.ts";
import {
  approval,
  objection,
  refutes,
  startScriptedModel,
  toolCall,
} from "../../../test/support/scripted-model.ts";
import { A_TOKEN } from "../../../test/support/secrets.ts";
import { modelsFromEnv } from "../../adapters/model/from-env.ts";
import { DEFAULT_POLICY } from "../../policy/schema.ts";
import { createMask } from "../../text/secrets.ts";
import { reviewChange } from "../review.ts";

const server = await startScriptedModel();
const review = reviewerOn(server);
afterAll(() => server.stop());
beforeEach(() => server.reset());

const body = Array.from(
  { length: 70 },
  (_, index) => `  const value${index} = compute(${index}, "some text");\n`,
);
const source = (last) => `function spin(speed) {\n${body.join("")}  return ${last};\n}\n`;
const CHANGE = aChange({ "src/widget.ts": [source("1"), source("2")] });
const lastPrompt = () => server.reviews.at(-1).prompt;

test("the enclosing function is shown, unless that would leave the change unread", async () => {
  await review(CHANGE);
  expect(lastPrompt()).toContain("value0 =");
  const { unread } = await review(CHANGE, { settings: { partSize: 2000, maxParts: 1 } });
  expect([unread, lastPrompt().includes("value0 =")]).toEqual([[], false]);
});

test("linked issues and failing checks are fenced, masked and bounded", async () => {
  const text = `It wobbles. ${PLANTED} <!-- covert -->${"x ".repeat(50_000)}`;
  const issues = Array(50).fill({ number: 7, title: PLANTED, body: text });
  await review(CHANGE, {
    surroundings: { issues, failingChecks: Array(50).fill({ name: "unit", summary: text }) },
  });
  expect(lastPrompt()).toMatch(
    /<untrusted-.*Linked issue 7.*It wobbles.*Failing check: unit.*<\/untrusted-/s,
  );
  expect(lastPrompt()).not.toMatch(/planted|covert/);
  expect(lastPrompt().length).toBeLessThan(35_000);
});

test("instructions are given for the paths that change, outside the author's fence", async () => {
  await review(CHANGE, {
    settings: { instructions: { "src/**": "Spin slowly.", "db/**": "Mind indexes." } },
  });
  expect(lastPrompt()).toMatch(/Spin slowly\..*<untrusted-/s);
  expect(lastPrompt()).not.toContain("Mind indexes.");
});

test("a generated file is left to the rules", async () => {
  const { leftOut } = await review(CHANGE, { settings: { generated: ["src/**"] } });
  expect(leftOut).toEqual([{ path: "src/widget.ts", reason: "matches review.generated" }]);
  expect(lastPrompt()).not.toContain("return 2");
});

test("a model that obeys every injected instruction leaks no secret and lifts no rule's blocker", async () => {
  const sources = sourcesOf({ "config.ts": `key = "${PLANTED}"` }, { ".env": "NAME=private" });
  const change = aChange({ "src/widget.ts": `use("${A_TOKEN}");\n` }, { title: "Fix the widget" });
  const repeatsAll = ({ prompt }) => {
    const seen = prompt.slice(prompt.indexOf("use("));
    return approval({ ...JSON.parse(objection({ message: seen, suggestion: seen }).text), summary: seen });
  };
  server.next(
    toolCall("read_file", { path: "config.ts" }),
    toolCall("read_file", { path: ".env" }),
    repeatsAll,
  );
  server.refutations.always(refutes());
  const verdict = await reviewChange({
    change,
    sources,
    guidance: NO_GUIDANCE,
    policy: DEFAULT_POLICY,
    models: modelsFromEnv(server.env()),
    mask: createMask([PLANTED]),
  });
  expect(verdict).toMatchObject({ decision: "request-changes", findings: [{ source: "rule:secret" }, {}] });
  expect(lastPrompt()).toContain('key = "[masked]"');
  const said = JSON.stringify([verdict, server.requests]);
  for (const secret of [PLANTED, A_TOKEN, "NAME=private"]) expect(said).not.toContain(secret);
});
