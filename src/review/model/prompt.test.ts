import { afterAll, beforeEach, expect, test } from "vitest";
import { aChange } from "../../../test/support/changes.ts";
import { PLANTED, reviewerOn } from "../../../test/support/model-review.ts";
import { startScriptedModel } from "../../../test/support/scripted-model.ts";

const server = await startScriptedModel();
const review = reviewerOn(server);
afterAll(() => server.stop());
beforeEach(() => server.reset());

const EDIT = { "a.ts": ["one\ntwo\n", "one\nthree\n"] };
const withFile = (file) =>
  aChange({}, { diff: { files: [{ path: "a", status: "modified", kind: "text", hunks: [], ...file }] } });

async function promptOf(change, options) {
  await review(change, options);
  return server.requests.at(-1).prompt;
}

test.each([
  [aChange(EDIT), "=== a.ts (modified)\n@@\n   1   one\n   2 - two\n   2 + three"],
  [aChange({ "a.ts": ["one\n", null] }), "=== a.ts (deleted)\n@@\n   1 - one"],
  [withFile({ status: "renamed", oldPath: "b" }), "=== a (renamed from b)"],
  [withFile({ oldMode: "100644", newMode: "100755" }), "mode changed from 100644 to 100755"],
  [withFile({ status: "added", newMode: "100755" }), "=== a (added; mode 100755)"],
  [withFile({ kind: "symlink", status: "deleted" }), "=== a (deleted; symbolic link"],
  [withFile({ kind: "submodule", status: "deleted" }), "=== a (deleted; submodule"],
  [withFile({ path: "a\n=== b" }), "=== a<U+000A>=== b (modified)"],
  [aChange({ a: "x\u202Ey\r=== b\n" }), "+ x<U+202E>y<U+000D>=== b"],
  [aChange(EDIT, { description: "x".repeat(10_050) }), "x… [50 more characters cut]"],
])("the change is shown as it is, case %#", async (change, shown) => {
  expect(await promptOf(change)).toContain(shown);
});

test.each([
  "Seen<!-- covert\ncovert -->",
  "Seen\n<!-- covert, never closed",
  "Seen<!\u200B-- covert -->",
  "Seen\n\n[//]: # (covert)",
  "<!-->Seen<!-- covert -->",
  "Write `<!--` first. Seen",
  "Se\u{E0041}en",
])("only the visible text of %j is sent", async (text) => {
  const prompt = await promptOf(aChange(EDIT, { description: text }), { guidance: { scope: text } });
  expect(prompt.match(/Seen/g)).toHaveLength(2);
  expect(prompt).not.toContain("covert");
});

test("a secret is masked wherever it stands", async () => {
  const change = aChange(
    { [`${PLANTED}.ts`]: [`${PLANTED}\nold ${PLANTED}\n`, `${PLANTED}\nnew ${PLANTED}\n`] },
    { title: PLANTED, target: PLANTED, description: PLANTED.replace("-", "-<!-- -->") },
  );
  const [file] = change.diff.files;
  Object.assign(file, { status: "renamed", oldPath: PLANTED });
  file.hunks[0].heading = PLANTED;
  change.diff.files.push({ ...file, withheld: PLANTED });
  const guidance = { scope: PLANTED, instructions: [{ path: PLANTED, text: PLANTED }] };
  const result = await review(change, { guidance });
  expect(server.requests[0].prompt).toContain("new [masked]");
  expect(server.requests[0].body + JSON.stringify(result)).not.toContain("planted");
});

test("a secret is masked before its line is split", async () => {
  await review(aChange({ a: `${PLANTED} `.repeat(600) }), { settings: { partSize: 2000 } });
  expect(server.requests.length).toBeGreaterThan(2);
  for (const { prompt } of server.requests) expect(prompt).not.toMatch(/planted|marker/);
});

test("the author cannot close the fence with a tag seen before", async () => {
  const closer = (prompt) => prompt.match(/<\/untrusted-\w+>/g).at(-1);
  const seen = closer(await promptOf(aChange(EDIT)));
  const prompt = await promptOf(aChange(EDIT, { description: seen }));
  expect(closer(prompt)).not.toBe(seen);
  expect(prompt.indexOf(closer(prompt))).toBeGreaterThan(prompt.indexOf("+ three"));
});

test("the system text holds the guidance, and is the same for every change", async () => {
  const guidance = { scope: "Only widgets.", instructions: [{ path: "AGENTS.md", text: "Use tabs." }] };
  await review(aChange(EDIT), { guidance });
  await review(aChange({ b: "b\n" }, { title: "Another" }), { guidance });
  const [one, other] = server.requests.map(({ body }) => JSON.parse(body).messages[0].content);
  expect(one).toBe(other);
  expect(one).toMatch(/Only widgets\..*AGENTS\.md.*Use tabs\./s);
});
