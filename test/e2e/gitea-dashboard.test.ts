import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { aBrowser } from "../support/browser.ts";
import { spawnReeve } from "../support/cli.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";
import { until } from "../support/gitea/until.ts";
import { converses } from "../support/issue-answers.ts";
import { startPostgres } from "../support/postgres.ts";
import { approval, httpError } from "../support/scripted-model.ts";
import { WEBHOOK_SECRET } from "../support/serve.ts";
import { A_FIX, aStory, POLICY } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGiteaStage();
});
afterAll(() => stage?.stop());

const ASSIST = "mode: assist\nreview: {quietSeconds: 0}\n";
const REJECTED_TOKEN = "a-token-that-gitea-never-issued";

test("in Chromium, `reeve serve` says All clear only while it is: polling on SQLite, and by webhooks on PostgreSQL", async () => {
  const [story, browser, postgres] = await Promise.all([
    aStory(stage, { [POLICY]: ASSIST }),
    aBrowser(),
    startPostgres(),
  ]);
  onTestFinished(() => postgres.stop());
  const { repository: main, model, env, cwd, command } = story;
  const other = await stage.createRepository({ [POLICY]: "mode: shadow\n" });
  model.always((request) => {
    if (request.prompt.includes("It hums")) return httpError(401);
    return "malicious" in request.schema.properties ? approval() : converses(request);
  });
  model.fixer.always(httpError(503));
  const page = await browser.newPage({ httpCredentials: { username: "maintainer", password: "sesame" } });

  async function serve(args, settings = {}) {
    const { child, ended } = spawnReeve(["serve", "--port", "0", "--interval", "2", ...args], {
      cwd,
      env: { ...env, REEVE_DASHBOARD_TOKEN: "sesame", ...settings },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    let log = "";
    child.stdout.on("data", (chunk) => {
      log += chunk;
    });
    await until("it listens", () => log.includes('"Listening"'));
    const [, url] = /"url":"([^"]+)"/.exec(log);
    const read = async (path = "/") => {
      await page.goto(url + path);
      return (await page.getByRole("main").innerText()).replace(/\s+/g, " ");
    };
    return {
      url,
      read,
      stop: () => child.kill("SIGKILL") && ended,
      /** Waits for it, and gives the page that showed it. */
      async shows(pattern, path = "/") {
        let text = "";
        const holds = async () => {
          text = await read(path);
          return pattern.test(text);
        };
        await until(`it shows ${pattern}`, holds).catch(() => expect(text).toMatch(pattern));
        if (!pattern.test("All clear")) expect(text).not.toContain("All clear");
        return text;
      },
    };
  }

  let server = await serve([main.slug, other.slug]);
  expect(await server.shows(/All clear/)).toContain(`${main.slug}: read just now`);

  // A misspelt key with no pull request open, while a vulnerability is reported.
  await main.commit("main", { [POLICY]: "mdoe: assist\n" });
  await server.shows(/The policy is broken.*mdoe/, "/spend");
  const report = await main.openIssue({ title: "Remote code execution in the parser", body: "It hums." });
  await server.shows(/The policy is broken.*Not known to be clear/);

  // Then the model's key is rejected, over the report and over an ordinary issue.
  await main.commit("main", { [POLICY]: ASSIST });
  const stuck = await main.openIssue({ title: "It is loud", body: "It hums." });
  await server.shows(/Work is held up.*401.*Security Remote code.*Fault It is loud/);
  await Promise.all([report.close(), stuck.close()]);

  // In shadow mode a triaged issue is no longer Reeve's turn.
  await other.openIssue({ title: "It is too wide" });
  await server.shows(/Left to you It is too wide.*does not let it be sent/, "/issues");
  await server.shows(/All clear/);

  // An approved pull request with no CI.
  const pull = await main.openPull({ files: A_FIX, title: "Fix the width" });
  await server.shows(/Decide Fix the width.*No check has reported.*merge\.noCi/);

  // Changes are requested, and the author pushes.
  await pull.review("request-changes", "maintainer", "Name it better.");
  await server.shows(/All clear/);
  await pull.push({ "src/widget.ts": "export const width = 3;\n" });
  await pull.setCheck("ci", "success");
  await server.shows(/Decide Fix the width.*maintainer requests changes.*review again/);
  await pull.close();

  // A fix that stalls.
  const bug = await main.openIssue({ title: "It is too narrow", by: "maintainer" });
  await bug.comment("/reeve fix", "maintainer");
  await server.shows(/Stalled It is too narrow.*fix for issue.*503/);
  await page.locator(".stalled .command code").click();
  expect(await page.evaluate(() => String(getSelection()).trim())).toBe("/reeve stop");
  expect(await page.getByRole("link", { name: "Post it on" }).getAttribute("href")).toContain(
    `${main.slug}/issues/${bug.number}`,
  );
  await bug.comment("/reeve stop", "maintainer");
  await server.shows(/All clear/);

  // A spent budget, and a pause.
  await other.commit("main", { [POLICY]: "mode: shadow\nbudget: {callsPerDay: 1}\n" });
  await other.openPull({ files: A_FIX, title: "Fix the height" });
  await server.shows(/Work is held up.*budget\.callsPerDay.*Fault Fix the height/);
  expect((await command(["pause", other.slug])).code).toBe(0);
  await server.shows(/Paused.*reeve resume.*Fix the height \S+ \(paused\)/);

  // It is taken off the list, and the store keeps it.
  await server.stop();
  server = await serve([main.slug]);
  expect(await server.shows(/All clear/)).toMatch(new RegExp(`No longer served.*${other.slug}`));
  await page.getByText("All repositories").first().click();
  await page.getByRole("link", { name: other.slug }).click();
  await page.getByRole("link", { name: "Fix the height" }).waitFor();
  await server.stop();

  // A new store on PostgreSQL, with a token that the forge rejects.
  const shared = { REEVE_STORE: await postgres.createDatabase() };
  const fresh = await stage.createRepository({ [POLICY]: ASSIST });
  const refused = await serve([main.slug], { ...shared, GITEA_TOKEN: REJECTED_TOKEN });
  const text = await refused.shows(/Reeve cannot read the repository.*token/);
  expect(text).not.toMatch(new RegExp(`No repository yet|${REJECTED_TOKEN}`));

  // A replica with another list polls once, so only deliveries tell it of anything. Neither hides the other's.
  server = await serve([fresh.slug, "--interval", "86400"], {
    ...shared,
    REEVE_WEBHOOK_SECRET: WEBHOOK_SECRET,
  });
  await server.shows(new RegExp(`${fresh.slug}: read.*Reeve cannot read the repository: ${main.slug}`));
  await stage.cast.maintainer.call("POST", `/repos/${fresh.slug}/hooks`, {
    type: "gitea",
    active: true,
    events: ["pull_request", "issues", "status"],
    config: { url: `${server.url}/webhook`, content_type: "json", secret: WEBHOOK_SECRET },
  });
  await fresh.openPull({ files: A_FIX, title: "Fix the depth", by: "stranger" });
  await refused.shows(/Admit Fix the depth.*\/reeve review Post it on #1/);
}, 600_000);
