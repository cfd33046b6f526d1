import { expect, onTestFinished, test } from "vitest";
import { forgeFromEnv, sitesOf } from "../../src/adapters/forge/from-env.ts";
import { maskFor } from "../../src/app/output.ts";
import { review } from "../../src/hosts/api/index.ts";
import { reeve, spawnReeve } from "../support/cli.ts";
import { aProxy, PROXY_PASSWORD } from "../support/forward-proxy.ts";
import { aFolder } from "../support/git.ts";
import { until } from "../support/gitea/until.ts";
import { aGitHub } from "../support/github/fixture.ts";
import { listen } from "../support/github/server.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/serve.ts";

/** GitHub, with Reeve as an App, under a name that only the proxy knows. */
async function behindProxy(scheme: string) {
  const github = await aGitHub({ as: "app", enterprise: true });
  const proxy = await aProxy({
    "github.corp.test": github.stage.url,
    "files.corp.test": github.world.downloadUrl,
  });
  github.world.downloadUrl = `${scheme}://files.corp.test`;
  const env = { ...github.repo.env(`${scheme}://github.corp.test`), ...proxy.env };
  const status = (more = {}) =>
    spawnReeve(["status", `${github.repo.slug}#${github.pr.number}`], {
      cwd: aFolder(),
      env: { ...env, ...more },
    }).ended;
  return { ...github, proxy, env, status };
}

test("the binary signs in and reads through a tunnel, once it trusts the authority", async () => {
  const { status, proxy } = await behindProxy("https");
  const [trusting, wary] = await Promise.all([status(), status({ NODE_EXTRA_CA_CERTS: "" })]);
  expect(trusting).toMatchObject({ stdout: expect.stringContaining("Change something"), stderr: "" });
  expect(new Set(proxy.asked)).toEqual(new Set(["CONNECT github.corp.test:443"]));
  expect(wary).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/through the proxy.*NODE_EXTRA_CA_CERTS/s),
  });
  expect(wary.stderr).not.toContain("dummy");
});

test("an archive comes through the proxy from the host that GitHub redirects to", async () => {
  const { env, repo, world, proxy, snapshot } = await behindProxy("http");
  const { owner, name } = repo.record;
  const forge = await forgeFromEnv({ site: sitesOf(env)[0], owner: owner.login, name }, env);
  const { files } = await forge.files.sources((await snapshot()).pull.head).contents();
  expect(String(files.get("a.txt"))).toBe("two\n");
  expect(proxy.asked.join("\n")).toContain(`GET ${world.downloadUrl}/`);
});

test("the server finds the App's repositories through the proxy", async () => {
  const { env, proxy } = await behindProxy("http");
  const cwd = aFolder();
  await startServer([], { cwd, env: { ...env, REEVE_STORE: `${cwd}/db` } });
  await until("it asks", () => proxy.asked.some((line) => line.includes("/installation/repositories")));
  expect(proxy.asked[0]).toContain("/app/installations");
});

test("Gitea is asked through the proxy", async () => {
  const gitea = await listen(async () => Response.json({ message: "no such token" }, { status: 401 }));
  onTestFinished(gitea.close);
  const proxy = await aProxy({ "gitea.corp.test": gitea.url });
  const env = { ...proxy.env, GITEA_URL: "http://gitea.corp.test", GITEA_TOKEN: "dummy" };
  const { stderr } = await reeve(["status", "acme/widgets#1"], { cwd: aFolder(), env });
  expect(stderr).toContain("GITEA_TOKEN");
  expect(proxy.asked[0]).toContain("GET http://gitea.corp.test/api/v1/");
});

const DIFF = "diff --git a/a.ts b/a.ts\n--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n-let a = 1;\n+let a = 2;\n";

async function aModelBehindProxy(scheme: string) {
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  const { origin, pathname } = new URL(model.env().REEVE_MODEL_BASE_URL);
  const proxy = await aProxy({ "model.corp.test": origin });
  const REEVE_MODEL_BASE_URL = `${scheme}://model.corp.test${pathname}`;
  return { proxy, env: { ...model.env("anthropic"), REEVE_MODEL_BASE_URL, ...proxy.env } };
}

test("the binary asks a model through a tunnel, and names the cure for an unknown authority", async () => {
  const { env } = await aModelBehindProxy("https");
  const reviewed = async (more) => {
    const setting = { cwd: aFolder(), env: { ...env, ...more }, stdin: DIFF };
    return JSON.parse((await spawnReeve(["review", "--diff", "-", "--json"], setting).ended).stdout);
  };
  const [trusting, wary] = await Promise.all([reviewed({}), reviewed({ NODE_EXTRA_CA_CERTS: "" })]);
  expect(trusting).toMatchObject({ decision: "approve", usage: { costUsd: expect.any(Number) } });
  expect(wary.failure.message).toMatch(/through the proxy.*NODE_EXTRA_CA_CERTS/);
});

test("the library follows the variables that it is given", async () => {
  const { env, proxy } = await aModelBehindProxy("http");
  expect(await review(DIFF, { env })).toMatchObject({ decision: "approve" });
  expect(proxy.asked[0]).toContain("POST http://model.corp.test/");
});

test("a proxy that Reeve cannot use is a fault in the settings, and no outage", async () => {
  const env = {
    GITHUB_API_URL: "https://github.corp.test",
    GITHUB_TOKEN: "dummy",
    https_proxy: "socks5://127.0.0.1",
  };
  const { code, stderr } = await reeve(["status", "acme/widgets#1"], { cwd: aFolder(), env });
  expect([code, stderr]).toEqual([2, expect.stringContaining("https_proxy: Reeve cannot use a SOCKS proxy")]);
});

test("a proxy's password is masked, however a program spells it", async () => {
  const mask = maskFor({ env: { https_proxy: `reeve:${PROXY_PASSWORD}@proxy.test` } });
  for (const spelling of [
    PROXY_PASSWORD,
    encodeURIComponent(PROXY_PASSWORD),
    btoa(`reeve:${PROXY_PASSWORD}`),
  ])
    expect(await mask(`It said ${spelling} twice.`)).not.toContain(spelling);
});
