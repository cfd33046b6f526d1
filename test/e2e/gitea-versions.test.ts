import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { on } from "../support/forge-contract/threads.ts";
import { cloneOf } from "../support/gitea/clone.ts";
import { PAGE_CAP } from "../support/gitea/server.ts";
import { until } from "../support/gitea/until.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";
import { asGitea, rewriting } from "../support/gitea/versions.ts";
import { submitForm } from "../support/gitea/web.ts";

const setUp = useGitea();

const inline = (length: number) =>
  Array.from({ length }, () => ({ path: "a.txt", new_position: 1, body: "Hm." }));

describe("a timeline that is paged", () => {
  test("shows a retarget, a review and a reopening behind pages that a draft review leaves empty", async () => {
    const { stage, repo, pull, api, through } = await setUp();
    const { forge } = await through(asGitea("1.26", stage));
    await pull.comment("Fine.");
    const first = await forge.pulls.snapshot(pull.number);
    const since = () => forge.pulls.changedSince(first.pull, first.comments[0]);
    expect(await since()).toEqual({ head: false, base: false, description: undefined });
    expect((await forge.ci.history(first.pull)).retargetedAt).toBeUndefined();

    const draft = { event: "PENDING", body: "Draft.", comments: inline(4 * PAGE_CAP) };
    await stage.cast.stranger.call("POST", `/repos/${repo.slug}/pulls/${pull.number}/reviews`, draft);
    await pull.edit({ base: "main", title: "Another" });
    expect(await since()).toMatchObject({ base: true, description: true });
    expect((await forge.ci.history(first.pull)).retargetedAt).toBeDefined();

    await pull.review("comment", "maintainer", "Fine.");
    const entry = (await api("GET", `/issues/${pull.number}/timeline`)).at(-1);
    await api("PATCH", `/issues/comments/${entry.id}`, { body: "Do not merge." });
    await pull.close();
    await pull.reopen();
    expect(await forge.pulls.snapshot(pull.number)).toMatchObject({
      reviews: [{ body: "Do not merge." }],
      reopenedBy: [{ login: "maintainer" }],
    });
  });

  test("loses no event when an earlier one is deleted between two pages", async () => {
    const { stage, pull, api, look, through } = await setUp();
    const doomed = [await pull.comment("Soon gone.")];
    for (let count = 1; count < PAGE_CAP; count++) await pull.comment("Fine.");
    await pull.edit({ base: "main" });
    const paged = asGitea("1.26", stage);
    const { forge } = await through(async (request, response) => {
      if (/timeline.*page=2/.test(request.url) && doomed.length > 0)
        await api("DELETE", `/issues/comments/${doomed.pop()}`);
      return paged(request, response);
    });
    const now = await look();
    expect((await forge.pulls.changedSince(now.pull, now.comments[1])).base).toBe(true);
  });

  test("proves nothing where it cannot be read far enough", async () => {
    const { stage, pull, look, through } = await setUp();
    const id = await pull.comment("Fine.");
    await pull.review("approve");
    await pull.edit({ base: "main" });
    const { pull: now, comments } = await look();
    const { forge } = await through((request, response) => {
      if (!request.url.includes("/timeline")) return false;
      if (/page=(?!1$)/.test(request.url)) return response.writeHead(200).end("null");
      const onlyTheComment = (events) => events.filter((event) => String(event.id) === id);
      return rewriting(stage, /./, onlyTheComment)(request, response);
    });
    expect((await forge.pulls.changedSince(now, comments[0])).base).toBeUndefined();
    expect((await forge.ci.history(now)).retargetedAt).toBe(now.updatedAt);
    await expect(forge.pulls.snapshot(pull.number)).rejects.toThrow(/as far as its reviews/);
  });

  test("is read again after a comment, if a review's entry was deleted", async () => {
    const { stage, repo, pull, api, through } = await setUp();
    await pull.review("comment", "stranger");
    const entry = (await api("GET", `/issues/${pull.number}/timeline`)).at(-1);
    await submitForm(stage.url, "stranger", `/${repo.slug}/comments/${entry.id}/delete`, {});
    // Gitea's times are whole seconds.
    await sleep(1020);
    await pull.comment("Go on.");
    const { forge } = await through(asGitea("1.26", stage));
    expect((await forge.pulls.snapshot(pull.number)).reviews).toMatchObject([{ body: "Reviewed." }]);
  });
});

describe("a null in a list", () => {
  test("stands for a mention in a deleted comment, and hides nothing else of the timeline", async () => {
    const { stage, repo, pull, api, forge, through } = await setUp();
    const [issue, other] = [await repo.openIssue({}), await repo.openIssue({})];
    const mention = await other.comment(`See #${pull.number} and #${issue.number}.`, "maintainer");
    await api("DELETE", `/issues/comments/${mention}`);
    expect(await api("GET", `/issues/${pull.number}/timeline`)).toContain(null);
    await pull.comment("Fine.");
    await pull.edit({ base: "main" });
    await issue.close();
    for (const { pulls, issues } of [forge, (await through(asGitea("1.26", stage))).forge]) {
      const now = await pulls.snapshot(pull.number);
      expect((await pulls.changedSince(now.pull, now.comments[0])).base).toBe(true);
      expect((await issues.snapshot(issue.number)).closedBy).toMatchObject({ login: "maintainer" });
    }
  });

  test("that comes of a passing fault hides no retarget", async () => {
    const { stage, pull, look, through } = await setUp();
    await pull.comment("Fine.");
    await pull.edit({ base: "main" });
    const now = await look();
    let faults = 1;
    const blank = (events) =>
      events.map((one) => (one.type === "change_target_branch" && faults-- > 0 ? null : one));
    const { forge } = await through(rewriting(stage, /timeline/, blank));
    expect((await forge.pulls.changedSince(now.pull, now.comments[0])).base).toBe(true);
  });

  test("stands for a pull request whose fork Forgejo cannot open, and hides no other", async () => {
    const { stage, repo, pull, through } = await setUp();
    const broken = await repo.openPull({ files: { "b.txt": "new\n" } });
    const blank = (pulls) => pulls.map((one) => (one.number === broken.number ? null : one));
    const { forge } = await through(rewriting(stage, /pulls\?/, blank));
    expect(await forge.pulls.listOpen()).toMatchObject([{ number: pull.number }]);
    expect(await forge.pulls.newestFrom(pull.branch)).toMatchObject({ number: pull.number });
  });
});

describe("other lists", () => {
  test("Forgejo is asked for one branch's pull requests, and not for all that it ever had", async () => {
    const { through } = await setUp();
    const asked: (string | null)[] = [];
    const { forge } = await through(({ url }) => {
      if (url.includes("/pulls?")) asked.push(new URLSearchParams(url.split("?")[1]).get("head"));
    });
    expect(await forge.pulls.newestFrom("reeve/a+b")).toBeUndefined();
    expect(asked).toEqual(["reeve/a+b"]);
  });

  test("commits are read whole, though their pages are smaller than the server's cap", async () => {
    const { stage, repo, pull, forge, look } = await setUp();
    const commits = "git commit --allow-empty -m More;".repeat(2 * PAGE_CAP - 2);
    cloneOf(stage, repo.slug)(`git checkout topic-1; ${commits} git push`);
    await until(
      "the push is seen",
      async () => (await forge.files.commits(pull.branch, 1))[0].message === "More",
    );
    expect(await forge.files.commits(pull.branch, 2 * PAGE_CAP)).toHaveLength(2 * PAGE_CAP);
    expect((await forge.ci.divergence((await look()).pull, () => true)).isBehind).toBe(false);
  });

  test("a cap that is lowered while Reeve runs cuts no list short", async () => {
    const { repo, through } = await setUp();
    const names = ["a", "b", "c", "d", "e"];
    await repo.createLabels(names);
    for (const name of names) await repo.openIssue({ title: `Crash in ${name}` });
    const { forge } = await through((request) => {
      request.url = request.url.replace(/limit=\d\d|limit=[3-9]/, "limit=2");
    });
    expect((await forge.labels.list()).map(({ name }) => name)).toEqual(names);
    expect(await forge.issues.search(["crash"])).toHaveLength(names.length);
  });

  test("no review is lost when one replaces its request between two pages", async () => {
    const { pull, api, through } = await setUp();
    await api("POST", `/pulls/${pull.number}/requested_reviewers`, { reviewers: ["reeve-bot"] });
    for (let count = 1; count < PAGE_CAP; count++) await pull.review("comment", "stranger");
    await pull.review("request-changes");
    const waiting: "reeve"[] = ["reeve"];
    const { forge } = await through(async (request) => {
      if (/reviews.*page=2/.test(request.url) && waiting.length > 0)
        await pull.review("approve", waiting.pop());
    });
    const { reviews } = await forge.pulls.snapshot(pull.number);
    expect(reviews.map(({ state }) => state)).toContain("changes-requested");
  });

  test("a team is found behind a page of others whose names contain its own", async () => {
    const { stage, forge } = await setUp();
    const { maintainer } = stage.cast;
    await maintainer.call("POST", "/orgs", { username: "umbrella" });
    const create = (name) =>
      maintainer.call("POST", "/orgs/umbrella/teams", { name, permission: "read", units: ["repo.code"] });
    const teams = [];
    for (let count = 0; count < PAGE_CAP; count++) teams.push(await create(`api-${count}-web`));
    teams.push(await create("web"));
    for (const { id } of teams) await maintainer.call("PUT", `/teams/${id}/members/reeve-bot`);
    expect(await forge.people.isInTeam(forge.self, "umbrella/web")).toBe(true);
  });

  test("Forgejo is asked for a target's merged pull requests in its own words", async () => {
    const { repo, look, through } = await setUp();
    const earlier = await repo.openPull({ files: { "b.txt": "new\n" } });
    await earlier.setCheck("build", "success");
    await earlier.merge();
    const { forge } = await through((request, response) => {
      if (!request.url.includes("pulls?state=closed")) return false;
      // As if all the newest had gone to another branch.
      if (!/[?&]base=/.test(request.url)) return response.writeHead(200, { "x-total-count": 0 }).end("[]");
      request.url = request.url.replace(/&base_branch=\w+/, "").replace("&base=", "&base_branch=");
    });
    expect((await forge.ci.history((await look()).pull)).merged).toMatchObject([[{ name: "build" }]]);
  });
});

describe("threads", () => {
  async function withThreads() {
    const scene = await setUp(undefined, { "a.txt": "two\nthree\n" });
    const { pull, forge, look } = scene;
    const { head: commit } = await pull.view();
    await forge.threads.open(pull.number, { commit, body: "Findings.", comments: [on(1), on(2)] });
    return { ...scene, threads: (await look()).threads };
  }

  test.each([
    ["1.26", []],
    ["1.27", ["Fixed."]],
  ] as const)("Gitea %s resolves one, with the replies %j", async (version, replies) => {
    const { stage, threads, look, through } = await withThreads();
    const { forge } = await through(asGitea(version, stage));
    expect(await forge.threads.settle(threads[0], "Fixed.\n\nThe finding.")).toEqual({ done: true });
    const [settled, other] = (await look()).threads;
    expect(settled).toMatchObject({ resolved: true, resolvedBy: forge.self.id });
    expect(settled.comments.map(({ body }) => body)).toEqual([on(1).body, ...replies]);
    expect(other).toEqual(threads[1]);
  });

  test("Gitea 1.27 takes a reply as it is, with no review of its own", async () => {
    const { stage, pull, threads, look, through } = await withThreads();
    const { forge } = await through(asGitea("1.27", stage));
    await forge.threads.reply(pull.number, threads[1], { body: "So.", standalone: "> Why?\n\nSo." });
    const after = await look();
    expect(after.threads[1].comments.map(({ body }) => body)).toEqual([on(2).body, "So."]);
    expect(after.reviews).toHaveLength(1);
  });

  test("a deleted account and the Actions user are no known resolvers", async () => {
    const { stage, pull, through } = await withThreads();
    const resolve = (comments) => comments.map((one) => ({ ...one, resolver: { id: -one.position } }));
    const { forge } = await through(rewriting(stage, /reviews\/\d+\/comments/, resolve));
    const { threads } = await forge.pulls.snapshot(pull.number);
    expect(threads.map(({ resolvedBy }) => resolvedBy)).toEqual([null, null]);
  });

  test("on Forgejo, lines that had one number in different commits are different threads", async () => {
    const { stage, pull, through } = await withThreads();
    const blame = (comments) =>
      comments.map((one) => ({ ...one, position: 1, commit_id: `c${one.position}` }));
    const { forge } = await through(rewriting(stage, /reviews\/\d+\/comments/, blame));
    expect((await forge.pulls.snapshot(pull.number)).threads).toHaveLength(2);
  });
});

describe("the Actions of Gitea 1.27", () => {
  async function withStatuses(...statuses: [state: string, run: number, description?: string][]) {
    const scene = await setUp();
    const { head } = await scene.pull.view();
    for (const [state, run, description] of statuses) {
      const target_url = `/${scene.repo.slug}/actions/runs/${run}/jobs/${run}`;
      await scene.api("POST", `/statuses/${head}`, { context: "CI / test", state, target_url, description });
    }
    return { ...scene, head };
  }

  const keepingApart = (stage, namesake) =>
    rewriting(stage, /\/status\?.*page=1/, ({ statuses: [last] }) => ({
      statuses: [last, { ...last, ...namesake }],
    }));

  test("a cancelled job is no failure of the code", async () => {
    const { forge, head } = await withStatuses(["failure", 1, "Canceled after 12s"]);
    expect(await forge.ci.checks(head)).toMatchObject([{ detail: "cancelled" }]);
  });

  test("a pass replaces an earlier run's failure, but not that of another workflow's namesake", async () => {
    const { stage, forge, head, through } = await withStatuses(["failure", 1], ["success", 2]);
    expect(await forge.ci.checks(head)).toMatchObject([{ state: "passed" }]);
    const newer = await through(keepingApart(stage, { id: 1, status: "failure" }));
    expect(await newer.forge.ci.checks(head)).toMatchObject([{ state: "failed" }]);
  });

  test("a namesake that fails while the statuses are read is not taken for replaced", async () => {
    const { stage, head, through } = await withStatuses(["pending", 1], ["success", 2]);
    const { forge } = await through(keepingApart(stage, { id: 3, status: "failure" }));
    expect(await forge.ci.checks(head)).toMatchObject([{ state: "failed" }]);
  });
});
