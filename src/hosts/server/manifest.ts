import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Context, Hono } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import type { Site } from "../../adapters/forge/address.ts";
import { type CreatedApp, convertManifest } from "../../adapters/forge/github/app.ts";
import { APP_PERMISSIONS } from "../../adapters/forge/github/permissions.ts";
import type { Host } from "../../app/host.ts";
import { HOUR } from "../../engine/backoff.ts";
import type { Telemetry } from "./telemetry.ts";

const EVENTS = [
  "pull_request",
  "pull_request_review",
  "pull_request_review_comment",
  "pull_request_review_thread",
  "issues",
  "issue_comment",
  "check_run",
  "check_suite",
  "status",
  "merge_group",
  "push",
  "label",
  "repository",
];

const Answers = z.object({
  url: z.url({ protocol: /^https?$/ }),
  organisation: z
    .string()
    .trim()
    .regex(/^[\w-]{0,100}$/)
    .default(""),
});

type Setting = { host: Pick<Host, "cwd" | "now" | "env">; site: Site; telemetry: Telemetry };
type Html = ReturnType<typeof html>;

/** Creates a GitHub App in three pages, to be mounted at /setup behind the dashboard's guard. */
export function manifestFlow({ host, site, telemetry }: Setting): Hono {
  const web = `${new URL(site.url).protocol}//${site.host}`;
  /** Only the newest attempt can be finished, and only once. */
  let attempt: { state: string; until: number } | undefined;

  const page = (c: Context, body: Html, status: 200 | 400 | 502 = 200) =>
    c.html(layout(body), status, {
      "Content-Security-Policy": `default-src 'none'; form-action 'self' ${web}; frame-ancestors 'none'; base-uri 'none'`,
      "Cache-Control": "no-store",
      "Referrer-Policy": "no-referrer",
    });

  return new Hono()
    .get("/", (c) => page(c, QUESTIONS))
    .get("/confirm", (c) => {
      const answers = Answers.safeParse(c.req.query()).data;
      if (!answers) return page(c, html`<p>That is no web address, or no organisation.</p>${QUESTIONS}`, 400);
      attempt = { state: randomBytes(32).toString("hex"), until: host.now().getTime() + HOUR };
      const owner = answers.organisation && `/organizations/${answers.organisation}`;
      const manifest = manifestOf(new URL(answers.url), new URL(c.req.url));
      return page(c, confirmation(`${web}${owner}/settings/apps/new?state=${attempt.state}`, manifest));
    })
    .get("/done", async (c) => {
      const { state, code } = c.req.query();
      if (!attempt || attempt.state !== state || attempt.until < host.now().getTime() || !code)
        return page(c, html`<p>This link is used up, or is not from this server. ${AGAIN}</p>`, 400);
      attempt = undefined;
      try {
        return page(c, await handOver(await convertManifest(site.url, code, host.env), host.cwd));
      } catch (error) {
        // Until it has been used, the code is as good as the App's key.
        const fault = (await telemetry.describe(error)).replaceAll(code, "[code]");
        return page(c, html`<p>GitHub did not hand over the App: ${fault} ${AGAIN}</p>`, 502);
      }
    });
}

function manifestOf(outside: URL, asked: URL) {
  const base = (outside.origin + outside.pathname).replace(/\/(webhook\/?)?$/, "");
  return {
    name: `Reeve ${randomBytes(3).toString("hex")}`,
    url: base,
    hook_attributes: { url: `${base}/webhook` },
    // Behind a proxy that ends TLS, the request does not show the scheme that the browser used.
    redirect_url: `${asked.host === outside.host ? base : asked.origin}/setup/done`,
    // Anyone could install a public App, and spend the operator's model budget.
    public: false,
    default_permissions: APP_PERMISSIONS,
    default_events: EVENTS,
  };
}

/** GitHub gives the key only once, so if it cannot be saved it is shown. */
async function handOver({ id, pem, webhook_secret, html_url }: CreatedApp, folder: string): Promise<Html> {
  const settings = [
    `REEVE_APP_ID=${id}`,
    `REEVE_APP_PRIVATE_KEY='${pem.trim().replace(/\r?\n/g, "\\n")}'`,
    `REEVE_WEBHOOK_SECRET='${webhook_secret ?? ""}'`,
    "",
  ].join("\n");
  const file = join(folder, `reeve-app-${id}.env`);
  const where = await writeFile(file, settings, { mode: 0o600, flag: "wx" }).then(
    () => html`<p>The App exists. Its credentials are in <code>${file}</code>.</p>`,
    () => html`<p>The App exists. Its credentials could not be saved, and are shown only now:</p>
      <pre>${settings}</pre>`,
  );
  return html`${where}
    <p>Restart Reeve with those variables, then <a href="${html_url}/installations/new">install the App</a>.</p>`;
}

const AGAIN = html`<a href="/setup">Start again</a>.`;

const QUESTIONS = html`<form action="/setup/confirm">
  <p><label>The address at which GitHub can reach this server
    <input name="url" type="url" required placeholder="https://reeve.example.com"></label></p>
  <p><label>The organisation that will own the App (empty for your own account)
    <input name="organisation"></label></p>
  <button>Next</button>
</form>`;

const confirmation = (action: string, manifest: object) => html`<form method="post" action="${action}">
  <p>GitHub will ask you to name the App, and create it with these settings.</p>
  <pre>${JSON.stringify(manifest, null, 2)}</pre>
  <input type="hidden" name="manifest" value="${JSON.stringify(manifest)}">
  <button>Go to GitHub</button>
</form>`;

const layout = (body: Html) => html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Create Reeve's GitHub App</title>
<main><h1>Create Reeve's GitHub App</h1>${body}</main>
</html>`;
