import fc from "fast-check";
import { expect, test } from "vitest";
import { readComment } from "./read.ts";

const read = (body, track = "human") => readComment(body, { login: "someone", track });

test.each([
  [
    "each entry of a list, without nits and ticked boxes",
    "Please fix these:\n\n- Null check in `src/a.ts:12`\n- [x] Typo\n- nit: spacing\n- Retry logic",
    [{ text: "Null check in `src/a.ts:12`", path: "src/a.ts", line: 12 }, { text: "Retry logic" }],
  ],
  [
    "the entries of a blocking section only",
    "## Critical Issues\n\n1. Token is logged\n2. No timeout\n\n## Nits\n\n- Wrong indent",
    [{ text: "Token is logged" }, { text: "No timeout" }],
  ],
  [
    "the entries under a blocking label",
    "Blocking issues:\n- A\n- B\n- C",
    [{ text: "A" }, { text: "B" }, { text: "C" }],
  ],
  [
    "a finding once, however long its explanation",
    "## Must fix\n\n### 1. Open redirect\n\n**File:** `web/login.go:40`\n\n- It is unsafe\n- Check the host",
    [{ text: "1. Open redirect", path: "web/login.go", line: 40 }],
  ],
  [
    "a place from a link",
    "[This](https://github.com/o/r/blob/abc123/lib/db.py#L7-L9) is broken",
    [{ text: "This (lib/db.py:7) is broken", path: "lib/db.py", line: 7 }],
  ],
  [
    "a place from a heading",
    "### src/pay.ts:88\n\nThe rounding is wrong.",
    [{ text: "The rounding is wrong.", path: "src/pay.ts", line: 88 }],
  ],
])("lists %s", (_name, body, problems) => {
  for (const track of ["human", "ci"]) {
    expect(read(body, track).problems).toEqual(problems);
    expect(read(`\uFEFF${body.replaceAll("\n", "\r\n")}`, track).problems).toEqual(problems);
  }
});

test("gives the sentence that decided it", () => {
  expect(read("Nice idea. The **build** is failing. See you Monday.").words).toBe("The build is failing.");
});

test.each([
  ["long", `LGTM\n\n${"Thanks. ".repeat(10_000)}`],
  ["tall", `LGTM${"\n".repeat(10_000)}Do not merge`],
  ["deep", `LGTM\n\n${"- ".repeat(40)}Do not merge`],
])("a comment too %s to read in full is never clear", (_name, body) => {
  expect(read(body)).toMatchObject({ verdict: "unsure", isRelease: false });
});

test("any text gives a consistent reading", () => {
  const piece = fc.constantFrom(
    ...[
      "\n",
      "\n\n",
      "> ",
      "- ",
      "## ",
      "```",
      "`",
      "|",
      "~~",
      "<details>",
      "<!--",
      "**",
      ". ",
      ", but ",
      "not ",
    ],
    ...["LGTM", "do not merge", "Must fix:", "nit:", "tests fail", "a.ts:3", "/retest"],
  );
  const property = fc.property(
    fc.array(piece, { maxLength: 20 }),
    fc.constantFrom("human", "ci"),
    (pieces, track) => {
      const reading = read(pieces.join(""), track);
      expect(reading.problems.length > 0).toBe(reading.verdict === "blocking");
      if (reading.isHold) expect(reading.verdict).toBe("blocking");
      if (reading.isRelease || reading.isNotice) expect(reading.verdict).toBe("clear");
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
