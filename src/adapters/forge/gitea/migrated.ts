import { z } from "zod";

const Written = z.union([
  z.object({ user: z.object({}), created_at: z.string() }).transform(({ created_at }) => created_at),
  z.object({ user: z.object({}), submitted_at: z.string() }).transform(({ submitted_at }) => submitted_at),
]);

/**
 * Gitea credits migrated issues, pull requests, comments and approvals to whoever ran the migration, and
 * its API leaves `original_author` blank. Their only mark is that they are older than the repository.
 */
export function withoutMigratedAuthors(reply: unknown, repositoryCreatedAt: string): unknown {
  if (Array.isArray(reply)) return reply.map((item) => withoutMigratedAuthors(item, repositoryCreatedAt));
  const writtenAt = Written.safeParse(reply).data;
  const isMigrated = writtenAt && Date.parse(writtenAt) < Date.parse(repositoryCreatedAt);
  return isMigrated ? Object.assign({}, reply, { user: null }) : reply;
}
