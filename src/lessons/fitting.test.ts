import { expect, test } from "vitest";
import { aLesson } from "../../test/support/lessons.ts";
import { fitting, ROOM } from "./fitting.ts";

const ids = (lessons, paths: string[]) => fitting(lessons, paths).given.map(({ id }) => id);
const dismissalOn = (id: string, path: string) =>
  aLesson({ id, how: "dismiss", about: [{ path, message: "m" }] });

test.each([
  [[], ["a.ts"], true],
  [["src/db/**"], ["README.md", "src/db/a.ts"], true],
  [["src/db/"], ["src/db/deep/a.ts"], true],
  [["src/db/**"], ["src/dbx/a.ts"], false],
  [["src/**", "!src/gen/**"], ["src/gen/a.ts"], false],
])("a lesson for %j fits %j: %s", (paths, changed, fits) => {
  expect(fitting([aLesson({ paths })], changed)).toMatchObject({
    given: fits ? [{ paths }] : [],
    leftOut: 0,
  });
});

test("the closer to the change, the earlier; and among equals, the newer", () => {
  const lessons = [
    aLesson({ id: "for-path", paths: ["src/**"] }),
    dismissalOn("same-file", "src/a.ts"),
    aLesson({ id: "older" }),
    aLesson({ id: "newer" }),
    dismissalOn("other-file", "src/b.ts"),
  ];
  expect(ids(lessons, ["src/a.ts"])).toEqual(["for-path", "same-file", "newer", "older", "other-file"]);
});

test("what has no room is counted, and a short one still gets in", () => {
  const long = Array.from({ length: 10 }, (_, index) => aLesson({ id: `${index}`, text: "x".repeat(1_000) }));
  const { given, leftOut } = fitting([aLesson({ id: "short" }), ...long], ["a.ts"]);
  expect(given.map(({ id }) => id)).toEqual(["9", "8", "7", "6", "5", "short"]);
  expect(given.map(({ text }) => text).join("").length).toBeLessThan(ROOM);
  expect(leftOut).toBe(5);
});
