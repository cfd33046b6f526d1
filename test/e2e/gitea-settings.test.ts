import { expect, test } from "vitest";
import { openGitea } from "../../src/adapters/forge/gitea/open.ts";
import { forcePush } from "../support/gitea/force-push.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";

const setUp = useGitea();
const VERDICT = "Agent Review Verdict";
const refusal = (words) => ({ done: false, refusal: expect.stringMatching(words) });

test("requiring the verdict takes nothing else away", async () => {
  const { stage, repo, forge, address, api, look } = await setUp();
  const { plan, require } = forge.protection;
  const asWriter = await openGitea({ ...address, token: stage.cast.writer.token });
  expect(await asWriter.protection.require("develop", VERDICT)).toEqual(refusal(/Only an admin/));
  await expect(plan("absent", VERDICT)).rejects.toMatchObject({ name: "UsageError" });

  expect(await require("develop", VERDICT)).toEqual({ done: true });
  expect(await look()).toMatchObject({ requiredChecks: [{ name: VERDICT }], protection: "blocked" });
  expect((await plan("develop", VERDICT)).changes).toEqual([]);
  await repo.commit("develop", { "b.txt": "pushed\n" });
  const origin = stage.url.replace("//", `//writer:${stage.cast.writer.token}@`);
  await forcePush(`${origin}/${repo.slug}.git`, "main", "develop");
  expect(await repo.read("develop", "b.txt")).toBeUndefined();
  // The two losses that the plan names.
  const branch = `/repos/${repo.slug}/branches/develop`;
  expect((await stage.cast.maintainer.request("DELETE", branch)).status).toBe(403);
  expect((await stage.cast.writer.request("PATCH", branch, { name: "next" })).status).toBe(403);

  await api("POST", "/branches", { new_branch_name: "release/1", old_ref_name: "main" });
  const before = await api("POST", "/branch_protections", {
    rule_name: "release/*",
    enable_push: true,
    enable_push_whitelist: true,
    push_whitelist_usernames: ["maintainer"],
    enable_merge_whitelist: true,
    merge_whitelist_usernames: ["writer"],
    enable_status_check: true,
    required_approvals: 2,
    block_on_outdated_branch: true,
    protected_file_patterns: "*.lock",
  });
  expect((await plan("release/1", VERDICT)).changes.join()).toContain("the pattern release/*");
  expect(await asWriter.protection.require("release/1", VERDICT)).toEqual(refusal(/Only an admin/));
  expect(await require("release/1", VERDICT)).toEqual({ done: true });
  // With no check named, the rule asked for all of them.
  const after = { ...before, status_check_contexts: ["*", VERDICT], updated_at: expect.any(String) };
  expect(await api("GET", "/branch_protections")).toContainEqual(after);
});

test("variables, teams and forks give way only to the right token", async () => {
  const { stage, repo, forge, address } = await setUp();
  const { maintainer, stranger } = stage.cast;
  const asOwner = await openGitea({ ...address, token: maintainer.token });
  await repo.setVariable("CONTRIBUTOR_TRUST", '{"a":1}');
  expect(await asOwner.history.variable("CONTRIBUTOR_TRUST")).toBe('{"a":1}');
  expect(await asOwner.history.variable("OTHER")).toBeUndefined();
  await expect(forge.history.variable("CONTRIBUTOR_TRUST")).rejects.toThrow(/only to its owner/);

  await maintainer.call("POST", "/orgs", { username: "acme" });
  const teamOf = async (name, login) => {
    const { id } = await maintainer.call("POST", "/orgs/acme/teams", {
      name,
      permission: "read",
      units: ["repo.code"],
    });
    await maintainer.call("PUT", `/teams/${id}/members/${login}`);
    return () => maintainer.call("PUT", `/teams/${id}/members/reeve-bot`);
  };
  const [joinCore, joinOther] = [await teamOf("core", "writer"), await teamOf("core-docs", "stranger")];
  const isInCore = async (login) => forge.people.isInTeam(await forge.people.find(login), "acme/Core");
  expect(await isInCore("writer")).toBeUndefined();
  await joinOther();
  expect(await isInCore("writer")).toBeUndefined();
  await joinCore();
  expect([await isInCore("writer"), await isInCore("stranger")]).toEqual([true, false]);

  const pull = await repo.openPull({ files: { "b.txt": "new\n" }, by: "stranger" });
  await repo.commit("develop", { "c.txt": "new\n" });
  const updateIf = async (allow_maintainer_edit) => {
    await stranger.call("PATCH", `/repos/${repo.slug}/pulls/${pull.number}`, { allow_maintainer_edit });
    return forge.merges.updateBranch(pull.number, (await pull.view()).head);
  };
  expect(await updateIf(false)).toEqual(refusal(/allow edits by maintainers/));
  expect(await updateIf(true)).toEqual({ done: true });
});
