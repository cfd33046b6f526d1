import { expect, test } from "vitest";
import { z } from "zod";
import { refuserFor } from "../domain/errors.ts";
import { FIRST_FAULT } from "./first-fault.ts";
import { parseJson } from "./json.ts";

const parse = (text) => parseJson(text, refuserFor("a.json", "Mend it."));
const nested = (levels) => "[".repeat(levels) + "]".repeat(levels);

test.each([
  ["a trailing comma", '{"a": [1,\n]}', "a.json:2: this is not valid JSON (a comma before ])"],
  ["a comment", "\n// saved\n{}", 'a.json:2: this is not valid JSON (unexpected "// saved'],
  ["a cut inside a value", '{"a":\ntr', "a.json:2: the JSON breaks off"],
  ["a cut after a comma", "[1,\n2,\n", "a.json:2: the JSON breaks off"],
  ["a word after the end", "{}\nok", 'a.json:2: this is not valid JSON (unexpected "ok")'],
  ["UTF-16 with no mark", "[\0]\0", "a.json: it holds zero bytes"],
  ["NaN", '{"a":\nNaN}', "a.json:2: it holds NaN"],
  ["a repeated key", '[{"a": 1}, {"a": {"a": 1},\n"a": 2}]', 'a.json:2: the key "a" is set twice'],
  ["deep nesting", nested(65), "more than 64 levels"],
  ["many objects", `[${"{},".repeat(100_000)}{}]`, "more than 100,000 objects"],
  ["many values", `[${"0,".repeat(500_000)}0]`, "more than 500,000 values"],
])("%s is refused", (_name, text, message) => expect(() => parse(text)).toThrow(message));

test("what is inside a string counts for nothing", () => {
  const value = { a: `\\"a":${"[".repeat(100)}\\`, b: JSON.parse(nested(63)) };
  expect(parse(JSON.stringify(value))).toEqual(value);
});

test("zod stops at the first fault of a list", () => {
  expect(z.array(z.string()).safeParse([1, 2, 3], FIRST_FAULT).error.issues).toHaveLength(1);
});
