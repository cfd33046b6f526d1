import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openSqliteStore } from "../../src/adapters/store/sqlite.ts";
import { storedUnder } from "../../src/engine/documents.ts";
import { ROOT, reeve } from "../support/cli.ts";

export const FIXTURES = join(ROOT, "test/store/fixtures");
/** Stands in the fixtures for the fake GitHub's address. No token is given for it, so it is never called. */
export const HOST = "github.example";
/** It guards nothing, and every fixture is sealed with it. */
export const STATE_KEY = createHash("sha256").update("the key of Reeve's store fixtures").digest("base64");

/** Oldest first. `known` is what that release itself read from its stores. */
export function releases() {
  return readdirSync(FIXTURES)
    .sort((one, other) => one.localeCompare(other, "en", { numeric: true }))
    .map((version) => {
      const read = (name: string) => readFileSync(join(FIXTURES, version, name));
      return { version, read, known: JSON.parse(read("known.json").toString()) };
    });
}

export async function documentsIn(path: string) {
  const store = openSqliteStore(path);
  const documents: Record<string, unknown> = {};
  for await (const { key, value } of storedUnder(store, "")) documents[key] = value;
  await store.close();
  return documents;
}

/** What `stats`, `trust show` and `store copy` make of a store. The copy is left in `cwd`, as copy.db. */
export async function figuresOf(store: string, cwd: string, { slug, now, logins }) {
  const env = { REEVE_STORE: store, GITHUB_API_URL: `https://${HOST}/api/v3` };
  const json = async (...args: string[]) => {
    const result = await reeve([...args, "--json"], { cwd, env });
    if (result.code !== 0) throw new Error(`reeve ${args[0]} failed: ${result.stderr}`);
    return result.json();
  };
  const trust = [];
  for (const name of logins) {
    const { login, score, tier } = await json("trust", "show", name, "--repo", slug, "--now", now);
    trust.push({ login, score, tier });
  }
  const { documents } = await json("store", "copy", store, "copy.db");
  const copied = JSON.stringify(await documentsIn(join(cwd, "copy.db")));
  const digest = createHash("sha256").update(copied).digest("hex");
  return { documents, digest, trust, stats: await json("stats") };
}
