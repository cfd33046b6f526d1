import type { Actor, NewIssue, StagedIssue } from "../stage.ts";
import type { Api } from "./api.ts";
import type { Cast } from "./repository.ts";

/** Finds the labels, or makes them. Gives their ids. */
export async function labelIds(api: Api, root: string, names: string[]): Promise<number[]> {
  const known = await api.list(`${root}/labels`);
  const ids = [];
  for (const name of names) {
    const found = known.find((label) => label.name === name);
    ids.push((found ?? (await api.call("POST", `${root}/labels`, { name, color: "#ededed" }))).id);
  }
  return ids;
}

/** The stage's Gitea searches its database, so there is no index to wait for. */
export async function openIssue(
  cast: Cast,
  root: string,
  { title = "Something is wrong", body = "", by: creator = "stranger", labels = [] }: NewIssue,
): Promise<StagedIssue> {
  const { maintainer } = cast;
  const { number } = await cast[creator].call("POST", `${root}/issues`, { title, body });
  const issue = `${root}/issues/${number}`;
  const addLabels = async (names: string[], by: Actor = "maintainer") => {
    await cast[by].call("POST", `${issue}/labels`, { labels: await labelIds(maintainer, root, names) });
  };
  // Gitea drops the labels that come with a stranger's issue.
  if (labels.length > 0) await addLabels(labels);

  return {
    number,
    comment: async (text, by = creator) =>
      String((await cast[by].call("POST", `${issue}/comments`, { body: text })).id),
    addLabel: (name, by) => addLabels([name], by),
    async removeLabel(name) {
      const [id] = await labelIds(maintainer, root, [name]);
      await maintainer.call("DELETE", `${issue}/labels/${id}`);
    },
    async edit(edits) {
      await cast[creator].call("PATCH", issue, edits);
    },
    async close(by = "maintainer") {
      await cast[by].call("PATCH", issue, { state: "closed" });
    },
    async reopen(by = "maintainer") {
      await cast[by].call("PATCH", issue, { state: "open" });
    },
    async view() {
      const now = await maintainer.call("GET", issue);
      const comments = await maintainer.call("GET", `${issue}/comments`);
      return {
        state: now.state,
        labels: now.labels.map((label) => label.name),
        reeveComments: comments
          .filter(({ user }) => user?.login === "reeve-bot")
          .map((comment) => comment.body),
      };
    },
  };
}
