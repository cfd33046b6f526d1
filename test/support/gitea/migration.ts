import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { unprivilegedAccount } from "../local-server.ts";
import { cloneOf } from "./clone.ts";
import { runGitea } from "./server.ts";
import type { GiteaStage } from "./stage.ts";

const LONG_AGO = new Date("2020-01-01T00:00:00Z");

/**
 * Has Gitea import `maintainer/NAME` with the branches of `slug`. People with no account here wrote
 * its issue 1, its pull request 2 from `topic-1`, a comment on each, and an approval with an inline comment.
 */
export async function migrate(stage: GiteaStage, slug: string, name: string): Promise<void> {
  const dump = join(stage.server.home, `dump-${name}`);
  for (const folder of ["comments", "reviews"]) mkdirSync(join(dump, folder), { recursive: true });
  const git = cloneOf(stage, slug);
  const [head, base] = git("git branch -q topic-1 origin/topic-1; git rev-parse topic-1 main").split("\n");
  const side = (ref: string, sha: string) => ({ ref, sha, owner_name: "old", repo_name: name });
  const written = {
    poster_id: 77,
    poster_name: "outsider",
    content: "Hello.",
    created: LONG_AGO,
    updated: LONG_AGO,
  };
  const item = { ...written, title: "From elsewhere", state: "open" };
  const inline = {
    content: "Here.",
    tree_path: "a.txt",
    line: 1,
    diff_hunk: "@@ -1 +1 @@",
    created_at: LONG_AGO,
  };
  const approval = { reviewer_id: 78, reviewer_name: "another", state: "APPROVED", created_at: LONG_AGO };
  const files = {
    "repo.yml": { name, owner: "old", original_url: `${stage.url}/old/${name}`, service_type: "2" },
    "issue.yml": [{ ...item, number: 1 }],
    "pull_request.yml": [
      {
        ...item,
        number: 2,
        foreignindex: 2,
        patch_url: "2.patch",
        head: side("topic-1", head),
        base: side("main", base),
      },
    ],
    "2.patch": "",
    "comments/1.yml": [{ ...written, issue_index: 1 }],
    "comments/2.yml": [{ ...written, issue_index: 2 }],
    "reviews/2.yml": [{ ...approval, issue_index: 2, commit_id: head, comments: [inline] }],
  };
  for (const [path, content] of Object.entries(files)) writeFileSync(join(dump, path), stringify(content));
  const { uid, gid } = unprivilegedAccount();
  git(`git clone --bare --no-hardlinks . '${dump}/git'; chown -R ${uid}:${gid} '${dump}'`);
  await runGitea(
    stage.server.home,
    `restore-repo -r ${dump} --owner_name maintainer --repo_name ${name} --units issues,comments,pull_requests`,
  );
  await stage.cast.maintainer.call("PUT", `/repos/maintainer/${name}/collaborators/reeve-bot`, {
    permission: "admin",
  });
}
