import { describe, expect, test } from "vitest";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";

const report = (state, details = "Details") => ({
  name: "Agent Review Verdict",
  state,
  summary: state,
  details,
  url: "",
});
const merge = ({ forge, pr }) =>
  forge.merges.merge(pr.number, { head: pr.record.head.sha, base: pr.record.base, method: "squash" });

describe("as an App", () => {
  test("a withdrawn pass leaves no successful run, and the pending run is the one that finishes", async () => {
    const { forge, pr, repo, snapshot } = await aGitHub({ as: "app" });
    const publish = (state) =>
      forge.checks.publish(pr.record.head.sha, report(state, "\u00e9".repeat(70_000)));
    const conclusions = () => repo.record.runs.map(({ conclusion }) => conclusion);
    await publish("success");
    await publish("pending");
    expect(conclusions()).toEqual(["cancelled", null]);
    expect((await snapshot()).checks).toMatchObject([
      { state: "pending", summary: "pending", appId: forge.appId },
    ]);
    await publish("action-required");
    expect(conclusions()).toEqual(["cancelled", "action_required"]);
  });
});

test("an emoji in the summary does not keep a pass standing", async () => {
  const { forge, pr } = await aGitHub();
  await forge.checks.publish(pr.record.head.sha, report("success"));
  await forge.checks.publish(pr.record.head.sha, { ...report("failure"), summary: "No \u{1f6d1}" });
  expect((await pr.view()).verdict).toEqual({ state: "failure", summary: "No ?" });
});

test("comment ids beyond 32 bits can be edited and removed", async () => {
  const { forge, pr, snapshot } = await aGitHub();
  await forge.comments.create({ kind: "pull", number: 1 }, "First");
  const [{ id }] = (await snapshot()).comments;
  expect(Number(id)).toBeGreaterThan(2 ** 32);
  await forge.comments.edit(id, "Second");
  expect((await pr.view()).reeveComments).toEqual(["Second"]);
  await forge.comments.remove(id);
  await forge.comments.remove(id);
  expect((await pr.view()).reeveComments).toEqual([]);
});

test("a label that someone else creates meanwhile is still added", async () => {
  const { fake, forge, pr } = await aGitHub();
  fake.intercept("issues/create-label", (proceed) => proceed() && proceed());
  await forge.labels.add({ kind: "pull", number: 1 }, [
    { name: "size/S #1", color: "#00ff00", description: "Small" },
  ]);
  expect((await pr.view()).labels).toEqual(["size/S #1"]);
  await forge.labels.remove({ kind: "pull", number: 1 }, "size/S #1");
  expect((await pr.view()).labels).toEqual([]);
});

test("approving its own pull request is refused, with the cure", async () => {
  const { forge, repo } = await aGitHub();
  const own = await repo.openPull({ files: { "b.txt": "new\n" }, by: "reeve-bot" });
  expect(
    await forge.reviews.submit(own.number, { commit: own.record.head.sha, stance: "approve", body: "" }),
  ).toEqual({
    done: false,
    refusal: expect.stringContaining("Someone other than its author"),
  });
});

test.each([403, 404])("a dismissal that is answered %i is refused, with the cure", async (status) => {
  const { forge, fake } = await aGitHub();
  fake.intercept("pulls/dismiss-review", () => failure(status, "No"));
  expect(await forge.reviews.dismiss(1, "1", "Stale.")).toEqual({
    done: false,
    refusal: expect.stringContaining("let Reeve's account dismiss reviews"),
  });
});

test("a login that is gone, or now someone else's, has no access", async () => {
  const { forge } = await aGitHub();
  expect(await forge.people.permission({ id: "1", login: "maintainer", isBot: false })).toBe("none");
  expect(await forge.people.permission({ id: "1", login: "nobody", isBot: false })).toBe("none");
});

describe("merging", () => {
  test.each([
    ["a required check", ({ repo }) => repo.protect("develop", { checks: ["ci"] }), /never bypasses/],
    ["a required approval", ({ repo }) => repo.protect("develop", { approvals: 1 }), /never bypasses/],
    ["a conflict", ({ repo }) => repo.commit("develop", { "a.txt": "other\n" }), /Resolve the conflicts/],
    ["a draft", ({ pr }) => pr.edit({ draft: true }), /ready for review/],
    [
      "the method",
      ({ repo }) => Object.assign(repo.record, { mergeMethods: ["merge"] }),
      /Allow that merge method/,
    ],
  ])("even an admin is stopped by %s", async (_name, arrange, cure) => {
    const github = await aGitHub();
    await arrange(github);
    expect(await merge(github)).toEqual({ result: "refused", refusal: expect.stringMatching(cure) });
    expect(github.pr.record.state).toBe("open");
  });

  test.each([
    [405, "Base branch was modified. Review and try the merge again.", { result: "later" }],
    [
      403,
      "refusing to allow a GitHub App to update ci.yml without `workflows` permission",
      /workflow permission/,
    ],
    [405, 'Required status check "ci" is expected.', /never bypasses/],
    [404, "Not Found", /give the token or App write access/],
    [405, "Something new", /Something new/],
  ])("%i %s", async (status, message, expected) => {
    const github = await aGitHub();
    github.fake.intercept("pulls/merge", () => failure(status, message));
    expect(await merge(github)).toEqual(
      expected instanceof RegExp ? { result: "refused", refusal: expect.stringMatching(expected) } : expected,
    );
  });

  test("waits while GitHub has not worked out its state", async () => {
    const github = await aGitHub();
    github.pr.record.computing = true;
    expect(await merge(github)).toEqual({ result: "later" });
  });

  test("a push at the last moment is not merged", async () => {
    const github = await aGitHub();
    github.fake.intercept("pulls/merge", (proceed) => github.pr.push({ "a.txt": "late\n" }).then(proceed));
    expect(await merge(github)).toEqual({ result: "moved" });
    expect(github.pr.record.state).toBe("open");
  });

  test("a merge whose answer was lost is found done, not sent again", async () => {
    const github = await aGitHub();
    github.fake.intercept("pulls/merge", (proceed) => proceed() && failure(502, "Bad gateway"));
    await expect(merge(github)).rejects.toMatchObject({ transient: true });
    expect(await merge(github)).toEqual({ result: "merged" });
    expect(github.fake.requests.filter(({ isWrite }) => isWrite)).toHaveLength(1);
  });
});
