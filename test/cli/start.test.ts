import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";

/** The libraries that a built file holds, or loads before it runs. */
function librariesOf(file: string): string[] {
  const code = readFileSync(`${ROOT}dist/${file}`, "utf8");
  const named = (pattern: RegExp) => [...code.matchAll(pattern)].map(([, name]) => name);
  return [
    ...named(/^\/\/#region .*node_modules\/([^/]+)/gm),
    ...named(/^import .*"(?!node:)(.+)";$/gm).flatMap((one) =>
      one.startsWith(".") ? librariesOf(one) : one,
    ),
  ];
}

test("until a command runs, as for --version, no library but the parser of arguments is loaded", () => {
  expect(new Set(librariesOf("reeve.js"))).toEqual(new Set(["commander"]));
});
