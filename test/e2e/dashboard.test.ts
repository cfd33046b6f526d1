import { once } from "node:events";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { guard } from "../../src/hosts/server/dashboard/guard.ts";
import { aBrowser } from "../support/browser.ts";
import { aWatchedStory, HOSTILE_TITLE } from "../support/dashboard.ts";
import { startGitHubStage } from "../support/github/stage.ts";

async function served(pages, token) {
  const app = new Hono().use(guard({ token, isLoopback: true, hasWebhookSecret: true })).route("/", pages);
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs in the page. The lowest contrast, as WCAG reckons it, of any text with what lies behind it. */
function lowestContrast() {
  const luminance = (colour) => {
    const [red, green, blue] = colour
      .match(/[\d.]+/g)
      .map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgba") ? behind(element.parentElement) : colour;
  };
  const ratios = [...document.querySelectorAll("body *")].map(
    (element) => luminance(getComputedStyle(element).color) / luminance(behind(element)),
  );
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}

test("the dashboard works in Chromium: by keyboard, on a phone, light and dark, within its own policy", async () => {
  const stage = await startGitHubStage();
  onTestFinished(() => stage.stop());
  const { greenPull, repository, run, app, pageOf } = await aWatchedStory(stage);
  await greenPull();
  const held = await greenPull({ by: "stranger", title: HOSTILE_TITLE, files: { "guide.md": "Mended.\n" } });
  const issue = await repository.openIssue({ title: HOSTILE_TITLE });
  await run();

  const page = await (await aBrowser()).newPage({
    baseURL: await served(app, "sesame"),
    httpCredentials: { username: "maintainer", password: "sesame" },
    viewport: { width: 320, height: 640 },
  });
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  const focused = () =>
    page.evaluate(() => [
      document.activeElement.textContent,
      getComputedStyle(document.activeElement).outlineStyle,
    ]);

  await page.goto("/");
  await page.keyboard.press("Tab");
  expect(await focused()).toEqual(["Skip to content", "solid"]);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  expect(await focused()).toEqual([expect.stringContaining("<script>"), "solid"]);
  await page.keyboard.press("Enter");
  await page.getByRole("main").getByRole("heading", { name: "Timeline" }).waitFor();

  const grounds = [];
  for (const path of [
    "/",
    "/pulls",
    "/issues",
    "/contributors",
    "/spend",
    pageOf("pulls", held),
    pageOf("issues", issue),
  ]) {
    expect((await page.goto(path)).status(), path).toBe(200);
    for (const summary of await page.locator("summary").all()) await summary.press("Enter");
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(320);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      expect(await page.evaluate(lowestContrast), `${path}, ${colorScheme}`).toBeGreaterThanOrEqual(4.5);
      grounds.push(
        await page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/))),
      );
    }
  }
  expect(grounds[0]).toBeGreaterThan(200);
  expect(grounds[1]).toBeLessThan(50);
  expect(complaints).toEqual([]);

  // The policy is in force, and a breach of it would have been heard.
  await page.evaluate(() => document.body.setAttribute("style", "display: none"));
  await expect.poll(() => complaints.join(), { timeout: 30_000 }).toContain("Content Security Policy");
});
