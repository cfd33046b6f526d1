import { expect, test } from "vitest";
import { aChange } from "../../test/support/changes.ts";
import { patchId } from "./patch-id.ts";

const idOf = (edits) => patchId(aChange(edits).diff);
const below = (padding, line) => `${"pad\n".repeat(padding)}${line}\n`;

test("moved lines make the same patch", () => {
  expect(idOf({ a: [below(5, "x"), below(5, "y")] })).toBe(idOf({ a: [below(50, "x"), below(50, "y")] }));
});

test("another line, path, mode or binary content makes another", () => {
  const binary = (change) =>
    patchId({ files: [{ path: "a", status: "added", kind: "binary", hunks: [], ...change }] });
  const ids = [
    idOf({ a: "x\n" }),
    idOf({ a: "x \n" }),
    idOf({ b: "x\n" }),
    binary({ newBlob: "1" }),
    binary({ newBlob: "2" }),
    binary({ newBlob: "1", newMode: "100755" }),
  ];
  expect(new Set(ids).size).toBe(ids.length);
});
