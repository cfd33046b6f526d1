import { expect, test } from "vitest";
import { addedLines } from "../../src/domain/diff.ts";
import { filesIn } from "../support/files-in.ts";
import { aFolder } from "../support/git.ts";
import { cloneOf } from "../support/gitea/clone.ts";
import { until } from "../support/gitea/until.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";

const setUp = useGitea();
const added = (change) => change.diff.files.flatMap(addedLines).map((line) => line.text);

/** Straight after a push, Gitea may need more than one pass to catch up. */
async function changeOnceSettled(forge, number) {
  let change;
  await until("the change can be read", async () => {
    const { pull } = await forge.pulls.snapshot(number);
    change = await forge.pulls.change(pull).catch((error) => {
      if (!error.transient) throw error;
    });
    return change !== undefined;
  });
  return change;
}

test("reads every kind of change that git knows, and never through a symlink", async () => {
  const files = { "a.txt": "one\n", "old.txt": "moves\n", run: "x\n", link: "file\n", place: "a file\n" };
  const { stage, repo, pull, forge } = await setUp(files);
  cloneOf(
    stage,
    repo.slug,
  )(`
    git checkout topic-1
    git mv old.txt 'new name.txt'; chmod +x run; rm link place; ln -s a.txt link
    mkdir place; for n in $(seq 60); do echo $n > place/$n; done; touch empty
    echo latin > "$(printf 'caf\\351')"
    git add .; git update-index --add --cacheinfo 160000,${"1".repeat(40)},module
    git commit -m Everything; git push`);
  const change = await changeOnceSettled(forge, pull.number);
  const byPath = Object.fromEntries(change.diff.files.map((file) => [file.path, file]));
  expect(change.diff.files).toHaveLength(68);
  expect(byPath).toMatchObject({
    "new name.txt": { status: "renamed", oldPath: "old.txt" },
    run: { newMode: "100755" },
    link: { kind: "symlink" },
    place: { status: "deleted" },
    module: { kind: "submodule" },
  });
  expect(await change.readAfter("link")).toBeUndefined();
});

test("a pull request's own .gitattributes hides no text", async () => {
  const { forge, look } = await setUp(undefined, { ".gitattributes": "* binary\n", "a.txt": "seen\n" });
  expect(added(await forge.pulls.change((await look()).pull))).toEqual(["* binary", "seen"]);
});

test("the diff of another push is never taken for the head's", async () => {
  const { stage, repo, pull, look, through } = await setUp();
  const earlier = await stage.cast.maintainer.request("GET", `/repos/${repo.slug}/pulls/${pull.number}.diff`);
  const stale = await earlier.text();
  await pull.push({ "a.txt": "three\n" });
  let staleReplies = 1;
  const { forge } = await through(
    ({ url }, reply) => url.endsWith(".diff") && staleReplies-- > 0 && reply.end(stale),
  );
  const current = (await look()).pull;
  expect(added(await forge.pulls.change(current))).toEqual(["three"]);
  staleReplies = Number.POSITIVE_INFINITY;
  await expect(forge.pulls.change(current)).rejects.toMatchObject({ transient: true });
});

test("a head that undoes the target's later work shows it, or is not read", async () => {
  const { stage, repo, pull, forge, api, look, through } = await setUp({ "a.txt": "one\n", lock: "open\n" });
  const before = await api("GET", `/pulls/${pull.number}`);
  const diffBefore = await stage.cast.maintainer.request(
    "GET",
    `/repos/${repo.slug}/pulls/${pull.number}.diff`,
  );
  const staleDiff = await diffBefore.text();
  await repo.commit("develop", { lock: "shut\n" });
  cloneOf(stage, repo.slug)("git checkout topic-1; git merge -s ours -m Undo origin/develop; git push");
  expect(added(await changeOnceSettled(forge, pull.number))).toEqual(["two", "open"]);

  const lagging = { ...(await api("GET", `/pulls/${pull.number}`)), merge_base: before.merge_base };
  const behind = await through(({ url }, reply) => {
    if (url.endsWith(".diff")) return reply.end(staleDiff);
    return url.endsWith(`/pulls/${pull.number}`) && reply.end(JSON.stringify(lagging));
  });
  await expect(behind.forge.pulls.change((await look()).pull)).rejects.toMatchObject({ transient: true });
});

test.each([
  ["64 MiB", () => Buffer.alloc(65 * 2 ** 20)],
  ["1,000,000 lines", () => "+\n".repeat(1_000_001)],
])("a diff past %s is reported as truncated", async (limit, body) => {
  const { look, through } = await setUp();
  const { forge } = await through(({ url }, reply) => url.endsWith(".diff") && reply.end(body()));
  const { diff } = await forge.pulls.change((await look()).pull);
  expect(diff).toEqual({ files: [], truncated: expect.stringContaining(limit) });
});

test("a merged pull request keeps its head and its change when the branch moves on", async () => {
  const { repo, pull, forge, look } = await setUp();
  const { head } = await pull.view();
  await forge.merges.merge(pull.number, { head, base: "develop", method: "merge" });
  await repo.commit("topic-1", { "a.txt": "later\n" });
  const merged = (await look()).pull;
  expect(merged.head).toBe(head);
  expect(added(await forge.pulls.change(merged))).toEqual(["two"]);
});

test("the timeline settles what changed, past pages of inline comments and a forced push", async () => {
  const { stage, repo, pull, forge, api, look } = await setUp();
  await pull.comment("Fine.");
  const first = await look();
  const since = async (at = first.pull) => forge.pulls.changedSince(at, first.comments[0]);
  expect(await since()).toEqual({ head: false, base: false, description: undefined });
  expect((await since({ ...first.pull, head: "f".repeat(40) })).head).toBeUndefined();

  const comments = Array.from({ length: 60 }, () => ({ path: "a.txt", new_position: 1, body: "Hm." }));
  await api("POST", `/pulls/${pull.number}/reviews`, { event: "COMMENT", comments });
  await pull.edit({ title: "Another" });
  expect(await since()).toEqual({ head: false, base: false, description: true });

  cloneOf(stage, repo.slug)("git checkout topic-1; git commit --amend -m Again; git push -f");
  await until("the push is logged", async () => (await since()).head === true);
  await pull.comment("Still fine.");
  const second = await look();
  expect((await forge.pulls.changedSince(second.pull, second.comments[1])).head).toBe(false);
  await pull.edit({ base: "main" });
  expect((await forge.pulls.changedSince(second.pull, second.comments[1])).base).toBe(true);
});

test("a push made while closed is not read as the old diff, and the cure works", async () => {
  const { pull, forge, look } = await setUp();
  await pull.close();
  await pull.push({ "a.txt": "three\n" });
  await pull.reopen();
  const reading = forge.pulls.change((await look()).pull).then(added, (error) => error.message);
  // Whether Gitea's queue met the push before or after the reopening is a matter of chance.
  expect(String(await reading)).toMatch(/^three$|push to the branch again/);
  await pull.push({ "a.txt": "four\n" });
  expect(added(await forge.pulls.change((await look()).pull))).toEqual(["four"]);
});

test("a proposal keeps modes and links, and never writes over a push that slips in after the last look", async () => {
  const { stage, repo, forge, through } = await setUp();
  const parent = cloneOf(
    stage,
    repo.slug,
  )(
    "echo old > run; chmod +x run; ln -s run link; git add .; git commit -qm Modes; git push -q; git rev-parse HEAD",
  );
  const request = {
    branch: "fix",
    parent,
    isNew: true,
    message: "Mend",
    edits: [{ path: "run", text: "new\n" }],
  };
  const broken = await through(({ url }, reply) => url.endsWith("/contents") && reply.writeHead(502).end());
  await expect(broken.forge.proposals.commit(request)).rejects.toMatchObject({ transient: true });
  expect(broken.seen.filter((line) => line.endsWith("/contents"))).toHaveLength(1);

  const { commit } = await forge.proposals.commit(request);
  const folder = aFolder();
  await forge.files.unpack(commit, folder);
  expect(await filesIn(folder)).toEqual({
    "a.txt": "one\n",
    run: { executable: "new\n" },
    link: { link: "run" },
  });

  for (const [theirs, ours] of [
    ["a.txt", "one more\n"],
    ["other.txt", "ours\n"],
  ]) {
    const raced = await through(async ({ url }) => {
      if (url.endsWith("/contents")) await repo.commit("fix", { [theirs]: "theirs\n" });
    });
    const tip = await forge.proposals.tip("fix");
    const revision = { ...request, parent: tip.commit, isNew: false, edits: [{ path: "a.txt", text: ours }] };
    expect(await raced.forge.proposals.commit(revision)).toEqual({ result: "moved" });
    expect(await repo.read("fix", theirs)).toBe("theirs\n");
  }
});

test("an account that may not write is told so when it proposes a change", async () => {
  const { forge, api } = await setUp();
  const parent = (await forge.files.defaultBranch()).commit;
  await api("PUT", "/collaborators/reeve-bot", { permission: "read" });
  const request = { branch: "fix", parent, isNew: true, message: "Mend", edits: [{ path: "b", text: "b" }] };
  expect(await forge.proposals.commit(request)).toMatchObject({
    refusal: expect.stringContaining("write access"),
  });
});
