import type { NewIssue, StagedIssue } from "../stage.ts";
import type { Issue, Item, Project, User } from "./state.ts";
import type { World } from "./world.ts";

export type Cast = { world: World; reeve: User; actor(name: string): User };

export type GitLabIssue = Omit<StagedIssue, "comment"> & {
  /** By any username. */
  comment(body: string, by?: string, options?: { internal?: boolean }): Promise<string>;
  /** The fake's own record, for whatever no person's act can stage. */
  readonly record: Issue;
};

export type NewGitLabIssue = Omit<NewIssue, "by"> & { by?: string; confidential?: boolean };

/** What people do to issues and to merge requests alike. */
export function itemActs({ world, actor }: Cast, item: Item, commenter: string) {
  const setState = (by: string, state: "opened" | "closed") => {
    world.setState(item, actor(by), state);
    world.settle(item.project);
  };
  return {
    number: item.iid,
    comment: async (body: string, by = commenter, options = {}) =>
      `${item.kind === "issue" ? "issue" : "pull"}-${item.iid}-${world.comment(item, actor(by), body, options)?.id}`,
    removeLabel: async (name: string) =>
      world.setLabels(
        item,
        actor("maintainer"),
        item.labels.filter((label) => label.name !== name),
      ),
    close: async (by = "maintainer") => setState(by, "closed"),
    reopen: async (by = "maintainer") => setState(by, "opened"),
  };
}

export const itemView = ({ reeve }: Cast, item: Item) => ({
  labels: item.labels.map(({ name }) => name),
  reeveComments: item.notes
    .filter(({ author, system, discussion }) => author === reeve && !system && !discussion.position)
    .map(({ body }) => body)
    // The words of an approval are a review's elsewhere.
    .filter((body) => !body.startsWith("<!-- reeve:approval ")),
});

export function stageIssue(
  cast: Cast,
  project: Project,
  { title = "Something is wrong", body = "", by = "stranger", labels = [], confidential }: NewGitLabIssue,
): GitLabIssue {
  const { world, actor } = cast;
  const issue = world.openIssue(project, { author: actor(by), title, description: body }, confidential);
  world.setLabels(
    issue,
    actor("maintainer"),
    labels.map((name) => world.label(project, name)),
    issue.createdAt,
  );
  return {
    ...itemActs(cast, issue, by),
    record: issue,
    addLabel: async (name, labeller = "maintainer") =>
      world.setLabels(issue, actor(labeller), [...issue.labels, world.label(project, name)]),
    edit: async (edits) => world.edit(issue, issue.author, { title: edits.title, description: edits.body }),
    view: async () => ({ state: issue.state === "opened" ? "open" : "closed", ...itemView(cast, issue) }),
  };
}
