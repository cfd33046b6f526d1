import { expect, test } from "vitest";
import { useGitea } from "../support/gitea/use-gitea.ts";

const setUp = useGitea();

test("there are no issues once they are tracked elsewhere or switched off", async () => {
  const { repo, forge, api } = await setUp();
  await repo.openIssue({ title: "Crash" });
  await (await repo.openIssue()).close();
  const { issues } = forge;
  const counts = async () =>
    (await Promise.all([issues.listOpen(), issues.listRecentlyClosed(), issues.search(["crash"])])).map(
      ({ length }) => length,
    );
  expect(await counts()).toEqual([1, 1, 1]);
  await api("PATCH", "", {
    has_issues: true,
    external_tracker: { external_tracker_url: "https://tracker.invalid/" },
  });
  expect(await counts()).toEqual([0, 0, 0]);
  await api("PATCH", "", { has_issues: false });
  expect(await counts()).toEqual([0, 0, 0]);
});

test("a repository with pull requests switched off has none, and a lost one is a fault", async () => {
  const { forge, api } = await setUp();
  await api("PATCH", "", { has_pull_requests: false });
  expect(await forge.pulls.listOpen()).toEqual([]);
  expect(await forge.pulls.newestFrom("topic-1")).toBeUndefined();
  await api("DELETE", "");
  await expect(forge.pulls.listOpen()).rejects.toThrow("404");
});
