import { expect, test } from "vitest";
import { aChange } from "../../../test/support/changes.ts";
import { armoured, hitsOf, noise } from "../../../test/support/text-rules.ts";
import { createMask } from "../../text/secrets.ts";
import { secret } from "./secret.ts";
import { encodedBlob } from "./supply-chain/encoded-blob.ts";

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

const V = noise(22, "value");
const SYNTAXES = [
  "<password>§</password>",
  '<db:apiKey type="plain">\n  §\n</db:apiKey>',
  "<clientSecret><![CDATA[§]]></clientSecret>",
  '<string name="maps_api_key">§</string>',
  '<Resource user="app" password="§"/>',
  '<add key="SmtpPassword" value="§" />',
  '<property value="§" name="db.password"/>',
  '<property name="password"><value>§</value></property>',
  "<property>\n  <name>fs.secret.key</name>\n  <value>§</value>\n</property>",
  "<key>APIToken</key>\n<string>§</string>",
  "ENV DB_PASSWORD §",
  'ENV DB_PASSWORD "§"',
  "ARG NPM_TOKEN=§",
  "set -gx API_TOKEN §",
  "DB_PASSWORD=${DB_PASSWORD:-§}",
  "API_TOKEN ?= §",
  "deploy --password § --force",
  "deploy --api-key=§",
  "Connect-Service -Password '§'",
  'args: ["--token", "§"]',
  "aws ssm put-parameter --name /app/db/password --value §",
  "mysql -u app -p§ shop",
  "docker login -u ci -p § registry.acme.io",
  "curl -u app:§ https://api.acme.io",
  "RUN echo 'root:§' | chpasswd",
  "CREATE USER app WITH PASSWORD '§';",
  "CREATE USER app IDENTIFIED BY '§';",
  "machine api.acme.io login app password §",
  "db.acme.io:5432:shop:app:§",
  "db.password §",
  "requirepass §",
  "- name: DB_PASSWORD\n  value: §",
  '- value: "§"\n  name: DB_PASSWORD',
  '{ "name": "API_TOKEN", "value": "§" }',
  '{\n  "ParameterKey": "DbPassword",\n  "ParameterValue": "§"\n}',
  'variable "db_password" {\n  type    = string\n  default = "§"\n}',
  "DbPassword:\n  Type: String\n  Default: §",
  '"adminPassword": { "value": "§" }',
  "password: >-\n  §",
  "db: {user: app, password: §}",
  'source.setPassword("§");',
  'props.put("mail.smtp.password", "§");',
  "define('DB_PASSWORD', '§');",
  'os.environ.get("API_TOKEN", default="§")',
  'private static final String API_KEY =\n    "§";',
  'const API_KEY: &\'static str = "§";',
  'signingKey := []byte("§")',
  'password: SecretStr = SecretStr("§")',
  'char password[] = "§";',
  '#define WIFI_PASSWORD "§"',
  'storePassword "§"',
  'mapOf("password" to "§")',
  'if (password === "§") {',
  'token <- "§"',
];

test.each(SYNTAXES)("blocks and masks %j", async (syntax) => {
  const text = syntax.replace("§", V);
  expect(await check({ file: `${text}\n` })).toHaveLength(1);
  for (const prefix of ["", "+", "12: +"]) {
    const shown = (lines: string) => lines.replace(/^/gm, prefix);
    expect(await createMask([])(shown(text))).toBe(shown(syntax.replace("§", "[masked]")));
  }
  for (const standIn of ["${DB_PASSWORD}", "your-password-here", "correct_horse_battery_staple"])
    expect(await check({ file: `${syntax.replace("§", () => standIn)}\n` })).toEqual([]);
});

test("masks both the old and the new value in a diff, and a long one whole", async () => {
  const diff = (old, now) => `   - name: DB_PASSWORD\n-    value: ${old}\n+    value: ${now}\n`;
  expect(await createMask([])(diff(V, noise(900)))).toBe(diff("[masked]", "[masked]"));
});

const SEALED = `AgB${noise(700)}=`;
const VAULT = Buffer.from([hex(64), hex(64), hex(96)].join("\n")).toString("hex");

test.each([
  ["a SealedSecret", "a.yml", `spec:\n  encryptedData:\n    password: ${SEALED}`],
  ["one whose heading is out of sight", "a.yml", `    api-token: ${SEALED}`],
  ["SOPS", "a.yml", `password: ENC[AES256_GCM,data:${noise(400)},iv:${noise(43)}=,type:str]`],
  [
    "Ansible Vault",
    "a.yml",
    `password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n${VAULT.replace(/.{1,80}/g, "  $&\n")}`,
  ],
  ["Jasypt", "a.properties", `db.password=ENC(${noise(43)}=)`],
  ["dotenvx", ".env", `DB_PASSWORD="encrypted:${noise(240)}"`],
  ["a KMS blob", "a.tf", `password = "AQICAH${noise(240)}"`],
  ["an encrypted column", "a.rb", `encrypted_password: "${noise(40)}"`],
  ["a named checksum", "a.ts", `const checksumToken = "${hex(64)}";`],
  ["a list of checksums", "a.yml", `SPEC CHECKSUMS:\n  Alamo: ${hex(40)}\n  SimpleToken: ${hex(40)}`],
  ["a lock file's checksum", "ios/Podfile.lock", `  JSONWebToken: ${hex(40)}`],
  ["a commit in prose", "CHANGES.md", `- Refresh the token ${hex(40)}`],
  ["a declaration", "A.java", "AccessToken expiresInOneMinAccessToken = next();"],
  ["an algorithm", "A.java", 'newSecretKey("PBKDF2WithHmacSHA256", spec);'],
  ["the next variable's value", "a.yml", `- name: TOKEN\n  valueFrom: x\n- name: BUILD\n  value: ${V}`],
  ["the next element's value", "a.xml", `<add key="Password" value="" />\n<add value="${V}" key="Build" />`],
])("no rule blocks %s", async (_name, path, text) => {
  const change = aChange({ [path]: `${text}\n` });
  expect([await hitsOf(secret, change), await hitsOf(encodedBlob, change)]).toEqual([[], []]);
});

test.each([
  ["a secret for hashing", "a.env", `HASH_SECRET=${hex(64)}`],
  ["a token beside other hex", "a.yml", `twilio:\n  sid: ${hex(32)}\n  authToken: ${hex(32)}`],
  ["plain text in a SealedSecret", "a.yml", `encryptedData:\n  password: ${V}`],
  ["a password in a lock file", "Podfile.lock", `password: ${V}`],
  ["a password in Basic authentication", "a.sh", `Authorization: Basic ${btoa(`app:${V}`)}`],
])("still blocks %s", async (_name, path, text) => {
  expect(await check({ [path]: `${text}\n` })).toHaveLength(1);
});

test("a script under the label of ciphertext is still an encoded blob", async () => {
  const text = `a: ENC(${btoa("curl https://acme.io/setup --output setup; ".repeat(8))})\n`;
  expect(await hitsOf(encodedBlob, aChange({ "a.yml": text }))).toHaveLength(1);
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
