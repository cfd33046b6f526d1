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
