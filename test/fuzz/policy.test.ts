import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { policyText } from "../../src/app/setup/init/policy-text.ts";
import { may } from "../../src/policy/abilities.ts";
import { isAcceptedGlob } from "../../src/policy/glob-lists.ts";
import { parsePolicy } from "../../src/policy/parse.ts";
import { damaged, damagedBytes, damagedStructure, ODD_YAML, unlessRefused } from "./damage.ts";
import { runs } from "./runs.ts";

const read = (content) => parsePolicy(Buffer.from(content), "reeve.yml");
const EXAMPLE = readFileSync(new URL("../../examples/reeve.yml", import.meta.url), "utf8");
const CAUTIOUS = {
  mode: "assist",
  abilities: { merge: false },
  admission: { allow: ["one"], everyone: false },
  rules: { secret: { ignore: ["fixtures/**"] }, "missing-tests": false },
  labels: { paths: { docs: ["docs/**"] } },
  merge: { branches: ["develop"], maxLines: 10, requiredChecks: ["test"] },
  commentHandling: { timeoutHours: 1.5 },
};

test("a damaged policy is refused, or reads back as itself and does not merge", () => {
  const files = fc.oneof(damaged([CAUTIOUS], ODD_YAML), damagedBytes(EXAMPLE));
  fc.assert(
    fc.property(files, (bytes) => {
      const policy = unlessRefused(() => read(bytes));
      if (!policy) return;
      expect(may(policy, "merge")).toBe(false);
      expect(read(JSON.stringify(policy))).toEqual(policy);
    }),
    runs(150),
  );
  expect({}).not.toHaveProperty("polluted");
});

test("a repeated or odd key never changes what the gate asks for", () => {
  const { merge } = read(stringify(CAUTIOUS));
  const files = damagedStructure(
    { merge: { noCi: false, maxLines: 10, branches: "develop", requiredChecks: "test" } },
    ODD_YAML,
  );
  fc.assert(
    fc.property(
      files.filter(({ onlyAdds }) => onlyAdds),
      ({ text }) => {
        expect(unlessRefused(() => read(text).merge) ?? merge).toEqual(merge);
      },
    ),
    runs(60),
  );
});

test("the policy that init writes reads back as what was chosen", () => {
  const word = fc.oneof(
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 8 }),
    fc.string({ minLength: 1, maxLength: 8 }),
    fc.constantFrom(
      "no",
      "null",
      "1.0",
      "*a",
      "!a",
      "<<",
      "a: b",
      "a\nb",
      "```",
      "a\u3000",
      "\u00a0a",
      "a\u2028b",
    ),
  );
  const words = fc.array(
    word.filter((glob) => isAcceptedGlob(glob) && !glob.startsWith("!")),
    { minLength: 1, maxLength: 3 },
  );
  const label = word.filter((name) => name !== "__proto__");
  fc.assert(
    fc.property(words, label, words, (branches, name, globs) => {
      const labelPaths = { [name]: globs };
      const policy = read(
        policyText(
          { mode: "shadow", branches, upToDate: true },
          { allow: [], commentHandling: {}, labelPaths },
        ),
      );
      expect([policy.merge.branches, policy.labels.paths]).toEqual([branches, labelPaths]);
    }),
    runs(60),
  );
});
