import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";

const read = (path: string) => readFileSync(join(ROOT, "test/failure-modes", path), "utf8");

test("each fault in README.md names tests that exist", () => {
  const [, table] = /^\| The fault .*\n.*\n((?:\|.*\n)+)/m.exec(read("README.md"));
  const rows = table.trim().split("\n");
  expect(rows).toHaveLength(26);
  const linksOf = (row: string) => [...row.matchAll(/\[(.+?)\]\((\S+?)\)/g)];
  expect(rows.filter((row) => linksOf(row).length === 0)).toEqual([]);

  // A table's title goes on to name the row.
  const exists = ([, name, path]) =>
    ['"', ": ", ", case "].some((end) => read(path).includes(`"${name}${end}`));
  expect(rows.flatMap(linksOf).flatMap((link) => (exists(link) ? [] : link[0]))).toEqual([]);
});
