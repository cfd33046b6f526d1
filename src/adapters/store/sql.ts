import type { Kysely } from "kysely";
import { messageOf, ServiceError } from "../../domain/errors.ts";
import { StaleWrite, type Store, type Stored } from "./port.ts";

type Row = { key: string; version: number; value: string };
export type DocumentTables = { documents: Row };

const PAGE_SIZE = 200;
/** Sorts after every character that can follow a prefix. */
const LAST_CHARACTER = "\u{10FFFF}";

export function sqlStore(db: Kysely<DocumentTables>, description: string): Store {
  const guarded = async <T>(work: () => Promise<T>): Promise<T> => {
    try {
      return await work();
    } catch (cause) {
      if (cause instanceof StaleWrite) throw cause;
      const message = `The store (${description}) failed: ${messageOf(cause)}`;
      throw new ServiceError({ message, transient: true, cause });
    }
  };

  return {
    description,
    get: (key) =>
      guarded(async () => {
        const row = await db.selectFrom("documents").selectAll().where("key", "=", key).executeTakeFirst();
        return row && stored(row);
      }),
    put: (key, value, expected) =>
      guarded(async () => {
        const row = { key, version: (expected ?? 0) + 1, value: JSON.stringify(value) };
        if (!(await write(db, row, expected))) throw new StaleWrite(key);
        return row.version;
      }),
    delete: (key, expected) =>
      guarded(async () => {
        const { numDeletedRows } = await db
          .deleteFrom("documents")
          .where("key", "=", key)
          .where("version", "=", expected)
          .executeTakeFirstOrThrow();
        if (!numDeletedRows) throw new StaleWrite(key);
      }),
    list: (prefix, { after, limit = PAGE_SIZE, skipsValues = false } = {}) =>
      guarded(async () => {
        const rows = await db
          .selectFrom("documents")
          .select(["key", "version"])
          .$if(!skipsValues, (query) => query.select("value"))
          .where("key", after === undefined ? ">=" : ">", after ?? prefix)
          .where("key", "<", prefix + LAST_CHARACTER)
          .orderBy("key")
          .limit(limit + 1)
          .execute();
        const entries = rows.slice(0, limit).map(stored);
        return { entries, next: rows.length > limit ? entries.at(-1)?.key : undefined };
      }),
    close: () => db.destroy(),
  };
}

async function write(db: Kysely<DocumentTables>, row: Row, expected: number | undefined): Promise<boolean> {
  if (expected === undefined) {
    const insert = db
      .insertInto("documents")
      .values(row)
      .onConflict((conflict) => conflict.doNothing());
    return Boolean((await insert.executeTakeFirstOrThrow()).numInsertedOrUpdatedRows);
  }
  const update = db
    .updateTable("documents")
    .set(row)
    .where("key", "=", row.key)
    .where("version", "=", expected);
  return Boolean((await update.executeTakeFirstOrThrow()).numUpdatedRows);
}

function stored({ key, version, value }: Omit<Row, "value"> & { value?: string }): Stored {
  if (value === undefined) return { key, version, value };
  try {
    return { key, version, value: JSON.parse(value) };
  } catch {
    // As bare text it fits no document's schema, so it is reported as damaged and fails no listing.
    return { key, version, value };
  }
}
