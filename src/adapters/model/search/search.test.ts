import { RE2JS } from "re2js";
import { expect, test } from "vitest";
import { definitionsOf } from "./definitions.ts";
import { plainText, regularExpression, wholeWord } from "./pattern.ts";
import { requiredTexts } from "./required-texts.ts";
import { scan } from "./scan.ts";

function repositoryOf(tree) {
  const files = new Map(Object.entries(tree).map(([path, text]) => [path, Buffer.from(text)]));
  return { sources: { contents: async () => ({ files, leftOut: new Map() }) }, mask: async (text) => text };
}

test.each([
  [String.raw`\bopen\w*\(`, [["open"], ["("]]],
  ["colou?r", [["colo"], ["r"]]],
  ["(get|set)_size", [["_size"], ["get", "set"]]],
  ["(?:un)?lock|free", [["lock", "free"]]],
  ["[]ab]x{0,2}", []],
  [String.raw`one|\d+`, []],
])("every match of %s holds %j", (pattern, texts) => {
  expect(requiredTexts(pattern)).toEqual(texts);
});

test("the screens pass whatever RE2 matches, for random patterns", async () => {
  let seed = 1;
  const pick = (items) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  const some = (items) => Array.from({ length: pick([1, 2, 3, 4, 5, 6]) }, () => pick(items)).join("");
  const pieces = String.raw`a a b b B é . | ( ) (?: (?i) (?i: (?P<n> * + ? {0} {2} {0,1} {,1} { } [ ] [^ [ab] [[:alpha:]] ^ $ \b \. \( \x61 \x{62} \141 \pL \p{Ll} \Q \E \\ -`;
  let matched = 0;
  for (let round = 0; round < 5000; round++) {
    const [source, anyCase] = [some(pieces.split(" ")), pick([true, false])];
    const pattern = await regularExpression(source, anyCase).catch(() => undefined);
    if (!pattern) continue;
    const reference = RE2JS.compile(source, anyCase ? RE2JS.CASE_INSENSITIVE : 0);
    const lines = Array.from({ length: 10 }, () => some([..."aaabbABéÉ.({}]\\-"]));
    for (const line of lines.filter((one) => reference.matcher(one).find())) {
      matched += 1;
      const passes = pattern.mayBeInFile(Buffer.from(line)) && pattern.mayBeInLine(line);
      if (!passes || pattern.placeIn(line) < 0) expect.fail(`${source} misses ${line}`);
    }
  }
  expect(matched).toBeGreaterThan(1000);
});

test("a search that runs out of time names the files that it did not reach", async () => {
  const result = await scan(repositoryOf({ a: "pear" }), plainText("pear", false), undefined, 0);
  expect(result).toEqual({ found: [], searched: 0, leftOut: [["a", "no-time"]] });
});

test.each([
  ["a.ts", "/** Pays. */\nexport const pay = (\n  sum,\n) => sum;\npay(1);", ["1-4"]],
  ["a.ts", "import { pay } from 'b';\nfunction f(pay) {\n  const pay = 1;\n  g({ pay: 2 });\n}", []],
  ["a.js", "exports.pay = function () {\n};\nclass A {\n  #pay() {}\n}", ["1-2", "4-4"]],
  ["a.py", "@route\ndef pay():\n    x = [\nmargin,\n]\npay()", ["1-5"]],
  ["a.go", "package a\nfunc (s *Shop) pay() {\n}\ntype pay struct {\n}", ["2-3", "4-5"]],
  ["a.rs", "cfg_rt! {\n    pub fn pay() {\n        1\n    }\n}\nfn f() { pay() }", ["2-4"]],
  ["A.java", "class pay {\n  pay() {}\n}", ["1-3"]],
  [
    "a.c",
    "int pay(int);\nstatic int\npay(int a,\n    int b)\n{\n#if X\n  f();\n#endif\nout:\n  g();\n}\nint x;",
    ["3-11"],
  ],
  ["a.c", "void f() {\n  if(pay(1)) {\n    pay(2);\n  }\n  struct pay *p;\n}\nstatic pay other = 1;", []],
  ["a.h", "#define pay(x) \\\n  f(x)\n  g();\ntypedef struct {\n  int a;\n} pay;", ["1-2", "4-6"]],
  ["a.c", "struct table pay[] = {\n  1,\n};", ["1-3"]],
  ["a.rb", "class A\n  def self.pay\n    1\n  rescue\n    2\n  end\nend", ["2-6"]],
  ["a.cs", "  [Route]\n  public async Task<int> pay(int a)\n  {\n    return pay(a);\n  }", ["1-5"]],
  ["a.sh", "pay() {\n  echo\n}\npay", ["1-3"]],
])("in %s, %j defines pay at %j", async (path, text, spans) => {
  const { found } = await scan(repositoryOf({ [path]: text }), wholeWord("pay"), undefined);
  const definitions = await definitionsOf("pay", found);
  expect(definitions.map(({ first, last }) => `${first + 1}-${last + 1}`)).toEqual(spans);
});
