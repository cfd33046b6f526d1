import { describe, expect, test } from "vitest";
import { z } from "zod";
import { Client } from "../../src/adapters/forge/github/client.ts";
import { endpointsOf } from "../../src/adapters/forge/github/endpoints.ts";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";

const COMPARE = "repos/compare-commits-with-basehead";
const LIMITED = { name: "ServiceError", transient: true, retryAfterMs: 60_000 };
const graphqlFault = (fault: object) => () => Response.json({ errors: [fault] });

describe("is known for a rate limit", () => {
  test("a mutation's spent quota, on a host where writes are paced", async () => {
    const { fake, stage } = await aGitHub();
    const endpoints = { ...endpointsOf(stage.url), pacesWrites: true };
    const client = new Client(
      { endpoints, fetch, owner: "maintainer", name: "project-1" },
      { auth: "dummy" },
    );
    fake.intercept("graphql", graphqlFault({ type: "RATE_LIMITED", message: "API rate limit exceeded" }));
    await expect(client.mutate("a change", "mutation { a }", {})).rejects.toMatchObject(LIMITED);
  });

  test("a secondary limit that GraphQL reports with status 200 and no type", async () => {
    const { fake, snapshot } = await aGitHub();
    fake.intercept("graphql", graphqlFault({ message: "You have exceeded a secondary rate limit." }));
    await expect(snapshot()).rejects.toMatchObject(LIMITED);
  });

  test("content that was submitted too quickly, which comes as a 422", async () => {
    const { fake, forge, pr } = await aGitHub();
    const body = {
      message: "Validation Failed",
      errors: [{ code: "abuse", message: "was submitted too quickly" }],
    };
    fake.intercept("pulls/create-review", () => Response.json(body, { status: 422 }));
    const review = { commit: pr.record.head.sha, stance: "approve", body: "Good." };
    await expect(forge.reviews.submit(pr.number, review)).rejects.toMatchObject(LIMITED);
  });
});

test("a fault that only quotes those words is no rate limit", async () => {
  const { fake, forge } = await aGitHub();
  const quoting = "No commits between main and rate limit";
  fake.intercept("pulls/create", () => failure(422, quoting));
  const pull = { branch: "b", base: "main", title: "t", body: "" };
  expect(await forge.proposals.open(pull)).toMatchObject({ done: false });
});

describe("a write that is redirected", () => {
  const LABEL = { name: "bug", color: "ededed", description: "" };
  const redirect = (status: number, location: string) => () =>
    failure(status, "Moved Permanently", { location });

  test("to an issue that was moved is neither taken for done nor done there", async () => {
    const { fake, stage, repo, forge } = await aGitHub();
    const other = await stage.createRepository();
    const [issue, moved] = [await repo.openIssue(), await other.openIssue()];
    fake.intercept("issues/update", redirect(301, `${stage.url}/repos/${other.slug}/issues/${moved.number}`));
    await expect(forge.issues.close(issue.number, "completed")).rejects.toThrow("301");
    expect(moved.record.state).toBe("open");

    // Left to itself, fetch follows with a GET, which succeeds.
    fake.intercept("issues/add-labels", redirect(301, `${stage.url}/repos/${other.slug}/labels`));
    await expect(forge.labels.add({ kind: "issue", number: issue.number }, [LABEL])).rejects.toThrow("301");
  });

  test("to a repository's new name is done there, once", async () => {
    const { fake, stage, repo, forge, pr } = await aGitHub();
    repo.record.name = "renamed";
    fake.intercept(
      "issues/create-comment",
      redirect(307, `${stage.url}/repos/maintainer/renamed/issues/1/comments`),
    );
    await forge.comments.create({ kind: "pull", number: pr.number }, "Once");
    expect((await pr.view()).reeveComments).toEqual(["Once"]);
  });
});

test("a diff that GitHub cannot make in time is read from the list of files", async () => {
  const { fake, change } = await aGitHub();
  fake.intercept(
    COMPARE,
    () => failure(500, "Server Error: Sorry, this diff is taking too long to generate."),
    3,
  );
  expect((await change()).diff).toMatchObject({ files: [{ path: "a.txt", hunks: [expect.anything()] }] });
});

test("a diff of 400 MB is not read to its end", async () => {
  const { fake, open, snapshot } = await aGitHub();
  const mebibyte = new Uint8Array(2 ** 20);
  let sent = 0;
  const body = new ReadableStream({
    pull: (stream) => (sent++ < 400 ? stream.enqueue(mebibyte) : stream.close()),
  });
  fake.intercept(COMPARE, () => new Response(body));
  const { diff } = await (await open()).pulls.change((await snapshot()).pull);
  expect(sent).toBeLessThan(70);
  expect(diff.files.map(({ path }) => path)).toEqual(["a.txt"]);
});

test("a list whose next page is itself is a fault, and not read for ever", async () => {
  const { fake, stage } = await aGitHub();
  const connection = { endpoints: endpointsOf(stage.url), fetch, owner: "maintainer", name: "project-1" };
  const link = `<${stage.url}/labels?page=2>; rel="next"`;
  fake.intercept("*", () => Response.json([1], { headers: { link } }), 20);
  const list = new Client(connection, { auth: "dummy" }).list(
    "/repos/{owner}/{repo}/labels",
    {},
    z.unknown(),
  );
  await expect(list).rejects.toMatchObject({ transient: true });
});

test("a description that GitHub would drop without a word is refused", async () => {
  const { forge, pr } = await aGitHub();
  await expect(forge.proposals.describe(pr.number, "x".repeat(65_537))).rejects.toThrow("65536");
});
