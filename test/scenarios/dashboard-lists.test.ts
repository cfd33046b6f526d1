import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY } from "../../src/engine/backoff.ts";
import { reeve } from "../support/cli.ts";
import { aDashboard, HOSTILE_TITLE } from "../support/dashboard.ts";
import { aFolder } from "../support/git.ts";
import { addTrainAndLessons, fillStore, SCOPE, titleOf } from "../support/large-store.ts";
import { A_TOKEN } from "../support/secrets.ts";

/** Pull requests 1 to 30 have ended, 31 to 60 are open, and 61 to 70 are issues. */
async function someLists() {
  const folder = aFolder();
  const pages = aDashboard(join(folder, "reeve.db"));
  const { store } = pages;
  await fillStore(store, folder, { pulls: 60, issues: 10, people: 10, isOpen: (number) => number > 30 });
  await addTrainAndLessons(store, [31, 32, 33, 34, 99]);
  const change = async (name: string, edit) => {
    const { key, value, version } = await store.get(`${SCOPE}/${name}`);
    edit(value);
    await store.put(key, value, version);
  };
  return { ...pages, change, folder };
}

test("words and filters narrow each list", async () => {
  const { read } = await someLists();
  for (const [address, expected] of [
    ["/pulls", " 30 open pull requests"],
    ["/pulls?state=constructor&move=x&q=+", " 30 open pull requests"],
    ["/pulls?state=ended", " 30 pull requests"],
    ["/pulls?state=merged", " 24 pull requests"],
    ["/pulls?state=closed", " 6 pull requests"],
    ["/pulls?state=all&q=PARSER", " 10 pull requests"],
    ["/pulls?state=all&q=parser+fix", " 1 pull request "],
    ["/pulls?q=@person-3", " 3 open pull requests"],
    ['/pulls?q="42"', " 1 open pull request "],
    ["/pulls?q=.*", "Nothing matches Search all, open and ended"],
    // 0.1.0 did not note whose move it is.
    ["/pulls?move=nobody", "Nothing matches"],
    ["/pulls?q=%23999", "Reeve has no record of #999."],
    ["/issues?q=parser", " 1 issue "],
    ["/issues?state=closed", "Nothing matches"],
    ["/contributors?q=N-3", " 1 contributor,"],
    ["/contributors?standing=blocked", "1 contributor, by latest outcome person-7"],
    ["/contributors?standing=veteran", "Nothing matches"],
    ["/lessons?q=db/", "1 lesson, newest first Migrations run offline."],
  ])
    expect(await read(address), address).toContain(expected);
});

test("a number leads to its item, ended or not, and two repositories that have it are offered", async () => {
  const { app, store, read } = await someLists();
  const target = async (address: string) => (await app.request(address)).headers.get("Location");
  const repo = `?repo=${encodeURIComponent(SCOPE)}`;
  expect(await target("/pulls?q=%237")).toBe(`/pulls/7${repo}`);
  expect(await target("/pulls?q=+65+&state=draft")).toBe(`/issues/65${repo}`);
  for (const name of ["repository", "pulls/7"])
    await store.put(`forge.example/2/${name}`, (await store.get(`${SCOPE}/${name}`)).value, undefined);
  expect(await read("/issues?q=7")).toContain(`2 repositories have that number ${titleOf(7)}`);
  expect(await target(`/issues${repo}&q=7`)).toBe(`/pulls/7${repo}`);
});

test("a search finds no part of a masked secret, and its words stay text", async () => {
  const { read, source, change } = await someLists();
  for (const name of ["pulls/40", "issues/61"])
    await change(name, ({ overview }) => {
      overview.title = HOSTILE_TITLE;
    });
  await change("lessons", ({ lessons }) => {
    lessons[0].text = HOSTILE_TITLE;
  });
  for (const path of ["/pulls", "/issues", "/lessons"]) {
    expect(await read(`${path}?q=esrever`)).toContain("esrever [masked]");
    for (const guess of [A_TOKEN.slice(0, 8), A_TOKEN.slice(-8)])
      expect(await read(`${path}?q=${guess}`)).toContain("Nothing matches");
    const page = await source(`${path}?q=${encodeURIComponent(HOSTILE_TITLE)}`);
    expect(page).toContain('value="Fix &lt;script&gt;');
    expect(page).not.toMatch(new RegExp(`<script|<img src=x|\u202E|${A_TOKEN}`));
  }
});

test("the train shows who is aboard, set aside and in line, and how it stands", async () => {
  const { read, change } = await someLists();
  expect(await read("/train")).toMatch(
    /Testing Into main .* 2 in line CI is testing 2 pull requests.*Aboard .*case 31.*Aboard .*case 32.*Set aside .*case 33.*The check build failed.*In line .*case 34.*Pull request #99 .*number 2 in line/,
  );
  await change("trains", ({ lines }) => {
    lines[0].train.landed = 1;
  });
  expect(await read("/train")).toMatch(/1 of 2 have merged.*Merged .*case 31.*Aboard .*case 32/);
  await change("trains", ({ lines }) => {
    lines[0].halt = { number: 31, at: 0 };
  });
  expect(await read("/train")).toMatch(/Halted .*The merge of #31 .*\/reeve acknowledge Post it/);
  await change("trains", (record) => {
    record.format = 2;
  });
  expect(await read("/train")).toContain("1 record could not be read");
});

test("a contributor who was forgotten and has come back is shown without the old history", async () => {
  const { read, store } = await someLists();
  expect(await read("/contributors?q=person-3")).toContain("3 merged");
  const { key, value, version } = await store.get(`${SCOPE}/trust/account/3`);
  await store.delete(key, version);
  await store.put(key, { ...value, history: { entries: [], references: [] } }, undefined);
  expect(await read("/contributors?q=person-3")).toContain("0 merged");
});

test("what another process has pruned is still listed, found and jumped to", async () => {
  const { app, read, store, folder } = await someLists();
  const address = "/pulls?state=ended&q=parser";
  const before = await read(address);
  const env = { REEVE_STORE: join(folder, "reeve.db") };
  const now = () => new Date(Date.now() + 1_000 * DAY);
  const { code, stderr } = await reeve(["store", "prune"], { env, cwd: folder }, { now });
  expect(code, stderr).toBe(0);
  expect((await store.get(`${SCOPE}/pulls/6`)).value.log).toEqual([]);
  expect(await read(address)).toBe(before);
  expect(await read((await app.request("/pulls?q=6")).headers.get("Location"))).toContain(titleOf(6));
});
