import { expect, test } from "vitest";
import { landingOf } from "../../src/reverts/landing.ts";
import { cloneOf } from "../support/gitea/clone.ts";
import { until } from "../support/gitea/until.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";

const setUp = useGitea();

const BEFORE = String.raw`
  printf 'a \n\tb\r\n' >spaces.txt; printf 'moved\n' >old.txt; printf 'run\n' >run.sh; printf '\0\1' >logo.bin
  printf 'file\n' >place; ln -s a.txt link; : >empty; printf 'odd\n' >'odd "é" name'; printf 'x\n' >both.sh
  git add -A; git update-index --add --cacheinfo 160000,${"1".repeat(40)},module; mkdir module`;
const CHANGES = [
  String.raw`printf 'a\n' >spaces.txt; git mv old.txt new.txt; chmod +x run.sh both.sh; printf 'y\n' >both.sh`,
  String.raw`printf '\0\2' >logo.bin; rm place link empty odd*; mkdir place; printf 'in\n' >place/file
  printf 'plain\n' >link; git update-index --cacheinfo 160000,${"2".repeat(40)},module`,
];

test.each([
  ["merge", true],
  ["rebase", true],
  ["rebase", false],
])("a revert restores the very tree, after a %s (behind: %s)", async (method, isBehind) => {
  const { stage, repo, forge, api } = await setUp();
  const git = cloneOf(stage, repo.slug);
  git(`git checkout develop; ${BEFORE}; git commit -m Before; git push; git checkout -b topic`);
  for (const [index, change] of CHANGES.entries())
    git(`${change}; git add -A; git commit -m 'Step ${index}'`);
  git("git push origin topic");
  if (isBehind) await repo.commit("develop", { "other.txt": "other\n" });
  const before = git("git fetch; git rev-parse origin/develop");
  const { number } = (await api("POST", "/pulls", { head: "topic", base: "develop", title: "Change" })) as {
    number: number;
  };
  const merge = `/repos/${repo.slug}/pulls/${number}/merge`;
  await until(
    "the merge",
    async () => (await stage.cast.maintainer.request("POST", merge, { Do: method })).ok,
  );

  const { pull, ending } = await forge.pulls.snapshot(number);
  const { reverts } = forge;
  const landing = landingOf(await reverts.line(ending.commit, 2), await reverts.messages(number), pull.head);
  expect(landing).toMatchObject({ before });
  const request = { ...landing, pull, title: "Undo", body: "" };
  expect(await reverts.open(request)).toEqual({ result: "opened" });
  const head = (await reverts.find(pull))?.head;
  expect(git(`git fetch; git diff --raw ${before} ${head}`)).toBe("");

  git(`git push origin ${head}:develop`);
  await until("the push", async () => (await forge.proposals.tip("develop")).commit === head);
  expect(await reverts.open(request)).toEqual({ result: "undone" });
});
