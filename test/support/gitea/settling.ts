import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { until } from "./until.ts";

const CHECKING = 1;
const PUSH_EVENT = 29;

export type Settling = ReturnType<typeof watchSettling>;

/** The API cannot tell an unfinished test merge from a conflict, so waiting reads Gitea's database. */
export function watchSettling(path: string) {
  const database = new Database(path, { timeout: 30_000 });
  const exists = (query: string, ...values: (string | number)[]) =>
    database.prepare(query).all(values).length > 0;

  return {
    /** Gitea has taken the push off its queue. */
    push: (repositoryId: number, commit: string) =>
      until(`the push of ${commit} is handled`, () =>
        exists("select 1 from action where repo_id = ? and content like ?", repositoryId, `%${commit}%`),
      ),

    /** Every open pull request from that branch has the commit in its timeline. */
    timelines: (repositoryId: number, branch: string, commit: string) =>
      until(
        `${commit} is in the timeline`,
        () =>
          !exists(
            `select 1 from pull_request p join issue i on i.id = p.issue_id
             where p.head_repo_id = ? and p.head_branch = ? and not i.is_closed and not exists
               (select 1 from comment c where c.issue_id = i.id and c.type = ${PUSH_EVENT} and c.content like ?)`,
            repositoryId,
            branch,
            `%${commit}%`,
          ),
      ),

    /** Call it before a push to a target branch. Its result waits until the pull requests have noticed. */
    targetMove(repositoryId: number, branch: string) {
      const pulls = database
        .prepare(
          `select p.id, p.commits_behind from pull_request p join issue i on i.id = p.issue_id
           where p.base_repo_id = ? and p.base_branch = ? and not i.is_closed`,
        )
        .all([repositoryId, branch]);
      const unmoved = (pull) =>
        exists(
          "select 1 from pull_request where id = ? and commits_behind = ?",
          pull.id,
          pull.commits_behind,
        );
      return async () => {
        await until(`pull requests are behind ${branch}`, () => !pulls.some(unmoved));
        // The test merge is queued by Gitea's next statement.
        await sleep(150);
      };
    },

    testMerges: (repositoryId: number) =>
      until(
        "the test merges are done",
        () =>
          !exists(
            `select 1 from pull_request p join issue i on i.id = p.issue_id
             where p.base_repo_id = ? and p.status = ${CHECKING} and not i.is_closed`,
            repositoryId,
          ),
      ),

    close: () => database.close(),
  };
}
