import { expect, test } from "vitest";
import { armoured, noise } from "../../test/support/text-rules.ts";
import { createMask } from "./secrets.ts";

const KNOWN = ["open", "sesame &/+?", "now"].join(" ");
const TOKEN = `ghp_${noise(36)}`;
const BODY = [noise(64, "a"), noise(64, "b"), noise(64, "c"), `${noise(10)}==`];
const KEY = armoured("RSA PRIVATE KEY", BODY);
const mask = createMask([KNOWN, "short", ""]);

test.each([
  ["a token", TOKEN],
  ["a split token", `${TOKEN.slice(0, 9)}\u2061${TOKEN.slice(9)}`],
  ["a token that only secretlint knows", `lin_api_${noise(40)}`],
  ["a known value", KNOWN],
  ["a known value in base64", btoa(KNOWN)],
  ["a known value in a URL", encodeURIComponent(KNOWN)],
  ["a split known value", [...KNOWN].join("\u200B")],
])("masks %s and nothing around it", async (_name, value) => {
  expect(await mask(`👩\u200D💻 ${value} and ${value}\u200B.`)).toBe(
    "👩\u200D💻 [masked] and [masked]\u200B.",
  );
});

test.each(["a:", "ab:", "abc:"])("masks a known value encoded after %j", async (user) => {
  expect(await mask(btoa(user + KNOWN))).toMatch(/^.{0,6}\[masked\].{0,4}$/);
});

test("masks the value of a setting, and keeps its name", async () => {
  expect(await mask(`AWS_SECRET_ACCESS_KEY=${noise(40)}`)).toBe("AWS_SECRET_ACCESS_KEY=[masked]");
  expect(await mask(`redis://app:${noise(14)}@db.acme.io`)).toBe("redis://app:[masked]@db.acme.io");
});

test.each([
  ["a whole key", 0, 6],
  ["the start of a key", 0, 3],
  ["the end of a key", 2, 6],
  ["the middle of a key", 1, 4],
])("masks %s line by line", async (_name, from, to) => {
  for (const prefix of ["", "+", "-", "  120 + ", "120: +"]) {
    const view = (lines: string[]) =>
      lines
        .slice(from, to)
        .map((line) => prefix + line)
        .join("\r\n");
    const expected = KEY.map((line) => (BODY.includes(line) ? "[masked]" : line));
    expect(await mask(view(KEY))).toBe(view(expected));
  }
});

test("masks a key written on one line, as in JSON", async () => {
  const expected = armoured(
    "RSA PRIVATE KEY",
    BODY.map(() => "[masked]"),
  );
  expect(await mask(JSON.stringify(KEY.join("\n")))).toBe(JSON.stringify(expected.join("\n")));
});

test.each(["a short note", armoured("CERTIFICATE", BODY).join("\n"), `"integrity": "sha384-${noise(64)}"`])(
  "leaves ordinary text %# alone",
  async (text) => {
    expect(await mask(text)).toBe(text);
  },
);
