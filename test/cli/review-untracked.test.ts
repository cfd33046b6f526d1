import { writeFileSync } from "node:fs";
import { afterAll, beforeEach, expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aRepository } from "../support/git.ts";
import { objection, startScriptedModel, toolCalls } from "../support/scripted-model.ts";
import { A_TOKEN } from "../support/secrets.ts";

const model = await startScriptedModel();
beforeEach(() => model.reset());
afterAll(() => model.stop());

const PRIVATE = [
  ...[".pgpass", ".vscode/tasks.js", "app/local_settings.py", "backup.sql", "config.yml", "customers.csv"],
  ...["db-credentials.js", "history", "notes.txt", "passwords.md", "prod.env", "secrets/db.ts"],
  ...["secrets_prod.py", "tests/data/users.json"],
];
const PLAIN = ["docs/guide.md", "run.sh", "src/reset-password.ts", "src/style.css", "tests/test_sum.py"];
const holding = (paths, word) => Object.fromEntries(paths.map((path) => [path, `${word} of ${path}\n`]));
const sent = () => model.requests.map(({ prompt }) => prompt).join("\n");

function aCheckout(untracked, tracked = {}) {
  const repository = aRepository({ "src/widget.ts": "export const size = 1;\n", ...tracked });
  repository.write({ "src/widget.ts": "export const size = 2;\n", ...untracked });
  const review = (...args) => reeve(["review", ...args], { cwd: repository.root, env: model.env() });
  return { ...repository, review };
}

test("only source, tests and docs go out, and the rest is listed", async () => {
  const { review } = aCheckout({ ...holding(PRIVATE, "quince"), ...holding(PLAIN, "medlar") });
  expect((await review("--json")).json()).toMatchObject({ decision: "approve", notSent: PRIVATE });
  for (const path of PLAIN) expect(sent()).toContain(`medlar of ${path}`);
  expect(sent()).not.toMatch(/quince|customers/);
  expect((await review()).stdout).toMatch(/not sent {2}customers\.csv.*git add/s);
  expect((await review("--format", "sarif")).stderr).toContain("not sent  customers.csv");
});

test("no tool reaches them, and neither does a finding that names one", async () => {
  const { review } = aCheckout(holding(PRIVATE, "quince"));
  const lookUps = toolCalls(
    ["read_file", { path: "prod.env" }],
    ["search_files", { text: "of" }],
    ["list_files"],
  );
  model.next(lookUps, objection({ path: "prod.env" }));
  await review();
  expect(sent()).toContain("there is no such file");
  expect(sent()).not.toMatch(/quince|customers/);
});

test("the rules still read them, and alone they cost no call", async () => {
  const { review, git } = aCheckout({ "prod.env": `TOKEN=${A_TOKEN}\n` });
  git("checkout", "src");
  const { findings, notSent } = (await review("--json")).json();
  expect([findings[0].source, notSent, model.requests]).toEqual(["rule:secret", ["prod.env"], []]);
});

test("one that git takes for a deleted file's new name stays back, and the deletion is read", async () => {
  const settings = "HOST=example.test\nPORT=5432\nUSER=shop\nDATABASE=orders\n";
  await aCheckout(
    { "sample.env": null, "prod.env": `${settings}PW=quince\n` },
    { "sample.env": settings },
  ).review();
  expect(sent()).toContain("DATABASE=orders");
  expect(sent()).not.toContain("quince");
});

test("a name that is not UTF-8 is no way out", async () => {
  const { review, root } = aCheckout({});
  writeFileSync(Buffer.from(`${root}/caf\xe9.csv`, "latin1"), "quince\n");
  expect((await review("--json")).json().notSent).toHaveLength(1);
  expect(sent()).not.toContain("quince");
});

test("`git add` has the model read one", async () => {
  const { review, git } = aCheckout(holding(["config.yml"], "quince"));
  git("add", "config.yml");
  expect((await review("--json")).json().notSent).toEqual([]);
  expect(sent()).toContain("quince");
});
