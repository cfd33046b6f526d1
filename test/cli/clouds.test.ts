import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { maskFor } from "../../src/app/output.ts";
import { spawnReeve } from "../support/cli.ts";
import { aRepository } from "../support/git.ts";
import { SIGNATURE } from "../support/scripted-model/wire-formats.ts";
import { approval, startScriptedModel, toolCall } from "../support/scripted-model.ts";

const ROLE = `<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
<AccessKeyId>ROLEKEY</AccessKeyId><SecretAccessKey>role-secret</SecretAccessKey><SessionToken>role-session</SessionToken>
<Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`;

/** Each cloud's token service, and the proxy: whatever a library asks of another host ends here too. */
const asked = [];
const issuer = createServer(({ url }, response) => {
  asked.push(url.split("?")[0]);
  if (url.includes("silent.test")) return;
  if (url.includes("sts.test")) return response.end(ROLE);
  const token = {
    access_token: "issued-token",
    expires_in: 3600,
    expires_on: `${Math.round(Date.now() / 1000) + 3600}`,
  };
  response.setHeader("content-type", "application/json").end(JSON.stringify(token));
}).on("connect", ({ url }, socket) => {
  asked.push(url);
  socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
});
await once(issuer.listen(0, "127.0.0.1"), "listening");
const ISSUER = `http://127.0.0.1:${issuer.address().port}`;

const model = await startScriptedModel();
const folder = mkdtempSync(join(tmpdir(), "reeve-clouds-"));
beforeEach(() => {
  model.reset();
  asked.length = 0;
});
afterAll(async () => {
  await Promise.all([model.stop(), once(issuer.close(), "close")]);
  rmSync(folder, { recursive: true });
});

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const { REEVE_MODEL_BASE_URL: BASE_URL } = model.env();
/** No library may look for the machine's own identity. */
const CONFINED = {
  AWS_EC2_METADATA_DISABLED: "true",
  METADATA_SERVER_DETECTION: "none",
  GCE_METADATA_HOST: "127.0.0.1:9",
  AZURE_TOKEN_CREDENTIALS: "EnvironmentCredential",
  HTTP_PROXY: ISSUER,
  HTTPS_PROXY: ISSUER,
  NO_PROXY: "127.0.0.1",
};
const BEDROCK = {
  REEVE_MODEL: "bedrock/us.anthropic.claude-sonnet-5-5",
  AWS_REGION: "eu-west-1",
  AWS_ENDPOINT_URL_BEDROCK_RUNTIME: BASE_URL,
};
const VERTEX = { REEVE_MODEL_BASE_URL: BASE_URL, GOOGLE_CLOUD_PROJECT: "acme" };
const AZURE = { REEVE_MODEL: "azure/reviews", AZURE_OPENAI_ENDPOINT: new URL("/", BASE_URL).href };

const oidc = saved("oidc", "a-token-from-ci");
const federated = saved(
  "google.json",
  JSON.stringify({
    type: "external_account",
    audience: "//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/ci/providers/ci",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: `${ISSUER}/google`,
    credential_source: { file: oidc },
  }),
);

function review(env) {
  const { root, write } = aRepository({ "src/widget.ts": "export const size = 1;\n" });
  write({ "src/widget.ts": "export const size = 2;\n" });
  return spawnReeve(["review", "--json"], { cwd: root, env: { ...CONFINED, ...env } }).ended;
}

const signedBy = (key) => new RegExp(`^AWS4-HMAC-SHA256 Credential=${key}/\\d{8}/eu-west-1/bedrock/`);

test.each([
  [
    "AWS keys",
    { ...BEDROCK, AWS_ACCESS_KEY_ID: "ENVKEY", AWS_SECRET_ACCESS_KEY: "secret" },
    signedBy("ENVKEY"),
    [],
  ],
  [
    "an AWS profile",
    {
      ...BEDROCK,
      AWS_PROFILE: "reviews",
      AWS_SHARED_CREDENTIALS_FILE: saved(
        "aws",
        "[reviews]\naws_access_key_id=FILEKEY\naws_secret_access_key=secret\n",
      ),
    },
    signedBy("FILEKEY"),
    [],
  ],
  [
    "an AWS role, assumed through the proxy",
    {
      ...BEDROCK,
      AWS_ROLE_ARN: "arn:aws:iam::111122223333:role/reviews",
      AWS_WEB_IDENTITY_TOKEN_FILE: oidc,
      AWS_ENDPOINT_URL_STS: "http://sts.test",
    },
    signedBy("ROLEKEY"),
    ["http://sts.test/"],
  ],
  ...["gemini-3.5-flash", "claude-sonnet-5-5"].map((name) => [
    `Google's default credentials for ${name}`,
    { ...VERTEX, REEVE_MODEL: `vertex/${name}`, GOOGLE_APPLICATION_CREDENTIALS: federated },
    /^Bearer issued-token$/,
    ["/google"],
  ]),
  [
    "an Azure managed identity",
    {
      ...AZURE,
      AZURE_TOKEN_CREDENTIALS: "ManagedIdentityCredential",
      IDENTITY_ENDPOINT: `${ISSUER}/azure`,
      IDENTITY_HEADER: "secret",
    },
    /^Bearer issued-token$/,
    ["/azure"],
  ],
])("a review with a tool round signs in once, with %s", async (_name, env, authorization, signIns) => {
  model.next(toolCall("read_file", { path: "src/widget.ts" }), approval());
  const { code, stdout } = await review(env);
  expect([code, JSON.parse(stdout).decision]).toEqual([0, "approve"]);
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(
    Array(2).fill(expect.stringMatching(authorization)),
  );
  expect(model.requests[1].body).toContain(SIGNATURE);
  expect(asked).toEqual(signIns);
});

test.each([
  [BEDROCK, "AWS credentials"],
  [{ ...VERTEX, REEVE_MODEL: "vertex/gemini-3.5-flash" }, "application default credentials"],
  [AZURE, "Microsoft Entra credentials"],
])("with no credentials, %j sends nothing, approves nothing and says what to check", async (env, cure) => {
  const { code, stdout, stderr } = await review(env);
  expect([code, model.requests, asked]).toEqual([3, [], []]);
  expect(stdout).toContain(cure);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a token service that never answers does not keep the program from ending", async () => {
  const { code } = await review({
    ...BEDROCK,
    AWS_ROLE_ARN: "arn:aws:iam::111122223333:role/reviews",
    AWS_WEB_IDENTITY_TOKEN_FILE: oidc,
    AWS_ENDPOINT_URL_STS: "http://silent.test",
    REEVE_MODEL_TIMEOUT: "0.5",
  });
  expect([code, model.requests]).toEqual([3, []]);
});

test.each(["AWS_SECRET_ACCESS_KEY", "AWS_BEARER_TOKEN_BEDROCK", "AZURE_CLIENT_SECRET"])(
  "the value of %s is masked, whatever it looks like",
  async (variable) => {
    const mask = maskFor({ env: { [variable]: "quince-and-medlar" } });
    expect(await mask("It is quince-and-medlar.")).not.toContain("medlar");
  },
);
