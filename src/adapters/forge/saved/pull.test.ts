import { describe, expect, test } from "vitest";
import { MAX_SAVED_BYTES, readSavedPull } from "./pull.ts";

const readText = (text) => readSavedPull(Buffer.from(text), "pr.json");
const read = (saved) => readText(JSON.stringify(saved));
const at = (hour) => `2026-03-01T0${hour}:00:00.000Z`;
const by = (login) => ({ author: { login } });
const ZERO = "0001-01-01T00:00:00Z";

const WHOLE = {
  number: 7,
  title: "Fix é",
  state: "OPEN",
  isDraft: false,
  author: { is_bot: false, login: "Writer" },
  labels: [{ name: "bug" }],
  mergeable: "MERGEABLE",
  mergeStateStatus: "CLEAN",
  reviewDecision: "",
  comments: [{ ...by("owner"), id: "c", body: "Hm.", createdAt: at(1), isMinimized: true, url: "u" }],
  reviews: [{ ...by("owner"), state: "APPROVED", submittedAt: at(2), commit: { oid: "abc" } }],
  statusCheckRollup: [{ name: "test", status: "COMPLETED", conclusion: "TIMED_OUT", detailsUrl: "d" }],
};

test("reads every part of a whole file", () => {
  const author = { id: "owner", login: "owner", isBot: false };
  expect(read(WHOLE).state).toEqual({
    pull: {
      number: 7,
      title: "Fix é",
      state: "open",
      draft: false,
      author: { id: "writer", login: "Writer", isBot: false },
      labels: ["bug"],
    },
    conflicts: "none",
    protection: "satisfied",
    reviewDecision: "not-required",
    comments: [{ id: "c", author, body: "Hm.", createdAt: at(1), editedAt: null, hidden: true, url: "u" }],
    reviews: [expect.objectContaining({ author, state: "approved", submittedAt: at(2), commit: "abc" })],
    checks: [{ name: "test", kind: "run", state: "failed", detail: "timed_out", summary: "", url: "d" }],
  });
});

const PRETTY = JSON.stringify(WHOLE, null, 2);

test.each([
  ["a byte order mark", `\ufeff${PRETTY}`],
  ["UTF-16 and CRLF", Buffer.from(`\ufeff${PRETTY.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${PRETTY}`, "utf16le").swap16()],
  ["colours", PRETTY.replace(/[{}]/g, "\u001b[1;38m$&\u001b[m")],
  ["a list around it", `[${PRETTY}]`],
  ["lower-case constants", PRETTY.replace(/"[A-Z_]{4,}"/g, (word) => word.toLowerCase())],
  ["times in another zone", PRETTY.replace(at(1), "2026-03-01T06:30:00+05:30")],
  ["times in no zone", PRETTY.replaceAll(".000Z", "")],
])("a file with %s reads as the clean one", (_name, text) => {
  expect(readText(text)).toEqual(read(WHOLE));
});

test.each([
  [{ additions: 3 }, {}],
  [{ mergeable: "", title: null, createdAt: ZERO }, {}],
  [
    { comments: null, statusCheckRollup: null },
    { comments: [], checks: [] },
  ],
  [{ reviewDecision: null }, { reviewDecision: "not-required" }],
  [{ reviewDecision: "REVIEW_REQUIRED" }, { reviewDecision: "required" }],
  [{ reviewDecision: "NOVEL" }, { reviewDecision: "unknown" }],
  [{ mergeable: "UNKNOWN" }, { conflicts: "unknown" }],
  [{ mergeStateStatus: "DIRTY" }, { conflicts: "some", protection: "unknown" }],
  [{ mergeStateStatus: "CLEAN" }, { conflicts: "none", protection: "satisfied" }],
  [{ mergeStateStatus: "DRAFT" }, { pull: { draft: true }, protection: "blocked" }],
  [{ closed: true, mergedAt: at(1) }, { pull: { state: "merged" } }],
  [{ author: { is_bot: true, login: "app/" } }, { pull: { author: null } }],
])("%j says no more than it holds", (saved, state) => {
  expect(read(saved).state).toStrictEqual({ pull: {}, ...state });
});

test("knows an App under each spelling, the viewer and the insiders", () => {
  const { state, viewer, insiders } = read({
    author: { is_bot: true, login: "app/helper" },
    comments: [
      by("helper"),
      { ...by(""), authorAssociation: "OWNER" },
      { ...by("Me"), viewerDidAuthor: true, authorAssociation: "CONTRIBUTOR" },
    ],
    reviews: [{ ...by("Member"), state: "COMMENTED", authorAssociation: "member" }],
  });
  expect(state.pull.author).toEqual({ id: "helper[bot]", login: "helper[bot]", isBot: true });
  expect(state.comments.map(({ author }) => author)).toEqual([state.pull.author, null, viewer]);
  expect(insiders).toEqual(new Set(["member"]));
});

test("puts comments in order of time, and one with no time after its neighbour", () => {
  const comments = [{ body: "b", createdAt: at(2) }, { body: "c" }, { body: "a", createdAt: at(1) }];
  expect(read({ comments }).state.comments.map(({ body }) => body)).toEqual(["a", "b", "c"]);
});

describe("reviews", () => {
  const objection = { ...by("one"), state: "CHANGES_REQUESTED", submittedAt: at(1) };
  const remark = { ...by("one"), state: "COMMENTED", submittedAt: at(2) };
  const approval = { ...by("two"), state: "APPROVED", submittedAt: at(3) };

  test.each([
    [{ latestReviews: [approval, objection] }, ["changes-requested", "approved"]],
    [
      { reviews: [objection, remark], latestReviews: [remark, approval] },
      ["changes-requested", "commented", "approved"],
    ],
    [{ reviews: [{ ...remark, state: "PENDING", submittedAt: null }] }, []],
  ])("each submitted one counts once (%#)", (saved, states) => {
    expect(read(saved).state.reviews.map(({ state }) => state)).toEqual(states);
  });

  test("threads may be lists or GraphQL's nodes, with or without their comments", () => {
    const outdated = {
      path: "a.ts",
      line: null,
      originalLine: 4,
      isOutdated: true,
      comments: { nodes: [{ body: "Why?" }] },
    };
    expect(read({ reviewThreads: { nodes: [outdated, { isResolved: false }] } }).state.threads).toMatchObject(
      [
        { path: "a.ts", line: 4, outdated: true, comments: [{ body: "Why?" }] },
        { resolved: false, comments: [{ author: null, body: "" }] },
      ],
    );
  });
});

describe("checks", () => {
  const run = (conclusion, startedAt, more = {}) => ({
    name: "test",
    workflowName: "CI",
    status: conclusion ? "COMPLETED" : "QUEUED",
    conclusion,
    startedAt,
    ...more,
  });

  test.each([
    ["a later pass replaces a failure", [run("SUCCESS", at(2)), run("FAILURE", at(1))], ["passed"]],
    ["a queued run with the zero time is newest", [run("", ZERO), run("SUCCESS", at(1))], ["pending"]],
    ["so is one with no time", [run(null, undefined), run("FAILURE", at(1))], ["pending"]],
    ["with no times, the last is newest", [run("SUCCESS"), run("FAILURE")], ["failed"]],
    [
      "workflows are apart",
      [run("FAILURE", at(1)), run("SUCCESS", at(2), { workflowName: "Docs" })],
      ["failed", "passed"],
    ],
    [
      "a status is not a run",
      [{ context: "test", state: "ERROR" }, run("SKIPPED", at(1))],
      ["failed", "passed"],
    ],
    ["a conclusion alone is enough", [{ name: "test", conclusion: "failure" }], ["failed"]],
    ["an unknown result is no pass", [run("NOVEL", at(1)), { name: "bare" }], ["pending", "pending"]],
  ])("%s", (_name, statusCheckRollup, states) => {
    expect(read({ statusCheckRollup }).state.checks.map(({ state }) => state)).toEqual(states);
  });
});

test.each([
  ["", "pr.json: it is empty"],
  ["title:\tFix it\nstate:\tOPEN\n", "pr.json:1: this is gh's plain text"],
  ["no pull requests found", "pr.json:1: this is not valid JSON"],
  ['{\n"number": 1,\n"title": oops,\n"body": ""\n}', "pr.json:3: this is not valid JSON"],
  ['{"number": 1}\n{"number": 2}\n', "pr.json:2: this is not valid JSON"],
  ['{\n"title": "Fi', "pr.json:2: the JSON breaks off"],
  ['[{"number": 1}, {"number": 2}]', "a list of 2 items, not one pull request"],
  ["null", "no field of a pull request"],
  ['{"name": "a-package"}', "no field of a pull request"],
  ['{"comments": 3}', "pr.json, at .comments: expected array, received number"],
  ['{"comments": {"totalCount": 3}}', "at .comments: expected array"],
  ['{"comments": [{}, {"body": 5}]}', "at .comments[1].body: expected string"],
  ['{"comments": [{"createdAt": "01/02/2026"}]}', "at .comments[0].createdAt: expected a time"],
  ['{"reviews": [{"state": "MAYBE"}]}', "at .reviews[0].state: expected one of APPROVED"],
  ['{"statusCheckRollup": [{"conclusion": "FAILURE"}]}', "a name or a context"],
  ['{"reviewThreads": {"nodes": [], "pageInfo": {"hasNextPage": true}}}', "only one page"],
  ['{"reviewThreads": {"nodes": [], "totalCount": 1}}', "only one page"],
  ['{"statusCheckRollup": [null]}', "at .statusCheckRollup[0]: expected object"],
  ['{"reviews": [{"body": "No."}]}', "at .reviews[0].state: expected one of APPROVED"],
  ['{"isDraft": true,\n"isDraft": false}', 'pr.json:2: the key "isDraft" is set twice'],
])("refuses %j", (text, message) => {
  expect(() => readText(text)).toThrow(message);
  expect(() => readText(text)).toThrow("gh pr view NUMBER --json");
});

test("refuses a file in a Windows code page, rather than misread its letters", () => {
  const bytes = Buffer.from('{\n"title": "Caf\u00e9"}', "latin1");
  expect(() => readSavedPull(bytes, "pr.json")).toThrow("pr.json:2: this is not UTF-8 or UTF-16 text");
});

test("refuses a file past the limit", () => {
  expect(() => readSavedPull(new Uint8Array(MAX_SAVED_BYTES + 1), "-")).toThrow("larger than 32 MiB");
});
