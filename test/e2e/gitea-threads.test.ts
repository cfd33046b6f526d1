import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { marker } from "../../src/domain/own.ts";
import { on } from "../support/forge-contract/threads.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";
import { submitForm } from "../support/gitea/web.ts";

const aGitea = useGitea();

test("a person's pending review on Reeve's token is left alone, and a failed one of Reeve's is not", async () => {
  const { stage, repo, pull, forge, through } = await aGitea();
  const { head: commit } = await pull.view();
  const review = { commit, body: "Findings.", comments: [on(1)] };
  const reviews = `/repos/${repo.slug}/pulls/${pull.number}/reviews`;
  const { reeve } = stage.cast;
  const startDraft = (body: string) =>
    reeve.call("POST", reviews, {
      event: "PENDING",
      body: "Draft.",
      comments: [{ path: "a.txt", new_position: 1, body }],
    });

  const draft = await startDraft("Half a thought");
  const refused = { done: false, refusal: expect.stringContaining("pending review") };
  expect(await forge.threads.open(pull.number, review)).toEqual(refused);
  expect(await forge.reviews.submit(pull.number, { commit, stance: "approve", body: "Fine." })).toEqual(
    refused,
  );
  expect(await reeve.list(reviews)).toMatchObject([{ state: "PENDING", comments_count: 1 }]);
  await reeve.call("DELETE", `${reviews}/${draft.id}`);

  const failing = await through(async (request, response) => {
    if (request.method !== "POST") return false;
    await startDraft(on(1).body);
    return response.writeHead(500).end();
  });
  await expect(failing.forge.threads.open(pull.number, review)).rejects.toMatchObject({ transient: true });
  expect(await reeve.list(reviews)).toEqual([]);
});

test("a thread is edited where the server cannot resolve it, and only an edit counts as one", async () => {
  const { pull, forge, look } = await aGitea(undefined, { "a.txt": "two\nthree\n" });
  const { head: commit } = await pull.view();
  const review = { commit, body: "Findings.", comments: [on(1), on(2)] };
  await forge.threads.open(pull.number, review);
  const [thread] = (await look()).threads;

  // Gitea's only sign of an edit is a later second.
  await sleep(1020);
  expect(await forge.threads.settle(thread, "Fixed.")).toEqual({ done: true });
  expect((await look()).threads[0].comments).toMatchObject([
    { body: "Fixed.", editedAt: expect.any(String) },
  ]);

  await pull.push({ "a.txt": "two\nfour\n" });
  expect((await look()).threads[1]).toMatchObject({ outdated: true, comments: [{ editedAt: null }] });
  expect(await forge.threads.open(pull.number, review)).toMatchObject({ done: false });
});

test("a new comment on the line of Reeve's thread is a reply, until only one of them is resolved", async () => {
  const { stage, repo, pull, forge, look } = await aGitea(undefined, { "a.txt": "two\nthree\n" });
  const { head: commit } = await pull.view();
  const finding = { ...on(1), body: `${marker("finding 1a2b3c4d")}\nOff by one.` };
  await forge.threads.open(pull.number, { commit, body: "Findings.", comments: [finding] });
  const comments = [1, 2].map((line) => ({ path: "a.txt", new_position: line, body: `On ${line}.` }));
  const path = `/repos/${repo.slug}/pulls/${pull.number}/reviews`;
  await stage.cast.maintainer.call("POST", path, { event: "COMMENT", comments });
  const seen = async () =>
    (await look()).threads.map(({ resolved, comments }) => [resolved, ...comments.map(({ body }) => body)]);
  expect(await seen()).toEqual([
    [false, finding.body, "On 1."],
    [false, "On 2."],
  ]);

  const [{ id }] = (await look()).threads;
  const form = { origin: "timeline", action: "Resolve", comment_id: id };
  await submitForm(stage.url, "maintainer", `/${repo.slug}/issues/resolve_conversation`, form);
  expect(await seen()).toEqual([
    [true, finding.body],
    [false, "On 1."],
    [false, "On 2."],
  ]);
});

test("a review and its comments are dated by when it was submitted, not by its draft", async () => {
  const { stage, repo, pull, forge } = await aGitea();
  const reviews = `/repos/${repo.slug}/pulls/${pull.number}/reviews`;
  const { maintainer } = stage.cast;
  const comments = [{ path: "a.txt", new_position: 1, body: "Not before Friday." }];
  const draft = await maintainer.call("POST", reviews, { event: "PENDING", body: "Draft.", comments });
  // Gitea's times are whole seconds.
  await sleep(1_100);
  await maintainer.call("POST", `${reviews}/${draft.id}`, { event: "APPROVED", body: "Fine." });
  const snapshot = await forge.pulls.snapshot(pull.number);
  const [{ submittedAt }] = snapshot.reviews;
  expect(Date.parse(submittedAt)).toBeGreaterThan(Date.parse(draft.submitted_at));
  expect(snapshot.threads[0].comments).toMatchObject([{ createdAt: submittedAt }]);
});
