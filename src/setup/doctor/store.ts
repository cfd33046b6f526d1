import { randomUUID } from "node:crypto";
import type { Host } from "../../cli/host.ts";
import { withStores } from "../../cli/stores.ts";
import type { Forge } from "../../forge/port.ts";
import type { Chart } from "./note.ts";

/** Writes a document and removes it. In a dry run a git ref is read and decrypted, and never moved. */
export async function checkStore(chart: Chart, host: Host, forge: Forge | undefined): Promise<void> {
  const description = await withStores(host, { dryRun: true }, async (storeOf) => {
    const store = await storeOf(forge);
    const key = `doctor/${randomUUID()}`;
    await store.delete(key, await store.put(key, {}, undefined));
    return store.description;
  });
  chart.ok("store", `It works: ${description}.`);
}
