import pg from "pg";
import { z } from "zod";

// What pg-boss 10 lacks, done on its own table: it cannot renew a job, bring one forward or take turns
// between groups, its fetch gives nothing while the oldest job's key is running, and two that create a
// queue at once deadlock.

export const SCHEMA = "reeve_queue";
export const QUEUE = "looks";

const JOBS = `${SCHEMA}.job`;
const UNIQUE_VIOLATION = "23505";
/** "Look" in ASCII. Replicas that start at once take turns under this lock. */
const CREATION_LOCK = 0x4c6f6f6b;

/**
 * Sent as one text, these are one transaction. For each key, "stately" allows one job that runs, one that
 * waits, and one back from a lost replica.
 */
export async function ensureQueue(pool: pg.Pool): Promise<void> {
  await pool.query(`
    SELECT pg_advisory_xact_lock(${CREATION_LOCK});
    SELECT ${SCHEMA}.create_queue('${QUEUE}', '{"policy": "stately"}');
  `);
}

/** `attempt` rises each time that the job is handed out, so an earlier holder's claim no longer matches. */
const Claim = z.object({ id: z.string(), attempt: z.number(), group: z.string(), data: z.unknown() });
export type Claim = z.infer<typeof Claim>;
const HELD = `name = '${QUEUE}' AND id = $1 AND retry_count = $2 AND state = 'active'`;

/**
 * A key starts with its group. Those with the fewest running go first, and among them the one after $1.
 * Within a group, a job that is back from a lost replica goes first: it may hold a branch's turn to merge.
 */
const CLAIM = `
  WITH running AS (
    SELECT singleton_key AS key FROM ${JOBS} WHERE name = '${QUEUE}' AND state = 'active'
  ), busy AS (
    SELECT split_part(key, ' ', 1) AS repository, count(*) AS workers FROM running GROUP BY 1
  ), next AS (
    SELECT id, own FROM ${JOBS} job
    CROSS JOIN split_part(singleton_key, ' ', 1) own
    LEFT JOIN busy ON repository = own
    WHERE name = '${QUEUE}' AND state < 'active' AND start_after <= now()
      AND singleton_key NOT IN (SELECT key FROM running)
    ORDER BY coalesce(workers, 0), own <= $1, own, state <> 'retry', start_after
    LIMIT 1 FOR UPDATE OF job SKIP LOCKED
  )
  UPDATE ${JOBS} job SET state = 'active', started_on = now(), retry_count = retry_count + 1
  FROM next WHERE name = '${QUEUE}' AND job.id = next.id
  RETURNING job.id, retry_count AS attempt, own AS "group", data
`;

export async function claimNext(pool: pg.Pool, afterGroup: string): Promise<Claim | undefined> {
  try {
    return Claim.optional().parse((await pool.query(CLAIM, [afterGroup])).rows[0]);
  } catch (error) {
    // Another replica took a job with the same key in that instant, and pg-boss's index allows one.
    if (error instanceof pg.DatabaseError && error.code === UNIQUE_VIOLATION) return undefined;
    throw error;
  }
}

/** pg-boss counts a job's expiry from `started_on`. */
export async function renew(pool: pg.Pool, { id, attempt }: Claim): Promise<void> {
  await pool.query(`UPDATE ${JOBS} SET started_on = now() WHERE ${HELD}`, [id, attempt]);
}

export async function finish(pool: pg.Pool, { id, attempt }: Claim): Promise<void> {
  await pool.query(`DELETE FROM ${JOBS} WHERE ${HELD}`, [id, attempt]);
}

export async function bringForward(pool: pg.Pool, key: string, delayMs: number): Promise<void> {
  await pool.query(
    `UPDATE ${JOBS} SET start_after = now() + $2 * interval '1 ms'
     WHERE name = '${QUEUE}' AND policy = 'stately' AND state = 'created' AND coalesce(singleton_key, '') = $1
       AND start_after > now() + $2 * interval '1 ms'`,
    [key, delayMs],
  );
}

const Depth = z.object({ ready: z.number(), delayed: z.number() });

export async function countWaiting(pool: pg.Pool): Promise<z.infer<typeof Depth>> {
  const { rows } = await pool.query(
    `SELECT count(*) FILTER (WHERE start_after <= now())::int AS ready,
       count(*) FILTER (WHERE start_after > now())::int AS delayed
     FROM ${JOBS} WHERE name = '${QUEUE}' AND state < 'active'`,
  );
  return Depth.parse(rows[0]);
}
