import type { Forge } from "../adapters/forge/port.ts";
import { ServiceError, UsageError } from "../domain/errors.ts";
import { slugOf } from "../domain/pull.ts";
import { repositoryRecord } from "../engine/repository-record.ts";
import { type Lesson, lessonsRecord, storedLessons } from "../lessons/record.ts";
import type { Host } from "./host.ts";
import { maskFor, progress } from "./output.ts";
import { readIfStored, withStores } from "./stores.ts";
import { openRepository } from "./target.ts";

export async function listLessons(host: Host, repository: string | undefined) {
  const forge = await openRepository(host, repository);
  return withStores(host, { dryRun: true }, async (storeOf) => {
    const wiring = { forge, store: await storeOf(forge) };
    const lessons = await storedLessons(wiring);
    // The wrong store would otherwise look like a repository that has been taught nothing.
    if (lessons.length === 0 && (await repositoryRecord(wiring).load()).value.firstSeenAt === undefined) {
      const cure = "If Reeve runs elsewhere, set REEVE_STORE to the store it uses.";
      progress(
        host,
        `Warning: this store has never run ${slugOf(forge.repository)} on ${forge.host}. ${cure}`,
      );
    }
    return { repository: slugOf(forge.repository), lessons };
  });
}

/** Forgets all of them or, if one is unknown, none. */
export async function forgetLessons(host: Host, repository: string | undefined, given: string[]) {
  const forge = await openRepository(host, repository);
  const slug = slugOf(forge.repository);
  const ids = given.map((id) => id.toLowerCase());
  return withStores(host, {}, async (storeOf) => {
    const document = lessonsRecord({ forge, store: await storeOf(forge) });
    const forgotten = (await document.load()).value.lessons.filter(({ id }) => ids.includes(id));
    const unknown = ids.find((id) => !forgotten.some((lesson) => lesson.id === id));
    if (unknown !== undefined)
      throw new UsageError({
        place: unknown,
        problem: `${slug} has no such lesson`,
        cure: `\`reeve lessons ${slug}\` lists the ids.`,
      });
    await document.amend((known) => ({
      ...known,
      lessons: known.lessons.filter(({ id }) => !ids.includes(id)),
    }));
    return { repository: slug, forgotten };
  });
}

/** For a review that stores nothing. Whoever runs it may have no access to the store, and gets a review all the same. */
export async function lessonsIfStored(host: Host, forge: Forge): Promise<Lesson[]> {
  try {
    return (await readIfStored(host, forge, (store) => storedLessons({ forge, store }))) ?? [];
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof ServiceError)) throw error;
    progress(host, `Going on without the maintainers' lessons: ${await maskFor(host)(error.message)}`);
    return [];
  }
}
