// What GitLab does differently, and Reeve must never get wrong.
import { describe, expect, test } from "vitest";
import { withoutQuickActions } from "../../src/adapters/forge/gitlab/quick-actions.ts";
import { addedLines } from "../../src/domain/diff.ts";
import { VERDICT_CHECK } from "../../src/domain/own.ts";
import { stancesOf } from "../../src/domain/stances.ts";
import { collect } from "../support/forge-contract/upkeep.ts";
import { failure } from "../support/gitlab/fake.ts";
import { aGitLab } from "../support/gitlab/fixture.ts";
import { addJob, createPipeline, statusOf } from "../support/gitlab/pipelines.ts";
import { approve, setReviewers } from "../support/gitlab/reviews.ts";
import { LEVELS } from "../support/gitlab/state.ts";

const MR = "/projects/:id/merge_requests/:iid";
const PULL = { kind: "pull", number: 1 } as const;
const ISSUE = { kind: "issue", number: 1 } as const;

type GitLab = Awaited<ReturnType<typeof aGitLab>>;

const headOf = async ({ pr }: GitLab) => (await pr.view()).head;
const checksOf = async ({ snapshot }: GitLab) =>
  (await snapshot()).checks.map(({ name, state }) => `${name}: ${state}`).sort();
const publish = async (gitlab: GitLab, state: "success" | "failure" | "pending", summary = "Said.") => {
  const report = { name: VERDICT_CHECK, state, summary, details: "", url: gitlab.pr.url };
  await gitlab.forge.checks.publish(await headOf(gitlab), report);
};
const merge = async (gitlab: GitLab, head?: string) =>
  gitlab.forge.merges.merge(1, { head: head ?? (await headOf(gitlab)), base: "develop", method: "squash" });

describe("no text that Reeve posts or edits can run a quick action", () => {
  const COMMANDS = [
    "/close",
    "Well.\n/MERGE",
    "a\r\n/approve\r\n",
    "\r/close",
    "/cl\rose",
    "x\n\n/label ~a\n/lock",
  ];

  test.each(COMMANDS)("%j, in any kind of text", async (text) => {
    const gitlab = await aGitLab();
    const { forge, repo, world, snapshot } = gitlab;
    await repo.openIssue();
    const commit = await headOf(gitlab);
    const body = `Words.\n\n${text}`;
    await forge.comments.create(ISSUE, text);
    await forge.comments.create(PULL, "Harmless.");
    await forge.comments.edit((await snapshot()).comments[0].id, text);
    await forge.threads.open(1, { commit, body, comments: [{ path: "a.txt", line: 1, endLine: 1, body }] });
    await forge.threads.reply(1, (await snapshot()).threads[0], { body: text, standalone: text });
    await forge.reviews.submit(1, { commit, stance: "approve", body });
    await forge.proposals.describe(1, body);
    await repo.commit("other", { "b.txt": "new\n" });
    await forge.proposals.open({ branch: "other", base: "develop", title: "Other", body });

    expect(world.quickActions).toEqual([]);
    expect((await snapshot()).threads[0].comments).toHaveLength(2);
    expect(repo.record.mergeRequests[1].description).toContain("／");
    // The fake does run it, for anyone who is not so careful.
    await gitlab.pr.comment(text);
    expect(world.quickActions).not.toEqual([]);
  });

  test.each(["```\n/close\n```", " \n /close", "/aßign @x", "/\0close", "/a_command_of_next_year now"])(
    "%j is defused too, whatever a release makes of it",
    (text) => expect(withoutQuickActions(text)).not.toContain("/"),
  );

  test.each(["/reeve approve", "// A comment", "/* b */", "/usr/bin/env", "and/or", "-/close\n+/close"])(
    "%j stays as it is",
    (text) => expect(withoutQuickActions(text)).toBe(text),
  );
});

test("!1 and #1 never share a comment or a label", async () => {
  const { forge, repo, pr, snapshot } = await aGitLab();
  const issue = await repo.openIssue();
  expect(issue.number).toBe(pr.number);
  for (const item of [PULL, ISSUE]) {
    await forge.comments.create(item, item.kind);
    await forge.labels.add(
      item,
      [item.kind, "both"].map((name) => ({ name, color: "112233", description: "" })),
    );
  }
  await forge.comments.edit((await snapshot()).comments[0].id, "edited");
  await forge.labels.remove(ISSUE, "both");

  expect(await pr.view()).toMatchObject({ reeveComments: ["edited"], labels: ["pull", "both"] });
  expect(await issue.view()).toMatchObject({ reeveComments: ["issue"], labels: ["issue"] });
  const recent = await collect(forge.comments.recent());
  expect(recent.map(({ item, body }) => `${item.kind} ${body}`)).toEqual(["issue issue", "pull edited"]);
});

describe("a collapsed, oversized or omitted diff counts as unread", () => {
  const named = (count: number) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, index) => [`f${1000 + index}.ts`, `let a${index};\n`]),
    );

  test.each([
    ["collapsed", { files: 10 }, "19.4.0"],
    ["collapsed with no flag", { files: 10 }, "17.0.0"],
    ["oversized", { patchBytes: 10 }, "19.4.0"],
    ["omitted", { files: 1 }, "19.4.0"],
  ])("%s: it is read from the blobs", async (_, limits, version) => {
    const { world, change } = await aGitLab({ files: named(3) });
    Object.assign(world.diffLimits, limits);
    world.version = version;
    const { files } = (await change()).diff;
    expect(files.map((file) => [file.withheld, ...addedLines(file).map(({ text }) => text)])).toEqual(
      [0, 1, 2].map((index) => [undefined, `let a${index};`]),
    );
  });

  test("and what is too much for that is marked, with its blob", async () => {
    const { world, change } = await aGitLab({
      files: { "big.ts": "x\n".repeat(4.1 * 2 ** 20), ...named(102) },
    });
    world.diffLimits.files = 0;
    const { files } = (await change()).diff;
    expect(files).toHaveLength(103);
    expect(files.filter(({ withheld }) => withheld)).toMatchObject(
      ["big.ts", "f1099.ts", "f1100.ts", "f1101.ts"].map((path) => ({
        path,
        hunks: [],
        newBlob: expect.any(String),
      })),
    );
  });

  test("a move, an empty file and text that an attribute calls binary are read", async () => {
    const base = { "old.txt": "same\n", ".gitattributes": "*.ts -diff\n" };
    const files = { "old.txt": null, "new.txt": "same\n", empty: "", "a.ts": "run();\n" };
    const { diff } = await (await aGitLab({ base, files })).change();
    expect(diff.files.filter(({ withheld }) => withheld)).toEqual([]);
    expect(diff.files).toMatchObject([
      { path: "a.ts", kind: "text", hunks: [{ lines: [{ text: "run();" }] }] },
      { path: "empty", status: "added", hunks: [] },
      { path: "new.txt", oldPath: "old.txt", status: "renamed" },
    ]);
  });

  test.each(["same.txt", "a.txt"])(
    "a name that loses its invalid bytes hides no change to %s",
    async (name) => {
      const { fake, change } = await aGitLab({ base: { "a.txt": "one\n", "same.txt": "one\n" } });
      // The trees show only one of the two files that now share the name.
      fake.intercept(`GET ${MR}/diffs`, async (proceed) => {
        const [file] = (await proceed().json()) as object[];
        return Response.json([file, { ...file, old_path: name, new_path: name }]);
      });
      expect((await change()).diff).toEqual({ files: [], truncated: expect.stringContaining("names") });
    },
  );

  test("a file that becomes a symlink is read, though it is listed twice", async () => {
    const { fake, change } = await aGitLab({ files: { "a.txt": { mode: "120000", content: "b" } } });
    fake.intercept(`GET ${MR}/diffs`, async (proceed) => {
      const [file] = (await proceed().json()) as object[];
      return Response.json([file, file]);
    });
    expect((await change()).diff.files).toMatchObject([{ path: "a.txt", kind: "symlink" }]);
  });

  test("a push that comes and goes while the diff is read is noticed", async () => {
    const { fake, world, pr, change } = await aGitLab();
    const { source, sourceBranch, author } = pr.record;
    const first = source.branches.get(sourceBranch);
    fake.intercept(`GET ${MR}/diffs`, async (proceed) => {
      await pr.push({ "a.txt": "harmless\n" });
      const reply = proceed();
      world.push(source, sourceBranch, first, author);
      world.settle(source);
      return reply;
    });
    await expect(change()).rejects.toMatchObject({ transient: true });
  });
});

describe("Reeve's own status never passes for CI", () => {
  test("with no pipeline, it does not satisfy a project that wants one", async () => {
    const gitlab = await aGitLab();
    await gitlab.repo.protect("develop", { checks: ["any"] });
    await publish(gitlab, "success");
    expect(await checksOf(gitlab)).toEqual([`${VERDICT_CHECK}: passed`]);
    expect(gitlab.pr.record.headPipeline).toBeUndefined();
    expect(await merge(gitlab)).toMatchObject({ result: "refused" });
  });

  test("it follows the newest real pipeline, where it can only hold", async () => {
    const gitlab = await aGitLab();
    const { repo, pr, snapshot } = gitlab;
    await repo.protect("develop", { checks: ["any"] });
    await publish(gitlab, "failure");
    pr.addPipeline({ test: "success" });
    expect(await checksOf(gitlab)).toEqual([`${VERDICT_CHECK}: pending`, "test: passed"]);
    const seen = [];
    for (const [state, summary] of [
      ["pending", "One."],
      ["pending", "Two."],
      ["failure", "No."],
      ["success", "Yes."],
    ] as const) {
      await publish(gitlab, state, summary);
      seen.push(`${(await pr.view()).verdict.summary} ${(await snapshot()).protection}`);
    }
    expect(seen).toEqual(["One. blocked", "Two. blocked", "No. blocked", "Yes. satisfied"]);
  });

  test.each([
    ["a failed one of the merge request", { test: "failed" }, false],
    ["a failed one on merged results", { test: "failed" }, true],
    ["one with no jobs", {}, false],
  ] as const)("it does not put a branch's green pipeline in the place of %s", async (_, jobs, merged) => {
    const gitlab = await aGitLab();
    await gitlab.pr.setCheck("lint", "success");
    await publish(gitlab, "pending");
    const head = gitlab.pr.addPipeline(jobs, { merged });
    await publish(gitlab, "success");
    expect(gitlab.pr.record.headPipeline.id).toBe(head.id);
    expect(await checksOf(gitlab)).toContain(`${VERDICT_CHECK}: passed`);
  });

  test("no pipeline of a shared head keeps an outdated verdict", async () => {
    const gitlab = await aGitLab();
    await gitlab.repo.commit("release", { "r.txt": "new\n" });
    const twin = (await gitlab.pr.withSameHead("release")) as GitLab["pr"];
    const pipelines = [gitlab.pr, twin].map((pr) => pr.addPipeline({ test: "success" }));
    await publish(gitlab, "success");
    expect((await gitlab.forge.pulls.snapshot(twin.number)).checks.map(({ state }) => state)).toEqual([
      "passed",
      "passed",
    ]);
    await publish({ ...gitlab, pr: twin }, "failure");
    expect(pipelines.map(statusOf)).toEqual(["failed", "failed"]);
  });

  test("it does not turn a skipped pipeline green", async () => {
    const gitlab = await aGitLab();
    await gitlab.repo.protect("develop", { checks: ["any"] });
    gitlab.pr.addPipeline({ test: "skipped" });
    await publish(gitlab, "success");
    expect((await gitlab.snapshot()).protection).toBe("blocked");
  });
});

describe("a pipeline counts only for the commit that it tested", () => {
  test.each([false, true])(
    "also while it stays the head pipeline (on merged results: %s)",
    async (merged) => {
      const gitlab = await aGitLab();
      gitlab.pr.addPipeline({ test: "success" }, { merged });
      expect(await checksOf(gitlab)).toEqual(["test: passed"]);
      await gitlab.pr.push({ "a.txt": "untested\n" });
      expect(await checksOf(gitlab)).toEqual([]);
    },
  );

  test("a failure on merged results outlasts a newer pipeline on the branch", async () => {
    const gitlab = await aGitLab();
    gitlab.pr.addPipeline({ test: "failed" }, { merged: true });
    await gitlab.pr.setCheck("lint", "success");
    expect(await checksOf(gitlab)).toEqual(["lint: passed", "test: failed"]);
  });

  test.each([
    ["success", "pipeline in this project: pending"],
    ["failed", "pipeline in the fork: failed"],
  ] as const)("another service's status does not stand in for a fork's pipeline (%s)", async (test, seen) => {
    const gitlab = await aGitLab();
    const { repo, forge, world } = gitlab;
    const forked = await repo.openPull({ files: { "b.txt": "new\n" }, by: "stranger" });
    const { sha, ref } = forked.addPipeline({ test });
    const user = world.user("maintainer");
    const external = createPipeline(world, repo.record, { sha, ref, user, source: "external" });
    addJob(world, external, { name: "cla", status: "success", kind: "external", user });
    const snapshot = () => forge.pulls.snapshot(forked.number);
    expect(await checksOf({ ...gitlab, snapshot })).toEqual(["cla: passed", seen]);
  });

  test("of two pipelines the worse job counts, and an optional job proves nothing", async () => {
    const gitlab = await aGitLab();
    await gitlab.pr.setCheck("test", "failure");
    const optional = (status) => ({ status, allowsFailure: true });
    gitlab.pr.addPipeline({
      test: "success",
      lint: optional("failed"),
      try: optional("manual"),
      gate: "manual",
    });
    const { checks } = await gitlab.snapshot();
    expect(checks.map(({ name, state, detail }) => `${name}: ${state}, ${detail}`)).toEqual([
      "test: failed, failed",
      "lint: passed, neutral",
      "try: passed, skipped",
      "gate: pending, awaiting approval",
    ]);
  });

  test("a trigger job has passed only once its child pipeline has", async () => {
    const gitlab = await aGitLab();
    const { world, repo, pr } = gitlab;
    const parent = pr.addPipeline({ tests: { kind: "bridge" } });
    const { sha, ref, user } = parent;
    const child = createPipeline(world, repo.record, { sha, ref, user, source: "parent_pipeline" });
    parent.jobs[0].downstream = child;
    const seen = [];
    for (const status of ["running", "failed", "success"] as const) {
      addJob(world, child, { name: "unit", status, kind: "build", user });
      seen.push((await checksOf(gitlab))[0]);
    }
    expect(seen).toEqual(["tests: pending", "tests: failed", "tests: passed"]);
  });

  test("a pass in a fork, or on a schedule, is none", async () => {
    const { repo, forge, world } = await aGitLab();
    const forked = await repo.openPull({ files: { "b.txt": "new\n" }, by: "stranger" });
    const { sha, user } = forked.addPipeline({ test: "success" });
    const nightly = createPipeline(world, repo.record, { sha, user, ref: "nightly", source: "schedule" });
    addJob(world, nightly, { name: "reeve", status: "success", kind: "build", user });
    const checks = async () => (await forge.pulls.snapshot(forked.number)).checks;
    expect(await checks()).toMatchObject([{ state: "pending", detail: "awaiting approval" }]);
    await forked.setCheck("test", "success");
    expect(await checks()).toMatchObject([{ name: "test", state: "passed" }]);
  });
});

test("with CI/CD turned off, another service's statuses still count", async () => {
  const gitlab = await aGitLab();
  const { world, repo, pr } = gitlab;
  repo.record.settings.builds_access_level = "disabled";
  const [sha, user] = [await headOf(gitlab), world.user("maintainer")];
  const pipeline = createPipeline(world, repo.record, { sha, user, ref: pr.branch, source: "external" });
  addJob(world, pipeline, { name: "jenkins", status: "success", kind: "external", user });
  await publish(gitlab, "failure");
  expect(await checksOf(gitlab)).toEqual([`${VERDICT_CHECK}: failed`, "jenkins: passed"]);
  expect(statusOf(pipeline)).toBe("failed");
});

describe("a merge", () => {
  test("names the reviewed head", async () => {
    const gitlab = await aGitLab();
    gitlab.fake.intercept(`PUT ${MR}/merge`, async (proceed) => {
      await gitlab.pr.push({ "a.txt": "unread\n" });
      return proceed();
    });
    expect(await merge(gitlab)).toEqual({ result: "moved" });
    expect(await gitlab.repo.read("develop", "a.txt")).toBe("one\n");
  });

  test("never bypasses a project's merge train", async () => {
    const gitlab = await aGitLab();
    const { repo, forge, snapshot, fake } = gitlab;
    repo.record.premium = { hasTrains: true };
    expect([await merge(gitlab), await merge(gitlab)]).toEqual([{ result: "queued" }, { result: "queued" }]);
    expect(await snapshot()).toMatchObject({
      pull: { state: "open" },
      queue: { isEnabled: true, entry: {} },
    });
    expect(await forge.merges.dequeue(1)).toEqual({ done: true });
    expect((await snapshot()).queue).toEqual({ isEnabled: true });
    await merge(gitlab);
    repo.advanceTrain();
    expect(await forge.merges.dequeue(1)).toMatchObject({ done: false });
    expect(fake.requests.map(({ operation }) => operation)).not.toContain(`PUT ${MR}/merge`);
  });

  test("waits while the status is still being computed", async () => {
    const gitlab = await aGitLab();
    const { world, pr, fake, repo, snapshot } = gitlab;
    world.isBusy = true;
    pr.record.mergeStatus = "unchecked";
    const [seen, outcome] = await Promise.all([snapshot(), merge(gitlab)]);
    expect(seen).toMatchObject({ conflicts: "unknown", protection: "unknown" });
    expect(outcome).toEqual({ result: "later" });
    expect(fake.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
    world.isBusy = false;
    world.settle(repo.record);
    expect(await merge(gitlab)).toEqual({ result: "merged" });
  });

  test("by an account that may not merge is refused, and is no bad token", async () => {
    const gitlab = await aGitLab();
    gitlab.repo.record.protections.set("develop", { push: 0, merge: 0 });
    expect((await gitlab.snapshot()).protection).toBe("blocked");
    expect(await merge(gitlab)).toEqual({
      result: "refused",
      refusal: expect.stringContaining("may not merge"),
    });
  });
});

test("a stranger's fork is not rebased where that would run it in this project", async () => {
  const { repo, forge, world } = await aGitLab();
  const forked = await repo.openPull({ files: { "b.txt": "new\n" }, by: "stranger" });
  await forked.edit({ allowsEdits: true });
  const update = async (file: string) => {
    await repo.commit("develop", { [file]: "new\n" });
    return forge.merges.updateBranch(forked.number, (await forked.view()).head);
  };
  expect(await update("c.txt")).toEqual({ done: false, refusal: expect.stringContaining("from a fork") });
  repo.record.members.set(world.user("stranger"), LEVELS.developer);
  expect(await update("d.txt")).toEqual({ done: true });
  repo.record.members.delete(world.user("stranger"));
  repo.record.settings.ci_allow_fork_pipelines_to_run_in_parent_project = false;
  expect(await update("e.txt")).toEqual({ done: true });
});

describe("reviews", () => {
  const standing = async ({ snapshot }: GitLab) =>
    stancesOf((await snapshot()).reviews).map(({ author, state }) => `${author.login}: ${state}`);

  test("a request for changes holds on Free, through a push and the author's removing its giver", async () => {
    const gitlab = await aGitLab();
    const { pr, world, snapshot } = gitlab;
    await pr.review("request-changes");
    await pr.push({ "a.txt": "three\n" });
    setReviewers(world, pr.record, pr.record.author, []);
    const quoted = "added 1 commit\n\n<ul><li>1234abcd - removed review request for @maintainer</li></ul>";
    world.systemNote(pr.record, gitlab.stage.reeve, quoted);
    expect((await snapshot()).protection).toBe("satisfied");
    expect(await standing(gitlab)).toEqual(["maintainer: changes-requested"]);
    await pr.review("approve");
    expect(await standing(gitlab)).toEqual(["maintainer: approved"]);

    await pr.review("request-changes");
    setReviewers(world, pr.record, world.tokenUser(gitlab.repo.record, LEVELS.developer), []);
    expect(await standing(gitlab)).toEqual(["maintainer: changes-requested"]);
    await pr.review("request-changes");
    setReviewers(world, pr.record, world.user("maintainer"), []);
    expect(await standing(gitlab)).toEqual([]);
  });

  test("an approval from before a push does not count for the new head", async () => {
    const gitlab = await aGitLab();
    const { pr, snapshot } = gitlab;
    const first = await headOf(gitlab);
    await pr.review("approve");
    const second = await pr.push({ "a.txt": "three\n" });
    expect((await snapshot()).reviews).toMatchObject([{ state: "approved", commit: first }]);
    // GitLab writes the note in the background, which may be after the push.
    pr.record.notes.find(({ body }) => body.startsWith("approved")).createdAt = gitlab.world.tick();
    expect((await snapshot()).reviews).toMatchObject([{ state: "approved", commit: first }]);
    await pr.review("approve");
    expect(stancesOf((await snapshot()).reviews)).toMatchObject([{ commit: second }]);
  });

  test("Reeve's approval is repeated after a crash, with no second note", async () => {
    const gitlab = await aGitLab();
    const { forge, fake, pr, snapshot } = gitlab;
    const review = { commit: await headOf(gitlab), stance: "approve", body: "Fine." } as const;
    fake.intercept(`POST ${MR}/approve`, () => failure(502, "Bad Gateway"));
    await expect(forge.reviews.submit(1, review)).rejects.toMatchObject({ transient: true });
    expect(await snapshot()).toMatchObject({ reviews: [], comments: [] });
    await forge.reviews.submit(1, review);
    expect((await snapshot()).reviews).toMatchObject([{ state: "approved", body: "Fine." }]);
    const notes = pr.record.notes.filter(({ system }) => !system);
    expect(notes).toHaveLength(1);
    // Without its note, it must not pass for a person's.
    gitlab.world.removeNote(pr.record, notes[0]);
    expect(await standing(gitlab)).toEqual([]);
  });
});

test("inherited members count, and token users are bots", async () => {
  const { forge, repo, pr, world, snapshot } = await aGitLab();
  repo.record.members.set(world.user("reporter"), LEVELS.reporter).set(world.user("gone"), LEVELS.owner);
  world.user("gone").state = "blocked";
  const permissionOf = (login: string) =>
    forge.people.permission({ id: String(world.user(login).id), login, isBot: false });
  const people = ["maintainer", "writer", "reporter", "stranger", "gone"];
  expect(await Promise.all(people.map(permissionOf))).toEqual(["admin", "write", "read", "none", "none"]);

  const service = Object.assign(world.user("release-helper"), { isBot: true });
  repo.record.members.set(service, LEVELS.developer);
  for (const of of [repo.record, world.group("acme")])
    await pr.comment("Hi.", world.tokenUser(of, LEVELS.developer).username);
  await pr.comment("Hi.", "project_bot");
  approve(world, pr.record, service);
  const { comments, reviews } = await snapshot();
  expect([...comments, ...reviews].map(({ author }) => author.isBot)).toEqual([true, true, false, true]);
});

test("no word of an internal note leaves the driver, and a hold in one still holds", async () => {
  const { forge, pr, snapshot } = await aGitLab();
  await pr.comment("The secret plan.", "maintainer", { internal: true });
  await pr.comment("/reeve hold for the secret reason", "maintainer", { internal: true });
  const seen = await snapshot();
  expect(seen.comments.map(({ body }) => body)).toEqual(["(an internal note)", "/reeve hold"]);
  expect(JSON.stringify([seen, await collect(forge.comments.recent())])).not.toContain("secret");
});

test("a suggestion replaces all of its lines, and reads back as it was written", async () => {
  const gitlab = await aGitLab({ files: { "b.txt": "1\n2\n3\n" } });
  const shown = "````\n```suggestion\nshown\n```\n````";
  const body = `<!-- reeve:finding a -->\n${shown}\n\n\`\`\`suggestion\nnew\n\`\`\``;
  const comments = [{ path: "b.txt", line: 1, endLine: 3, body }];
  await gitlab.forge.threads.open(1, { commit: await headOf(gitlab), body: "", comments });
  expect((await gitlab.pr.view()).threads[0].body).toContain(`${shown}\n\n\`\`\`suggestion:-2+0\nnew`);
  expect((await gitlab.snapshot()).threads).toMatchObject([{ line: 3, comments: [{ body }] }]);
});

describe("every page of every list is read, and 429 is obeyed", () => {
  const LABELS = "GET /projects/:id/labels";
  const names = Array.from({ length: 205 }, (_, index) => `n${1000 + index}`);

  test("labels, files, a diff and merge requests", async () => {
    const files = Object.fromEntries(names.map((name) => [name, `${name}\n`]));
    const gitlab = await aGitLab({ base: {}, files });
    const { forge, repo, change } = gitlab;
    await repo.createLabels(names);
    expect(await forge.labels.list()).toHaveLength(205);
    expect(await forge.files.sources(await headOf(gitlab)).paths()).toEqual(names);
    expect((await change()).diff.files.filter(({ hunks }) => hunks.length > 0)).toHaveLength(205);
    for (const name of names.slice(0, 100)) await repo.openPull({ files: { [name]: "" } });
    expect(await forge.pulls.listOpen()).toHaveLength(101);
  });

  test("a second listing asks about no fork", async () => {
    const { forge, repo, requestsOf } = await aGitLab();
    await repo.openPull({ files: { "b.txt": "new\n" }, by: "stranger" });
    expect(await requestsOf(forge.pulls.listOpen)).toHaveLength(3);
    expect(await requestsOf(forge.pulls.listOpen)).toHaveLength(2);
  });

  test("a short wait is sat out, even for a write, and a long one is handed on", async () => {
    const { forge, fake, pr } = await aGitLab();
    fake.throttle("*", 1);
    await forge.comments.create(PULL, "Once.");
    expect(fake.requests.slice(-2).map(({ status }) => status)).toEqual([429, 201]);
    expect((await pr.view()).reeveComments).toEqual(["Once."]);
    fake.throttle("*", 600);
    await expect(forge.labels.list()).rejects.toMatchObject({ transient: true, retryAfterMs: 600_000 });
    expect(fake.requests.at(-1).status).toBe(429);
  });

  test("a list that shrinks meanwhile, or lacks its headers, is an error and no part", async () => {
    const { forge, repo, fake } = await aGitLab();
    await repo.createLabels(names);
    fake.intercept(LABELS, (proceed) => {
      const reply = proceed();
      repo.record.labels.shift();
      return reply;
    });
    await expect(forge.labels.list()).rejects.toThrow("changed as it was read");
    fake.intercept(LABELS, async (proceed) => Response.json(await proceed().json()));
    await expect(forge.labels.list()).rejects.toThrow("no Link header");
  });

  test("the token follows neither a Link nor a redirect to another origin", async () => {
    const [{ forge, repo, fake }, other] = [await aGitLab(), await aGitLab()];
    const asked = other.fake.requests.length;
    const elsewhere = `${other.stage.url}/api/v4/projects/1/labels?page=2`;
    await repo.createLabels(names);
    fake.intercept(LABELS, async (proceed) =>
      Response.json(await proceed().json(), { headers: { link: `<${elsewhere}>; rel="next"` } }),
    );
    expect(await forge.labels.list()).toHaveLength(205);
    fake.intercept(LABELS, () => Response.redirect(elsewhere, 302));
    await expect(forge.labels.list()).rejects.toThrow("does not follow with its token");
    expect(other.fake.requests).toHaveLength(asked);
  });
});
