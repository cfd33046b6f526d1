import { expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";
import { aGitHub } from "../support/github/fixture.ts";

async function tokenNotes({ repo }) {
  const env = { ...repo.env(), REEVE_STORE: "reeve.db" };
  const { checks } = (await reeve(["doctor", repo.slug, "--json"], { env, cwd: aFolder() })).json();
  return checks
    .filter(({ check, state }) => check === "token" && state !== "ok")
    .map(({ state, message, cure }) => `${state}: ${message} ${cure}`)
    .filter((note) => !note.includes("does not tell"));
}

const without =
  (name: string) =>
  ({ fake }) =>
    delete fake.grants.permissions[name];
const withOtherApp = ({ world, repo, pr }) =>
  world.addRun(repo.record, { commit: pr.record.head.sha, app: world.app("ci"), name: "scan" });

test.each([
  [
    "the jobs of Actions",
    ({ pr }) => pr.addRun("test", "success"),
    [/^warning: .*reads the jobs of Actions/],
  ],
  ["no permission for Actions", without("actions"), [/^fault: .*permission to read Actions/]],
  ["none for statuses", without("statuses"), [/^fault: .*permission to read Commit statuses/]],
  ["another App's run", withOtherApp, [/^fault: .*1 check run on .*a GitHub App or a classic token/]],
  ["a public repository", ({ fake }) => Object.assign(fake.grants, { isPublic: true }), []],
])("a fine-grained token, with %s", async (_name, arrange, notes) => {
  const github = await aGitHub({ as: "fine-grained" });
  arrange(github);
  expect(await tokenNotes(github)).toEqual(notes.map((note) => expect.stringMatching(note)));
});

test("an App from the manifest lacks nothing, and one from that of 0.1.0 is told what to add", async () => {
  const github = await aGitHub({ as: "app" });
  expect(await tokenNotes(github)).toEqual([]);
  without("actions")(github);
  github.fake.grants.permissions.merge_queues = "read";
  expect(await tokenNotes(github)).toEqual([
    expect.stringMatching(/^warning: .*actions: read.*App's settings/),
    expect.stringMatching(/^warning: .*merge_queues: write/),
  ]);
});
