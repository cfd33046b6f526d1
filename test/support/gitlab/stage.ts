import { forgeFromEnv, sitesOf } from "../../../src/adapters/forge/from-env.ts";
import type { Edits } from "../github/git.ts";
import { serveAnswers } from "../github/server.ts";
import type { Stage, StagedRepository } from "../stage.ts";
import { FakeGitLab } from "./fake.ts";
import { advanceTrain } from "./merging.ts";
import { runJob } from "./pipelines.ts";
import { type Cast, type GitLabIssue, type NewGitLabIssue, stageIssue } from "./staged-issue.ts";
import { type GitLabPull, STATUSES, stagePull } from "./staged-pull.ts";
import { LEVELS, levelOf, namespacePath, type Project, pathOf, tipOf, type User } from "./state.ts";

type NewPull = Omit<Parameters<StagedRepository["openPull"]>[0], "files" | "by"> & {
  files: Edits;
  by?: string;
};

type GitLabRepository = Omit<StagedRepository, "openPull" | "pullFrom" | "openIssue"> & {
  /** The fake's own record, for whatever no person's act can stage. */
  readonly record: Project;
  openPull(pull: NewPull): Promise<GitLabPull>;
  pullFrom(branch: string): Promise<GitLabPull | undefined>;
  openIssue(issue?: NewGitLabIssue): Promise<GitLabIssue>;
  /** Merges the cars of a merge train, which takes `record.premium = { hasTrains: true }`. */
  advanceTrain(branch?: string): void;
};

export type GitLabStage = Omit<Stage, "createRepository"> & {
  /** Its requests, its faults, its `fetch` for use in process, and its world with the clock and the webhooks. */
  readonly fake: FakeGitLab;
  readonly reeve: User;
  createRepository(files?: Edits): Promise<GitLabRepository>;
};

const TOKEN = "dummy";
const REACTIONS = { thumbsup: "+1" };

/**
 * Projects are in the subgroup `acme/tools`, and everybody's level is inherited: `maintainer` owns `acme`, and
 * `writer` is a Developer of the subgroup. Reeve is a Maintainer, as `reeve-bot` or as a group token's user.
 * Stopping fails if any text that Reeve's account sent held a quick action.
 */
export async function startGitLabStage(
  options: { as?: "token" | "group token"; pathPrefix?: string } = {},
): Promise<GitLabStage> {
  const { pathPrefix = "" } = options;
  const fake = new FakeGitLab(options);
  const { world } = fake;
  const server = await serveAnswers(fake.answer);
  world.webUrl = server.url + pathPrefix;
  const [top, group] = [world.group("acme"), world.group("acme/tools")];
  const reeve =
    options.as === "group token" ? world.tokenUser(top, LEVELS.maintainer) : world.user("reeve-bot");
  top.members.set(world.user("maintainer"), LEVELS.owner).set(reeve, LEVELS.maintainer);
  group.members.set(world.user("writer"), LEVELS.developer);
  world.tokens.set(TOKEN, { user: reeve, scopes: ["api"] });
  const cast: Cast = { world, reeve, actor: (name) => (name === "reeve" ? reeve : world.user(name)) };
  const env = (origin = server.url) => ({ GITLAB_URL: origin + pathPrefix, GITLAB_TOKEN: TOKEN });

  return {
    kind: "gitlab",
    url: server.url,
    answer: fake.answer,
    fake,
    reeve,
    async createRepository(files = {}) {
      // Each act takes a second, so earlier stories have put the clock ahead of Reeve's.
      world.clock.advance(Math.min(0, Date.now() - Date.parse(world.now())));
      const record = world.createProject(group, `project-${world.projects.length + 1}`);
      const first = world.git.by(cast.actor("maintainer")).edit(undefined, files);
      for (const branch of ["main", "develop"]) world.push(record, branch, first, cast.actor("maintainer"));
      record.protections.set("main", { push: LEVELS.maintainer, merge: LEVELS.maintainer });
      return {
        ...repositoryActs(cast, record),
        env,
        async forge() {
          const site = sitesOf(env()).find(({ kind }) => kind === "gitlab");
          if (!site) throw new Error("No driver takes GITLAB_URL.");
          return forgeFromEnv({ site, owner: namespacePath(record.namespace), name: record.name }, env());
        },
      };
    },
    async stop() {
      await server.close();
      fake.stop();
      const ran = world.quickActions.filter(({ by }) => by === reeve);
      const faults = [
        ...fake.violations,
        ...ran.map(({ name, item }) => `Reeve ran /${name} on ${world.urlOf(item)}`),
      ];
      if (faults.length > 0) throw new Error(`The fake GitLab saw:\n${faults.join("\n")}`);
    },
  };
}

function repositoryActs(cast: Cast, record: Project): Omit<GitLabRepository, "env" | "forge"> {
  const { world, reeve, actor } = cast;
  const maintainer = actor("maintainer");
  const forkOf = (user: User) =>
    world.projects.find(({ forkedFrom, namespace }) => forkedFrom === record && namespace === user) ??
    world.createProject(user, record.name, record);
  return {
    record,
    slug: pathOf(record),
    async commit(branch, files, message) {
      const parent = record.branches.get(branch) ?? tipOf(record, record.settings.default_branch);
      const commit = world.git.by(maintainer).edit(parent, files, message && `${message}\n`);
      world.push(record, branch, commit, maintainer);
      world.settle(record);
      return commit.sha;
    },
    read: async (branch, path) => tipOf(record, branch).files.get(path)?.bytes.toString(),
    async setCheck(ref, name, state) {
      runJob(world, record, {
        sha: tipOf(record, ref).sha,
        ref,
        user: maintainer,
        name,
        status: STATUSES[state],
      });
    },
    /** Only a whole pipeline can be required, for all branches. Required approvals make the project Premium. */
    async protect(branch, { checks = [], approvals, upToDate }) {
      record.protections.set(branch, { push: LEVELS.maintainer, merge: LEVELS.maintainer });
      record.settings.only_allow_merge_if_pipeline_succeeds = checks.length > 0;
      record.settings.merge_method = upToDate ? "rebase_merge" : "merge";
      if (approvals) record.premium = { ...record.premium, approvals: { [branch]: approvals } };
    },
    advanceTrain(branch = "develop") {
      advanceTrain(world, record, branch);
      world.settle(record);
    },
    reactionsTo: async (url) =>
      [...record.issues, ...record.mergeRequests]
        .flatMap(({ notes }) => notes)
        .find(({ id }) => url.endsWith(`#note_${id}`))
        ?.awards.map(({ name }) => REACTIONS[name] ?? name) ?? [],
    async setVariable(name, value) {
      record.variables.set(name, value);
    },
    async createLabels(names) {
      for (const name of names) world.label(record, name);
    },
    openIssue: async (issue = {}) => stageIssue(cast, record, issue),
    async pullFrom(branch) {
      world.settle(record);
      const request = record.mergeRequests.findLast(
        ({ author, source, sourceBranch }) =>
          author === reeve && source === record && sourceBranch === branch,
      );
      return request && stagePull(cast, request);
    },
    async openPull({ files, title = "Change something", body = "", by = "writer", base = "develop", draft }) {
      const author = actor(by);
      const source = levelOf(record, author) >= LEVELS.developer ? record : forkOf(author);
      const sourceBranch = `topic/${record.mergeRequests.length + 1}`;
      world.push(source, sourceBranch, world.git.by(author).edit(tipOf(record, base), files), author);
      const words = { author, title: draft ? `Draft: ${title}` : title, description: body };
      const request = world.openMergeRequest(record, words, { source, sourceBranch, targetBranch: base });
      world.settle(record);
      return stagePull(cast, request);
    },
  };
}
