import type { NewIssue, StagedIssue } from "../stage.ts";
import { type Issue, type Label, type Repository, sameName, type User } from "./state.ts";
import { added, type World } from "./world.ts";

export type GitHubIssue = Omit<StagedIssue, "comment"> & {
  /** By any login. One that ends in `[bot]` is a bot's. */
  comment(body: string, by?: string): Promise<string>;
  /** The fake's own record, for whatever no person's act can stage. */
  readonly record: Issue;
};

export type NewGitHubIssue = Omit<NewIssue, "by"> & { by?: string };

export const actorOf = (world: World, reeve: User, name: string) =>
  name === "reeve" ? reeve : world.user(name);

/** Finds the label, or makes it. */
export function labelOf(world: World, { labels }: Repository, name: string): Label {
  const known = labels.find((label) => sameName(label.name, name));
  return known ?? added(labels, { id: world.nextId(), name, color: "ededed", description: "" });
}

export function stageIssue(
  world: World,
  reeve: User,
  repository: Repository,
  { title = "Something is wrong", body = "", by: creator = "stranger", labels = [] }: NewGitHubIssue,
): GitHubIssue {
  const actor = (name: string) => actorOf(world, reeve, name);
  const issue = world.openIssue(repository, { author: actor(creator), title, body });
  const first = labels.map((name) => labelOf(world, repository, name));
  world.addLabels(issue, actor("maintainer"), first, issue.createdAt);
  return {
    record: issue,
    number: issue.number,
    comment: async (text, by = creator) => String(world.comment(issue, actor(by), text).id),
    addLabel: async (name, by = "maintainer") =>
      world.addLabels(issue, actor(by), [labelOf(world, repository, name)]),
    removeLabel: async (name) => world.removeLabel(issue, name),
    edit: async (edits) => world.reword(issue, issue.author, edits),
    close: async (by = "maintainer") => world.setState(issue, actor(by), "closed"),
    reopen: async (by = "maintainer") => world.setState(issue, actor(by), "open"),
    view: async () => ({
      state: issue.state,
      labels: issue.labels.map(({ name }) => name),
      reeveComments: issue.comments.filter(({ author }) => author === reeve).map((comment) => comment.body),
    }),
  };
}
