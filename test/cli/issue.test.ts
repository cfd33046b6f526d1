import { expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aFolder, writeFiles } from "../support/git.ts";
import { aSavedIssue, NOW } from "../support/saved-issues.ts";

async function next(stdin, { policy = "", now = NOW, bot = ["--bot", "steward"] } = {}) {
  const cwd = aFolder();
  writeFiles(cwd, { "reeve.yml": policy });
  const result = await reeve(
    ["issue", "--from", "-", ...bot, "--now", now, "--config", "reeve.yml", "--json"],
    { cwd, stdin },
  );
  expect(result.code, result.stderr).toBe(0);
  return result.json().next;
}

const ASKED = ["steward", "Which version is it?"];
const RESUME = ["maintainer", "/reeve resume"];
const creator = (body) => ["creator", body];
const marked = (to, kind) => ["steward", `<!-- reeve:reply to=${to} kind=${kind} -->\nText.`];
const turns = (replies) => Array.from({ length: replies }, () => [ASKED, creator("Still broken.")]).flat();

test.each([
  ["a new issue", [], [], "triage"],
  ["one that only bystanders have commented on", [["bystander", "Me too"]], [], "triage"],
  ["one left in processing", [], ["processing"], "triage"],
  ["Reeve spoke last", [ASKED], undefined, "wait"],
  ["the creator answered", [ASKED, creator("Version 2.")], undefined, "reply"],
  ["and Reeve died while writing", [ASKED, creator("Version 2.")], ["processing"], "reply"],
  ["a bystander spoke", [ASKED, ["bystander", "Works now, thanks!"]], undefined, "wait"],
  [
    "a bystander spoke after the creator",
    [ASKED, creator("Version 2."), ["bystander", "+1"]],
    undefined,
    "reply",
  ],
  ["a bot spoke", [ASKED, ["github-actions", "This is stale."]], undefined, "wait"],
  ["the creator says thanks", [ASKED, creator("Thanks!")], undefined, "complete"],
  ["and then takes it back", [ASKED, creator("Thanks!"), creator("No, it still fails.")], undefined, "reply"],
  [
    "the newest comment settles it",
    [ASKED, creator("Still broken."), creator("Works now.")],
    undefined,
    "complete",
  ],
  ["it is already completed", [ASKED, creator("Thanks!")], ["Completed"], "ignore"],
  ["the creator comes back", [ASKED, creator("It broke again.")], ["completed"], "reply"],
  ["nine replies leave room", turns(9), undefined, "reply"],
  ["ten do not", turns(10), undefined, "hand-over"],
  ["but thanks after ten completes", [...turns(10), creator("Thanks!")], undefined, "complete"],
  ["and the tenth is waited on", turns(10).slice(0, -1), undefined, "wait"],
  ["the creator asks for a person", [ASKED, creator("Can I talk to a human?")], undefined, "hand-over"],
  ["it was handed over", [ASKED, creator("Hello?")], ["completed", "needs-maintainer"], "ignore"],
  [
    "a maintainer joined",
    [ASKED, ["maintainer", "I will look."], creator("Version 2.")],
    undefined,
    "ignore",
  ],
  [
    "a maintainer stopped it",
    [ASKED, ["maintainer", "/reeve stop"], creator("Version 2.")],
    undefined,
    "ignore",
  ],
  [
    "and resumed it",
    [ASKED, ["maintainer", "/reeve stop"], creator("Version 2."), ["maintainer", "/reeve resume"]],
    undefined,
    "reply",
  ],
  [
    "a bystander cannot stop it",
    [ASKED, ["bystander", "/reeve stop"], creator("Version 2.")],
    undefined,
    "reply",
  ],
  ["a maintainer asks for triage again", [ASKED, ["maintainer", "/reeve triage"]], undefined, "triage"],
  [
    "an acknowledged report is left alone",
    [marked("issue", "acknowledges"), creator("Any news?")],
    ["bug"],
    "ignore",
  ],
  ["resuming it awaits nothing", [marked("issue", "acknowledges"), RESUME], [], "ignore"],
  ["until the creator writes", [marked("issue", "acknowledges"), RESUME, creator("Why?")], [], "reply"],
  ["resuming what was kept private triages it", [marked("issue", "security"), RESUME], [], "triage"],
  [
    "resuming answers what was handed over",
    [ASKED, creator("Why?"), marked(2, "hands-over"), RESUME],
    undefined,
    "reply",
  ],
  [
    "even a wish for a person",
    [ASKED, creator("Can I talk to a human?"), marked(2, "hands-over"), RESUME],
    undefined,
    "reply",
  ],
  ["and repeats a failed triage", [marked("issue", "hands-over"), RESUME], ["completed"], "triage"],
  [
    "an appeal goes to a maintainer",
    [marked("issue", "declines"), creator("That is a mistake.")],
    [],
    "hand-over",
  ],
  ["thanks are no appeal", [marked("issue", "declines"), creator("Thanks!")], [], "ignore"],
  [
    "a comment that the reply overtook is unanswered",
    [ASKED, creator("A"), creator("B"), marked(2, "answers")],
    undefined,
    "reply",
  ],
  [
    "one that it names is answered",
    [ASKED, creator("A"), creator("B"), marked(3, "answers")],
    undefined,
    "wait",
  ],
  [
    "a pasted marker answers nothing",
    [ASKED, creator("A"), ["bystander", marked(2, "hands-over")[1]]],
    undefined,
    "reply",
  ],
])("%s", async (_name, comments, labels, expected) => {
  expect(await next(aSavedIssue(comments, labels))).toBe(expected);
});

test.each([
  ["a closed issue", { state: "CLOSED" }],
  ["a bot's issue", { author: { login: "app/renovate", is_bot: true } }],
  ["a deleted account's issue", { author: null }],
])("%s is ignored", async (_name, overrides) => {
  expect(await next(aSavedIssue([], [], overrides))).toBe("ignore");
});

test("the time-out counts from Reeve's last reply, and loses to an unanswered comment", async () => {
  const silent = aSavedIssue([ASKED, ["bystander", "+1"]]);
  expect(await next(silent, { now: "2026-03-02T11:59:00Z" })).toBe("wait");
  expect(await next(silent, { now: "2026-03-02 12:00" })).toBe("complete");
  expect(await next(aSavedIssue([ASKED, creator("Version 2.")]), { now: "2027-01-01" })).toBe("reply");
});

test.each([[[ASKED]], [[creator("Hello."), ASKED]]])(
  "a reply with no date never times out",
  async (comments) => {
    const saved = JSON.parse(aSavedIssue(comments));
    saved.comments.at(-1).createdAt = undefined;
    expect(await next(JSON.stringify(saved), { now: "2027-01-01" })).toBe("wait");
  },
);

test("the predecessor's settings and comments are taken as they are", async () => {
  const policy = (handling) =>
    JSON.stringify({
      commentHandling: {
        enabled: true,
        completionKeywords: ["了解"],
        maxCommentCount: 2,
        timeoutHours: 1,
        ...handling,
      },
    });
  const old = ["maintainer", "## 実行完了\nDone."];
  expect(await next(aSavedIssue([old, creator("了解")]), { policy: policy(), bot: [] })).toBe("complete");
  expect(await next(aSavedIssue(turns(2)), { policy: policy() })).toBe("hand-over");
  expect(await next(aSavedIssue(turns(1)), { policy: policy({ enabled: false }) })).toBe("complete");
});

test("the labels can be renamed", async () => {
  const policy = "issues: {labels: {completed: settled}}";
  expect(await next(aSavedIssue([ASKED, creator("Thanks!")], ["settled"]), { policy })).toBe("ignore");
});

test("a file saved as UTF-16 reads the same", async () => {
  expect(await next(Buffer.from(`\uFEFF${aSavedIssue([ASKED, creator("Thanks!")])}`, "utf16le"))).toBe(
    "complete",
  );
});

test.each([
  [[], "either an issue or --from"],
  [["--from", "-", "--now", "yesterday"], "Give a time"],
  [["--from", "-", "--now", "2026-02-30"], "Give a time"],
  [["--from", "-"], "standard input"],
])("%j is refused", async (args, message) => {
  expect(await reeve(["issue", ...args], { cwd: aFolder(), stdin: "{" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
