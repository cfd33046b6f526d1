import { join } from "node:path";
import { expect, test } from "vitest";
import { documentsIn, releases } from "../../test/store/released.ts";
import { aFolder, writeFiles } from "../../test/support/git.ts";
import { DEFAULT_POLICY } from "../policy/schema.ts";
import { PullRecord } from "../pulls/record.ts";
import { isObjection, reviewFor } from "../pulls/reviews.ts";
import { loadSetup } from "./repository-setup.ts";

test("of the reviews that 0.1.0 stored, the objections stand and the approvals are made again", async () => {
  const folder = aFolder();
  const release = releases().find(({ version }) => version === "0.1.0");
  writeFiles(folder, { "reeve.db": release.read("sqlite.db") });
  const records = Object.entries(await documentsIn(join(folder, "reeve.db")))
    .filter(([key]) => /\/pulls\/\d+$/.test(key))
    .map(([, value]) => PullRecord.parse(value))
    .filter(({ reviews }) => reviews.length > 0);

  const tree = { commit: "a".repeat(40), read: async () => undefined, list: async () => [] };
  const forge = { dialect: "github", files: { defaultBranch: async () => tree } };
  const setup = await loadSetup({ forge, policyOverride: DEFAULT_POLICY, additions: { allow: [] } });

  const fates = records.map(({ reviews, inspection }) => {
    expect(inspection.setupId).not.toBe(setup.inspectionId);
    const kept = reviewFor(reviews, inspection, setup, () => false);
    return `${isObjection(reviews.at(-1)) ? "objection" : "approval"} ${kept ? "stands" : "is void"}`;
  });
  expect(new Set(fates)).toEqual(new Set(["objection stands", "approval is void"]));
});
