import { expect, test } from "vitest";
import { ciFilesFrom, entryOf } from "../../src/adapters/forge/gitlab/ci-files.ts";
import { forbiddenPaths } from "../../src/policy/forbidden-paths.ts";
import { RepositoryFiles } from "../../src/policy/load.ts";
import { sensitivePathMatcher } from "../../src/policy/sensitive-paths.ts";
import { wideMatcher } from "../../src/text/globs.ts";
import { aGitLab } from "../support/gitlab/fixture.ts";
import { LEVELS } from "../support/gitlab/state.ts";

const OTHERS = { "p/a.yml": "include: q/nested.yml", "p/deep/b.yml": "include: q/deeper.yml" };

test.each([
  ["a path", "include: /p/a.yml", ["p/a.yml", "q/nested.yml"], ["p/b.yml"]],
  ["a list", "include: [{ local: new.yml }, https://example.com/x.yml]", ["new.yml"], ["x.yml"]],
  ["a wildcard", "include: p/*.yml", ["p/new.yml", "q/nested.yml"], ["p/deep/b.yml", "q/deeper.yml"]],
  ["one that crosses folders", "include: p/**.yml", ["p/deep/new.yml", "q/deeper.yml"], ["p/a.ts"]],
  ["a variable", "include: p/$KIND.yml", ["p/x/y.yml", "q/nested.yml"], ["r/a.yml"]],
  ["a child pipeline", "a: { trigger: { include: [{ local: p/a.yml }] } }", ["q/nested.yml"], ["r.yml"]],
  ["a project's file", "include: { project: a/b, file: [r.yml] }", ["r.yml"], ["s.yml"]],
  ["a component", "include: [{ component: $HOST/$PATH/lint@$SHA }]", ["templates/lint.yml"], ["r.yml"]],
  ["a header and a tag", "spec: {}\n---\ninclude: r.yml\na: !reference [b, c]", ["r.yml"], ["s.yml"]],
  ["itself", "include: .gitlab-ci.yml", [".gitlab-ci.yml"], ["r.yml"]],
  ["what cannot be read", "include: [", ["any/file.yaml"], ["a.ts"]],
])("CI's files, where it includes %s", async (_name, text, included, free) => {
  const files = { ...OTHERS, ".gitlab-ci.yml": text };
  const globs = await ciFilesFrom(".gitlab-ci.yml", {
    read: async (path) => files[path] && Buffer.from(files[path]),
    below: async (folder) => Object.keys(files).filter((path) => path.startsWith(folder)),
  });
  expect([...included, ...free].filter(wideMatcher(globs))).toEqual(included);
});

test.each([
  ["", ".gitlab-ci.yml"],
  ["/build/main.yml", "build/main.yml"],
  ["main.yml@acme/pipelines", undefined],
])("with the setting %j, pipelines start from %s", (setting, entry) => expect(entryOf(setting)).toBe(entry));

test("neither a fix nor an unattended merge changes the policy, the pipeline or what that includes", async () => {
  const base = {
    ...OTHERS,
    ".gitlab-ci.yml": "include: [p/*.yml, gone/*.yml]",
    ".gitlab/reeve.yml": "mode: shadow",
  };
  const { forge } = await aGitLab({ base });
  const files = new RepositoryFiles(await forge.files.defaultBranch());
  const policy = await files.policy();
  const guidance = await files.guidance(policy);
  const guarded = [".gitlab/reeve.yml", ".gitlab-ci.yml", "p/new.yml", "q/nested.yml", "gone/a.yml"];
  const paths = [...guarded, "q/other.yml"];
  expect(policy.mode).toBe("shadow");
  expect(paths.filter(forbiddenPaths({ settings: policy.fix, guidance }))).toEqual(guarded);
  expect(paths.filter(sensitivePathMatcher(policy.merge, guidance))).toEqual(guarded);
});

test("a group or a role in CODEOWNERS stands for its direct members", async () => {
  const { forge, repo, world } = await aGitLab();
  repo.record.members.set(world.user("lead"), LEVELS.maintainer);
  const names = ["acme", "acme/tools", "@@developer", "@@maintainers", "@@owner", "writer", "a@example.com"];
  const covering = async (login) => {
    const account = await forge.people.find(login);
    const answers = await Promise.all(names.map((name) => forge.people.isAmongOwners(account, name)));
    return names.filter((_, index) => answers[index]);
  };
  expect(await covering("maintainer")).toEqual(["acme"]);
  expect(await covering("writer")).toEqual(["acme/tools"]);
  expect(await covering("lead")).toEqual(["@@maintainers"]);
});
