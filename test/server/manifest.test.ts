import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { aFolder } from "../support/git.ts";
import { until } from "../support/gitea/until.ts";
import { Operation } from "../support/github/rest/operations.ts";
import { description } from "../support/github/rest/schemas.ts";
import { listen } from "../support/github/server.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { startServer, WEBHOOK_SECRET } from "../support/serve.ts";

/** A GitHub that hands over the stage's App for the code `granted`. */
async function aSetup(env = {}) {
  const stage = await startGitHubStage({ as: "app" });
  const repository = await stage.createRepository({ "README.md": "# Widgets\n" });
  const { REEVE_APP_ID: id, REEVE_APP_PRIVATE_KEY: pem = "" } = repository.env();
  const conversion = new Operation("apps/create-from-manifest");
  const codes: unknown[] = [];
  const github = await listen(async ({ method, url }) => {
    const code = conversion.match(method, new URL(url).pathname)?.code;
    codes.push(code);
    if (code !== "granted") return Response.json({ message: "Not Found" }, { status: 404 });
    const app = { id: Number(id), pem, webhook_secret: WEBHOOK_SECRET };
    return Response.json(conversion.reply(201, app).body, { status: 201 });
  });
  onTestFinished(async () => void (await Promise.all([stage.stop(), github.close()])));
  const cwd = aFolder();
  const base = { REEVE_STORE: join(cwd, "db"), GITHUB_API_URL: github.url };
  let ahead = 0;
  const server = await startServer(
    [],
    { cwd, env: { ...base, ...env } },
    { now: () => new Date(Date.now() + ahead) },
  );
  const get = async (path: string, headers = {}) => {
    const response = await fetch(`${server.url}/setup${path}`, { headers });
    return { status: response.status, text: (await response.text()).replaceAll("&quot;", '"') };
  };
  const begin = async () => {
    const { text } = await get("/confirm?url=https://reeve.test/&organisation=acme");
    const state = /\/organizations\/acme\/settings\/apps\/new\?state=(\w+)"/.exec(text)?.[1];
    return { state, manifest: JSON.parse(/<pre>(.*)<\/pre>/s.exec(text)?.[1] ?? "") };
  };
  const wait = (ms: number) => {
    ahead += ms;
  };
  const file = join(cwd, `reeve-app-${id}.env`);
  return { ...server, stage, cwd, base, codes, get, begin, wait, file, keyLine: pem.split("\n")[1] ?? "" };
}

test("the manifest grants what the stories run on, and what each of its events takes", async () => {
  const { begin, stage } = await aSetup();
  const { default_permissions: granted, default_events: events } = (await begin()).manifest;
  expect(granted).toEqual(stage.fake.grants.permissions);
  const hooks = Object.values(description()["x-webhooks"]).map(({ post }) => post);
  const needed = events.map((event) => {
    const { summary } = hooks.find((hook) => hook["x-github"].subcategory === event);
    const [, title] = /at least read-level access for the "(.+?)"/.exec(summary);
    return title.toLowerCase().replace("commit ", "").replace(" ", "_");
  });
  expect(Object.keys(granted)).toEqual(expect.arrayContaining(needed));
});

test("the flow ends in a private file, with which Reeve starts as the App", async () => {
  const { get, begin, url, file, logs, keyLine, cwd, base, stage } = await aSetup();
  expect((await get("")).text).toContain("<form");
  const { state, manifest } = await begin();
  expect(manifest).toMatchObject({
    public: false,
    hook_attributes: { url: "https://reeve.test/webhook" },
    redirect_url: `${url}/setup/done`,
  });
  const { schemas } = description().components;
  expect(Object.keys(schemas["app-permissions"].properties)).toEqual(
    expect.arrayContaining(Object.keys(manifest.default_permissions)),
  );

  const done = await get(`/done?code=granted&state=${state}`);
  expect(done).toEqual({ status: 200, text: expect.stringContaining(file) });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  for (const secret of [keyLine, WEBHOOK_SECRET])
    expect(done.text + JSON.stringify(logs)).not.toContain(secret);

  const env = {
    ...base,
    ...parseEnv(readFileSync(file, "utf8")),
    GITHUB_API_URL: stage.url,
    REEVE_DASHBOARD_TOKEN: "dummy",
  };
  const asApp = await startServer([], { cwd, env });
  await until("it has swept", async () => (await asApp.jobs("sweep", "done")) === 1);
  expect((await fetch(`${asApp.url}/setup`, { headers: { authorization: "Bearer dummy" } })).status).toBe(
    404,
  );
});

test("a state that is wrong, used or old sends no code to GitHub", async () => {
  const { get, begin, wait, codes } = await aSetup();
  const finish = async (state = "") => (await get(`/done?code=unknown&state=${state}`)).status;
  expect(await finish()).toBe(400);
  const { state } = await begin();
  expect([await finish("other"), await finish(state), await finish(state)]).toEqual([400, 502, 400]);
  const late = await begin();
  wait(61 * 60_000);
  expect(await finish(late.state)).toBe(400);
  expect(codes).toEqual(["unknown"]);
});

test("credentials that cannot be saved are shown, and no file is overwritten", async () => {
  const { get, begin, file, keyLine } = await aSetup();
  writeFileSync(file, "mine");
  expect((await get(`/done?code=granted&state=${(await begin()).state}`)).text).toContain(keyLine);
  expect(readFileSync(file, "utf8")).toBe("mine");
});

test("the flow is guarded like the dashboard", async () => {
  const { get } = await aSetup({ REEVE_DASHBOARD_TOKEN: "dummy" });
  for (const path of ["", "/confirm", "/done"]) expect((await get(path)).status).toBe(401);
  expect((await get("", { authorization: "Bearer dummy" })).status).toBe(200);
});
