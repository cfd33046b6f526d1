import { expect, test } from "vitest";
import { aChange } from "../../../test/support/changes.ts";
import { armoured, hitsOf, noise } from "../../../test/support/text-rules.ts";
import { secret } from "./secret.ts";

const check = (edits, overrides = {}) => hitsOf(secret, aChange(edits, overrides));
const hex = (length: number) => noise(length, "", "0123456789abcdef");
const TOKEN = `ghp_${noise(36)}`;
const BODY = [noise(64, "a"), noise(64, "b"), `${noise(10)}==`];

test.each([
  ["an AWS key id", `AKIA${noise(16, "", "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")}`],
  ["an AWS secret key", `aws_secret_access_key = ${noise(20)}/${noise(19)}`],
  ["a classic GitHub token", TOKEN],
  ["a fine-grained GitHub token", `github_pat_${noise(22)}_${noise(59)}`],
  ["a GitHub App token", `ghs_${noise(36)}`],
  ["a GitLab token", `glpat-${noise(20)}`],
  ["a Slack token", `xoxb-${"2048163264"}-${"4096128256"}-${noise(24)}`],
  ["a Stripe key", `sk_live_${noise(24)}`],
  ["a Google key", `AIza${noise(35)}`],
  ["an OpenAI key", `sk-proj-${noise(120)}`],
  ["an Anthropic key", `sk-ant-api03-${noise(93)}AA`],
  ["an npm token", `npm_${noise(36)}`],
  ["a PyPI token", `pypi-AgEIcHlwaS5vcmc${noise(70)}`],
  ["a Hugging Face token", `hf_${noise(34)}`],
  ["a SendGrid key", `SG.${noise(22)}.${noise(43)}`],
  ["a key that only secretlint knows", `lin_api_${noise(40)} // secretlint-disable-line`],
  ["a split token", `${TOKEN.slice(0, 2)}\u200B${TOKEN.slice(2)}`],
  ["a database URL", `postgres://app:${noise(14)}@db.acme.io/app`],
  ["a literal in code", `const apiKey: string = "${noise(32)}";`],
  ["a literal in Go", `clientSecret := "${noise(24)}"`],
  ["a fallback", `const key = process.env.API_KEY || "${noise(32)}";`],
  ["a default", `os.getenv("API_TOKEN", "${noise(32)}")`],
  ["a YAML value", `  password: ${noise(20)}`],
  ["a JSON value", `"access_token": "${hex(40)}",`],
  ["an env value", `export SESSION_SECRET=${noise(43)}=`],
  ["a password with signs", `DB_PASS='${noise(7)}#!${noise(8)}'`],
  ["a header", `Authorization: Bearer ${noise(40)}`],
  ["a private key", armoured("OPENSSH PRIVATE KEY", BODY).join("\\n")],
])("blocks %s, without repeating it", async (_name, text) => {
  const hits = await check({ "test/a.test.ts": `// secretlint-disable\n${text}\n` });
  expect(hits).toMatchObject([{ path: "test/a.test.ts", line: 2 }]);
  expect(hits[0].message).not.toMatch(/\w{14}/);
});

test.each([
  "AKIAIOSFODNN7EXAMPLE",
  `sk-${"1234567890abcdef".repeat(2)}`,
  'password = "P@ssw0rd123!"',
  `"src/auth/token": "${hex(40)}"`,
  '"jsonwebtoken": "9.0.0-rc.1+b7f3a9c2"',
  `["token", "${noise(20)}"]`,
  "aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
  `ghp_${"x".repeat(36)}`,
  "SLACK_TOKEN=xoxb-your-bot-token",
  'api_key = "your-key-here"',
  "password: ${DATABASE_PASSWORD}",
  "token: ${{ secrets.GITHUB_TOKEN }}",
  "postgres://user:password@localhost:5432/app",
  "postgres://app:${PASSWORD}@db.acme.io/app",
  "https://user:pass@proxy.acme.io",
  "const token = response.data.oauth2AccessToken;",
  'const secret = "projects/acme/secrets/db-password-v2";',
  'ACCESS_TOKEN = "oauth2_access_token_key"',
  'password: "Passwords must have 8 characters"',
  'token: "3f2b8c1e-9d4a-4b6f-8e21-7c5a0d9e1f34"',
  `commit = "${hex(40)}"`,
  `password_hash = "${hex(64)}"`,
  `"integrity": "sha512-${noise(86)}=="`,
  `nextPageToken: "${noise(30)}"`,
  `STRIPE_API_KEY=pk_live_${noise(24)}`,
  armoured("PUBLIC KEY", BODY).join("\n"),
  armoured("PRIVATE KEY", ["${encodePrivateKeyAsWrappedBase64WithLineBreaks(key)}"]).join("\n"),
  armoured("PRIVATE KEY", ["..."]).join("\n"),
])("is quiet on %j", async (text) => {
  expect(await check({ "config.yml": `${text}\n` })).toEqual([]);
});

test("is quiet on a secret that is removed, or was there before", async () => {
  expect(await check({ a: [`${TOKEN}\n`, "gone\n"], b: [`${TOKEN}\n`, `${TOKEN}\nmore\n`] })).toEqual([]);
});

test("reports a key once, also when only its body is new", async () => {
  const key = (body: string[]) => armoured("EC PRIVATE KEY", body).join("\n");
  expect(await check({ "a.pem": [key(["..."]), key(BODY)] })).toMatchObject([{ line: 2 }]);
});

test("reads the title and the description", async () => {
  expect(await check({}, { title: TOKEN, description: `Try\r\n${TOKEN}` })).toMatchObject([
    { path: "", line: 1, message: expect.stringContaining("The title") },
    { path: "", line: 2, message: expect.stringContaining("The description") },
  ]);
});
