// A store of any size, from the records that 0.1.0 really wrote.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Store } from "../../src/adapters/store/port.ts";
import { openSqliteStore } from "../../src/adapters/store/sqlite.ts";
import { HOUR } from "../../src/engine/backoff.ts";
import { storedUnder } from "../../src/engine/documents.ts";

export const SCOPE = "github.example/1003";
const FIXTURE = new URL("../store/fixtures/0.1.0/sqlite.db", import.meta.url);
const VERBS = ["Fix", "Speed up", "Document", "Rename", "Test", "Simplify", "Drop"];
const NOUNS = ["the parser", "the cache", "retries", "the login form", "exports", "the scheduler"];

export const titleOf = (number: number) =>
  `${VERBS[number % VERBS.length]} ${NOUNS[number % NOUNS.length]} when a long list is empty, case ${number}`;

/** `isOpen` is asked of the pull requests 1 to `pulls`. The issues are numbered after them. */
type Size = { pulls: number; issues: number; people: number; isOpen(number: number): boolean };

/** Records are grown to what a few pushes and reviews leave: 6 to 40 kB for a pull request. */
export async function fillStore(store: Store, folder: string, { pulls, issues, people, isOpen }: Size) {
  const samples = await samplesIn(folder);
  const put = (key: string, value: unknown) => store.put(`${SCOPE}/${key}`, value, undefined);
  const now = Date.now();
  const at = (number: number) => new Date(now - (pulls + issues - number) * HOUR).toISOString();
  const grown = (sample, number: number) => {
    const rounds = 1 + (number % 8);
    const again = (list) => Array.from({ length: rounds }, () => list).flat();
    const url = sample.overview.url.replace(/\d+$/, String(number));
    const named = { title: titleOf(number), url, author: `person-${number % people}`, createdAt: at(number) };
    return {
      ...sample,
      log: again(sample.log),
      ...(sample.reviews && { reviews: again(sample.reviews) }),
      overview: { ...sample.overview, ...named },
    };
  };

  await put("repository", samples.get("repository"));
  const open: number[][] = [];
  for (let number = 1; number <= pulls; number++) {
    const record = grown(samples.get(`pulls/${isOpen(number) ? [3, 4, 6, 9][number % 4] : 1}`), number);
    if (isOpen(number)) open[Math.floor(number / 100)] = [...(open[Math.floor(number / 100)] ?? []), number];
    else if (number % 5 === 0) record.overview.state = "closed";
    await put(`pulls/${number}`, record);
  }
  for (const [page, numbers] of Object.entries(open)) await put(`open-pulls/${page}`, { format: 1, numbers });
  for (let number = pulls + 1; number <= pulls + issues; number++)
    await put(`issues/${number}`, grown(samples.get(number % 2 ? "issues/5" : "issues/7"), number));

  const account = samples.get("trust/account/1004");
  for (let person = 0; person < people; person++) {
    const entries = [];
    for (let number = person || people; number <= pulls; number += people)
      if (!isOpen(number)) entries.push({ ...account.history.entries[0], number, at: at(number) });
    const history = { ...account.history, entries, ...(person % 50 === 7 && { mark: "blocked" }) };
    await put(`trust/account/${person}`, { ...account, login: `person-${person}`, history });
    await put(`trust/login/person-${person}`, {
      ...samples.get("trust/login/writer"),
      boundTo: String(person),
    });
  }
}

async function samplesIn(folder: string) {
  const copy = join(folder, "samples.db");
  writeFileSync(copy, readFileSync(FIXTURE));
  const store = openSqliteStore(copy);
  const samples = new Map();
  for await (const { key, value } of storedUnder(store, `${SCOPE}/`))
    samples.set(key.slice(SCOPE.length + 1), value);
  await store.close();
  return samples;
}

/** A train that CI is testing, with one pull request set aside and two in line, and two lessons. */
export async function addTrainAndLessons(store: Store, [first, second, failed, ...waiting]: number[]) {
  const car = (number: number) => ({ number, head: "a1b2c3d" });
  const check = { name: "build", summary: "2 tests failed", url: "https://ci.example/7" };
  const line = {
    target: "main",
    tickets: [first, second, failed, ...waiting].map((one) => ({ ...car(one), at: 0, travelsAlone: false })),
    train: {
      branch: "reeve/train-main-4f2a",
      base: { commit: "base", tree: "tree" },
      cars: [car(first), car(second)],
      expected: [{ key: "build", name: "build" }],
      required: [],
      built: { commit: "tip", trees: ["one", "two"] },
      since: Date.now() - HOUR,
    },
    aside: [{ ...car(failed), why: "failed", check }],
  };
  await store.put(`${SCOPE}/trains`, { format: 1, lines: [line], log: [] }, undefined);
  const source = {
    by: "ada",
    at: "2027-01-04T10:00:00Z",
    url: "https://github.example/a/b/pull/1",
    how: "remember",
  };
  const about = [{ path: "db/0007.sql", message: "The index is not built concurrently." }];
  const lessons = [
    { id: "0a1b2c3d", text: "Money is kept in cents, as `bigint`.", paths: [], about: [], source },
    {
      id: "4e5f6a7b",
      text: "Migrations run offline.",
      paths: ["db/**"],
      about,
      source: { ...source, how: "dismiss" },
    },
  ];
  await store.put(`${SCOPE}/lessons`, { format: 1, lessons, receipts: [] }, undefined);
}
