import { expect, test } from "vitest";
import { aChange, NO_GUIDANCE } from "../../../test/support/changes.ts";
import { A_TOKEN } from "../../../test/support/secrets.ts";
import { DEFAULT_POLICY } from "../../policy/schema.ts";
import { createMask } from "../../text/secrets.ts";
import { runRules } from "./run.ts";

const run = (change) =>
  runRules({ change, guidance: NO_GUIDANCE, policy: DEFAULT_POLICY, mask: createMask([]) });
const idsOf = async (change) => (await run(change)).map(({ id }) => id);

const LEAK = `TOKEN=${A_TOKEN}\n`;
const env = (text) => aChange({ "a.env": text });
const links = (last) =>
  aChange({
    "requirements.txt": [..."abcdef", last].map((name) => `https://example.com/${name}.zip\n`).join(""),
  });
const program = (newBlob) => {
  const change = aChange({ tool: Buffer.from("\x7fELF\x02\x01\x01\0".padEnd(64, "\0"), "latin1") });
  change.diff.files[0].newBlob = newBlob;
  return change;
};

test.each([
  ["its line moves among other edits", env(LEAK), env(`A=1\n${LEAK}B=2\n`), [true]],
  ["its line changes", env(LEAK), env(`OTHER_${LEAK}`), [false]],
  ["a like line is added", env(LEAK), env(LEAK + LEAK), [true, false]],
  ["a line that it only counts changes", links("g"), links("h"), [true, true, true, true, false]],
  [
    "a file for agents changes further down",
    aChange({ "AGENTS.md": "a\nb\n" }),
    aChange({ "AGENTS.md": "a\nc\n" }),
    [false],
  ],
  ["a binary file stays", program("abc"), program("abc"), [true]],
  ["a binary file changes", program("abc"), program("def"), [false]],
  [
    "the description changes",
    aChange({}, { description: LEAK }),
    aChange({}, { description: `X${LEAK}` }),
    [false],
  ],
])("whether a finding keeps its id when %s", async (_name, before, after, kept) => {
  const known = await idsOf(before);
  expect((await idsOf(after)).map((id) => known.includes(id))).toEqual(kept);
});

test("only a finding on a line of the forge's diff has an anchor", async () => {
  const findings = await run(
    aChange({ "a.env": `A=1\n${LEAK}`, "b.env": Buffer.from(`\ufeff${LEAK}`, "utf16le") }),
  );
  expect(findings.map(({ path, anchor }) => [path, anchor])).toEqual([
    ["a.env", { endLine: 2 }],
    ["b.env", undefined],
  ]);
});
