import { expect, test } from "vitest";
import { aChange, NO_GUIDANCE } from "../../test/support/changes.ts";
import { account, aPull, aReview, aSnapshot, REEVE } from "../../test/support/pulls.ts";
import { fixBranch } from "../domain/fix-branch.ts";
import { marker } from "../domain/own.ts";
import { Policy } from "../policy/schema.ts";
import { measure } from "./measures.ts";
import { signedOffOwners } from "./sign-offs.ts";

const owners = ["lead", "former", "reeve-bot", "acme/core"];
const record = { inspection: { subject: {}, measures: { owned: [{ owners, paths: ["a.ts"] }] } } };
const by = (login, more = {}) => ({ pull: { author: account(login), ...more } });
const approves = (login, more = {}) => ({ ...aReview("approved", login), ...more });

test.each([
  ["an owner's approval counts", { reviews: [approves("Lead")] }, ["lead"]],
  ["so does a team member's", { reviews: [approves("member")] }, ["acme/core"]],
  ["not of an earlier commit", { reviews: [approves("lead", { commit: "c".repeat(40) })] }, []],
  ["nor from before the target changed", { reviews: [approves("lead")], isRetargeted: true }, []],
  ["nor once it is dismissed", { reviews: [approves("lead"), aReview("dismissed", "lead")] }, []],
  ["nor without write access", { reviews: [approves("former")] }, []],
  ["nor Reeve's", { reviews: [approves("reeve-bot", { body: marker("approval") })] }, []],
  ["an owner's own work counts", by("lead"), ["lead"]],
  ["also from their fork", by("lead", { headRepository: "Lead/widgets" }), ["lead"]],
  ["not from a fork that a stranger pushes to", by("lead", { headRepository: "stranger/widgets" }), []],
  ["nor from a deleted one", by("lead", { headRepository: null }), []],
  ["nor what Reeve opened on an owner's token", by("reeve-bot", { headBranch: fixBranch(3, 1) }), []],
])("%s", async (_name, { pull = {}, reviews = [], isRetargeted = false }, expected) => {
  const pulls = { changedSince: async () => ({ base: isRetargeted }) };
  const repo = {
    wiring: { forge: { repository: { owner: "acme", name: "widgets" }, self: REEVE.self, pulls } },
    permission: async ({ login }) => (login === "former" ? "read" : "write"),
    isAmongOwners: async ({ login }, owner) => login === "member" && owner === "acme/core",
  };
  const signed = await signedOffOwners(repo, aSnapshot({ pull: aPull(pull), reviews }), record, REEVE);
  expect([...signed.keys()]).toEqual(expected);
});

const setup = {
  policy: Policy.parse({}),
  guidance: NO_GUIDANCE,
  codeOwners: { text: "/vendor/pay/ @lead", dialect: "github" },
};

test.each([
  ["deleted", { path: "vendor/pay/auth/a.ts", status: "deleted" }],
  ["moved away", { path: "a.ts", oldPath: "vendor/pay/AUTH/a.ts", status: "renamed" }],
])("a file that is %s is still owned and sensitive", async (_name, fields) => {
  const change = aChange({ "a.ts": "a\n" });
  Object.assign(change.diff.files[0], fields);
  expect(await measure(change, setup)).toMatchObject({
    owned: [{ owners: ["lead"] }],
    sensitivePaths: [fields.oldPath ?? fields.path],
  });
});

test.each([
  ["submodule", [{ owners: ["lead"], paths: ["vendor/pay/"] }]],
  ["symlink", [{ owners: ["lead"], paths: ["vendor/pay/"] }]],
  ["text", []],
])("a folder's owners, and a %s in its place", async (kind, owned) => {
  const change = aChange({ "vendor/pay": "a\n" });
  Object.assign(change.diff.files[0], { kind });
  expect((await measure(change, setup)).owned).toEqual(owned);
});
