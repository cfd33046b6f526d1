import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { sitesOf } from "../../src/adapters/forge/from-env.ts";
import { POLICY_PATHS } from "../../src/policy/schema.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";
import { submitForm } from "../support/gitea/web.ts";

const aGitea = useGitea();

test("someone who can only read gets the standing, the insiders and the policy", async () => {
  const { stage, repo, pull, address } = await aGitea({
    "a.txt": "one\n",
    ".gitea/Reeve.yml": "mode: shadow\n",
  });
  await repo.protect("develop", { approvals: 1 });
  for (const actor of ["stranger", "writer", "maintainer"] as const) await pull.comment("Hello.", actor);

  const [site] = sitesOf({ GITEA_URL: stage.url });
  const env = { GITEA_TOKEN: stage.cast["ci-bot"].token };
  const { reading, snapshot, policyFile } = await site.driver.readPull(
    { ...address, site },
    env,
    pull.number,
    POLICY_PATHS,
  );
  expect(reading.viewer?.login).toBe("ci-bot");
  expect(snapshot).toMatchObject({ reviewDecision: "required", conflicts: "none", checks: [] });
  expect(snapshot.comments.map(({ author }) => reading.insiders.has(author.id))).toEqual([false, true, true]);
  expect(policyFile).toEqual({ path: ".gitea/Reeve.yml", bytes: Buffer.from("mode: shadow\n") });
});

test("a reply joins its thread, an edited review shows its new words, and a plain one costs no request", async () => {
  const { stage, repo, pull, look, through } = await aGitea();
  await pull.startThread({ path: "a.txt", line: 1, body: "Why?" });
  await pull.review("comment", "maintainer", "Looks fine.");
  const [inline, plain] = (await look()).reviews;
  // Gitea's only sign of an edit is a later second.
  await sleep(1020);
  const entry = plain.url.split("#issuecomment-")[1];
  await submitForm(stage.url, "maintainer", `/${repo.slug}/comments/${entry}`, { content: "Do not merge." });
  await submitForm(stage.url, "writer", `/${repo.slug}/pulls/${pull.number}/files/reviews/comments`, {
    origin: "timeline",
    reply: inline.id,
    path: "a.txt",
    side: "proposed",
    line: "1",
    content: "Because.",
    single_review: "true",
  });

  const { forge, seen } = await through(() => undefined);
  const { threads, reviews } = await forge.pulls.snapshot(pull.number);
  expect(threads).toMatchObject([{ comments: [{ body: "Why?" }, { body: "Because." }] }]);
  expect(reviews).toMatchObject([
    { editedAt: null },
    { body: "Do not merge.", editedAt: expect.any(String) },
  ]);
  expect(seen.filter((call) => /reviews\/\d+\/comments/.test(call))).toHaveLength(1);
});
