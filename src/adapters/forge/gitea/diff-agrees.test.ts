import { expect, test } from "vitest";
import { diffAgrees } from "./diff-agrees.ts";

const blob = (digit, mode = "100644") => ({ sha: digit.repeat(40), mode });
const edit = { path: "a", status: "modified", oldBlob: "1111111", newBlob: "2222222", newMode: "100644" };
const edited = { a: { before: blob("1"), after: blob("2") } };
const rename = { path: "b", oldPath: "a", status: "renamed" };
const movedTo = (after) => ({ a: { before: blob("1") }, b: { after } });

test.each([
  ["the same edit", [edit], edited, true],
  ["a plain rename", [rename], movedTo(blob("1")), true],
  ["other new content", [{ ...edit, newBlob: "3333333" }], edited, false],
  ["other old content", [{ ...edit, oldBlob: "3333333" }], edited, false],
  ["another mode", [{ ...edit, newMode: "100755" }], edited, false],
  ["a file too many", [edit, { ...edit, path: "b" }], edited, false],
  ["an addition left out", [edit], { ...edited, b: { after: blob("3") } }, false],
  ["a deletion left out", [edit], { ...edited, b: { before: blob("3") } }, false],
  ["an edit shown as an addition", [{ ...edit, status: "added" }], edited, false],
  ["a rename that hides an edit", [rename], movedTo(blob("2")), false],
  ["a rename that hides a mode", [rename], movedTo(blob("1", "120000")), false],
])("%s", (_name, files, differences, agrees) => {
  expect(diffAgrees({ files }, new Map(Object.entries(differences)))).toBe(agrees);
});
