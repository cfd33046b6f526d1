import { once } from "node:events";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { expect, onTestFinished, test } from "vitest";
import { aBrowser } from "../support/browser.ts";
import { aDashboard } from "../support/dashboard.ts";
import { aFolder } from "../support/git.ts";
import { addTrainAndLessons, fillStore, titleOf } from "../support/large-store.ts";

test("on a phone and by keyboard, people search, filter, page, jump to a number and go back", async () => {
  const folder = aFolder();
  const { app, store } = aDashboard(join(folder, "reeve.db"));
  await fillStore(store, folder, { pulls: 400, issues: 50, people: 50, isOpen: (number) => number > 300 });
  await addTrainAndLessons(store, [301, 302, 303, 304, 305]);
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const page = await (await aBrowser()).newPage({
    baseURL: `http://127.0.0.1:${server.address().port}`,
    viewport: { width: 320, height: 640 },
  });
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  const heading = (name: string) => page.getByRole("heading", { name, exact: true }).waitFor();
  const box = page.getByRole("searchbox");

  await page.goto("/pulls");
  await box.pressSequentially("parser");
  await page.keyboard.press("Enter");
  await heading("16 open pull requests");
  await box.focus();
  for (const key of ["Tab", "m", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await heading("40 pull requests");
  expect(await page.getByRole("link", { name: "Next" }).count()).toBe(2);
  await page.getByRole("link", { name: "Next" }).first().press("Enter");
  await page.getByText("Page 2 of 3").first().waitFor();
  expect([await box.inputValue(), await page.getByLabel("Show").inputValue()]).toEqual(["parser", "merged"]);

  await box.fill("#15");
  await page.keyboard.press("Enter");
  await heading(titleOf(15));
  await page.goBack();
  await page.getByText("Page 2 of 3").first().waitFor();
  await expect.poll(() => box.inputValue()).toBe("parser");

  for (const path of [
    "/",
    "/pulls?page=2",
    "/pulls?state=ended",
    "/issues",
    "/contributors",
    "/train",
    "/lessons",
  ]) {
    await page.goto(path);
    const { scrollWidth, scrollHeight } = await page.evaluate(() => {
      const { scrollWidth, scrollHeight } = document.documentElement;
      return { scrollWidth, scrollHeight };
    });
    expect(scrollWidth, path).toBe(320);
    expect(scrollHeight, path).toBeLessThan(path === "/" ? 6_000 : 4_500);
  }
  expect(complaints).toEqual([]);
});
