import { randomUUID } from "node:crypto";
import type { Forge } from "../../../adapters/forge/port.ts";
import { ServiceError } from "../../../domain/errors.ts";
import { slugOf } from "../../../domain/pull.ts";
import { fillingText, howToMakeRoom, isFilling, roomText, SCRATCH_REFS } from "../../../domain/state-ref.ts";
import type { Host } from "../../host.ts";
import { progress } from "../../output.ts";
import { withStores } from "../../stores.ts";
import type { Notes } from "./checklist.ts";

/** Writes a document and removes it. A git ref is read and decrypted, and never moved. True: it is one. */
export async function checkStore(notes: Notes, host: Host, forge: Forge | undefined): Promise<boolean> {
  return withStores(host, { dryRun: true }, async (storeOf) => {
    const store = await storeOf(forge);
    const key = `doctor/${randomUUID()}`;
    await store.delete(key, await store.put(key, {}, undefined));
    notes.ok(`It works: ${store.description}.`);
    return store.flush !== undefined;
  });
}

/** The size shows without the key, which may be a secret of the workflow's alone. */
export async function checkRoom(notes: Notes, { stateRef, repository }: Forge): Promise<void> {
  const tip = await stateRef?.tip();
  const bytes = tip === undefined ? undefined : (await stateRef?.read(tip))?.length;
  if (bytes === undefined) return;
  if (isFilling(bytes)) notes.warning(fillingText(bytes), howToMakeRoom(slugOf(repository)));
  else notes.ok(`The state on the git ref takes ${roomText(bytes)}.`);
}

/** Where only a workflow keeps state on the ref, its token is another, and this one need not write. */
export async function checkSwap(notes: Notes, host: Host, forge: Forge, isOwnStore: boolean): Promise<void> {
  if (!forge.stateRef) return;
  progress(host, `Writing ${SCRATCH_REFS}…, and removing it again, to test compare-and-swap.`);
  try {
    const { leftOver } = await forge.stateRef.prove();
    notes.ok("Compare-and-swap holds: a scratch ref was written and moved, and refused stale writes.");
    if (!leftOver) return;
    const cure = `Run \`gh api -X DELETE repos/${slugOf(forge.repository)}/git/${leftOver}\`.`;
    notes.warning(`${leftOver} could not be removed.`, cure);
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    const message = `Compare-and-swap on a git ref is not proven. ${error.message}`;
    const cure = "Run this again with a token that may write contents.";
    notes[isOwnStore ? "fault" : "warning"](message, cure);
  }
}
