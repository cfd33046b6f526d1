import { generateKeyPairSync } from "node:crypto";
import { openGitHub } from "../../../src/adapters/forge/github/open.ts";
import { APP_PERMISSIONS } from "../../../src/adapters/forge/github/permissions.ts";
import { PERMISSIONS } from "../../../src/app/setup/init/workflow.ts";
import type { Stage, StagedRepository } from "../stage.ts";
import { serveArchive } from "./archives.ts";
import { FakeGitHub } from "./fake.ts";
import type { Edits } from "./git.ts";
import { FINE_GRAINED } from "./grants.ts";
import { advanceQueue } from "./merging.ts";
import { once } from "./published.ts";
import { listen, serveAnswers } from "./server.ts";
import { actorOf, type GitHubIssue, labelOf, type NewGitHubIssue, stageIssue } from "./staged-issue.ts";
import { type GitHubPull, stagePull } from "./staged-pull.ts";
import { type Protection, type Repository, slugOf, tipOf, type User } from "./state.ts";
import type { World } from "./world.ts";

type NewPull = Omit<Parameters<StagedRepository["openPull"]>[0], "files" | "by"> & {
  files: Edits;
  /** Any login. One that ends in `[bot]` is a bot's. */
  by?: string;
};

export type GitHubRepository = Omit<StagedRepository, "openPull" | "pullFrom" | "openIssue" | "protect"> & {
  /** The fake's own record, for whatever no person's act can stage. */
  readonly record: Repository;
  openPull(pull: NewPull): Promise<GitHubPull>;
  pullFrom(branch: string): Promise<GitHubPull | undefined>;
  openIssue(issue?: NewGitHubIssue): Promise<GitHubIssue>;
  protect(branch: string, rules: Protection): Promise<void>;
  /** Lets the merge queue act on its groups' required checks: it merges, ejects or waits. */
  advanceQueue(branch?: string): void;
};

export type GitHubStage = Omit<Stage, "createRepository"> & {
  /** Its requests, its faults, its `fetch` for use in process, and its world with the clock. */
  readonly fake: FakeGitHub;
  createRepository(files?: Edits): Promise<GitHubRepository>;
};

const appKeys = once(() =>
  generateKeyPairSync("rsa", {
    modulusLength: 2048,
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
  }),
);

const ENROLMENTS = { token: enrolToken, "fine-grained": enrolToken, app: enrolApp, job: enrolJob };

/** Each kind gets just what Reeve asks for, so every story also shows that this is enough. */
const GRANTED: Record<string, Record<string, string>> = {
  "fine-grained": FINE_GRAINED,
  app: APP_PERMISSIONS,
  job: Object.fromEntries(PERMISSIONS.map(({ scope, level }) => [scope.replace("-", "_"), level])),
};

/**
 * Reeve is `reeve-bot`, an admin, on a token. It has write access as `reeve[bot]`, an App, and as
 * `github-actions[bot]`, on a job's own token.
 */
export async function startGitHubStage(
  options: { as?: keyof typeof ENROLMENTS; enterprise?: boolean } = {},
): Promise<GitHubStage> {
  const fake = new FakeGitHub(options);
  const { world } = fake;
  const server = await serveAnswers(fake.answer);
  const downloads = await listen(async (request) => serveArchive(fake, request));
  world.webUrl = server.url;
  world.downloadUrl = downloads.url;
  const { reeve, credentials, variables } = ENROLMENTS[options.as ?? "token"](world);
  const permissions = GRANTED[options.as ?? "token"];
  fake.grants = permissions && { permissions: { ...permissions } };
  const apiUrl = (origin = server.url) => (options.enterprise ? `${origin}/api/v3` : origin);

  return {
    kind: "github",
    url: server.url,
    answer: fake.answer,
    fake,
    async createRepository(files = {}) {
      const record = seedRepository(world, reeve, files);
      return {
        ...repositoryActs(world, reeve, record),
        env: (origin) => ({ GITHUB_API_URL: apiUrl(origin), ...variables }),
        forge: () =>
          openGitHub({ apiUrl: apiUrl(), credentials, owner: record.owner.login, name: record.name }),
      };
    },
    async stop() {
      await Promise.all([server.close(), downloads.close()]);
      if (fake.violations.length > 0) throw new Error(`The fake GitHub saw:\n${fake.violations.join("\n")}`);
    },
  };
}

function enrolToken(world: World) {
  const [reeve, token] = [world.user("reeve-bot"), "dummy"];
  world.tokens.set(token, { user: reeve });
  return { reeve, credentials: { token }, variables: { GITHUB_TOKEN: token } };
}

function enrolJob(world: World) {
  const [app, token] = [world.app("github-actions"), "dummy-of-the-job"];
  world.tokens.set(token, { user: app.bot, app });
  return { reeve: app.bot, credentials: { token }, variables: { GITHUB_TOKEN: token } };
}

function enrolApp(world: World) {
  const app = world.app("reeve");
  const { publicKey, privateKey } = appKeys();
  const appId = String(app.id);
  app.publicKey = publicKey;
  return {
    reeve: app.bot,
    credentials: { appId, privateKey },
    variables: { REEVE_APP_ID: appId, REEVE_APP_PRIVATE_KEY: privateKey },
  };
}

function seedRepository(world: World, reeve: User, files: Edits): Repository {
  const repository = world.createRepository(
    world.user("maintainer"),
    `project-${world.repositories.length + 1}`,
  );
  repository.access.set(world.user("writer"), "write").set(reeve, reeve.isBot ? "write" : "admin");
  const first = world.git.edit(undefined, files);
  for (const branch of ["main", "develop"]) world.push(repository, branch, first);
  return repository;
}

function repositoryActs(
  world: World,
  reeve: User,
  record: Repository,
): Omit<GitHubRepository, "env" | "forge"> {
  const forkOf = (owner: User) =>
    world.findRepository(`${owner.login}/${record.name}`) ?? world.createRepository(owner, record.name);
  return {
    record,
    slug: slugOf(record),
    async commit(branch, files, message) {
      const commit = world.git.edit(
        record.branches.get(branch) ?? tipOf(record, record.defaultBranch),
        files,
        message,
      );
      world.push(record, branch, commit);
      return commit.sha;
    },
    read: async (branch, path) => tipOf(record, branch).files.get(path)?.bytes.toString(),
    async setCheck(branch, context, state) {
      const status = { context, state, description: null, url: null, creator: world.user("maintainer") };
      world.setStatus(record, { ...status, commit: tipOf(record, branch).sha });
    },
    async protect(branch, rules) {
      record.protections.set(branch, rules);
    },
    advanceQueue: (branch = "develop") => advanceQueue(world, record, branch),
    reactionsTo: async (url) =>
      [
        ...[...record.issues, ...record.pulls].flatMap(({ comments }) => comments),
        ...record.pulls.flatMap(({ reviews, threads }) => [
          ...reviews,
          ...threads.flatMap((one) => one.comments),
        ]),
      ].find(({ id }) => id === Number(/\d+$/.exec(url)?.[0]))?.reactions ?? [],
    async setVariable(name, value) {
      record.variables.set(name.toUpperCase(), value);
    },
    async createLabels(names) {
      for (const name of names) labelOf(world, record, name);
    },
    openIssue: async (issue = {}) => stageIssue(world, reeve, record, issue),
    async pullFrom(branch) {
      const pull = record.pulls.findLast(
        ({ author, headRepository, headBranch }) =>
          author === reeve && headRepository === record && headBranch === branch,
      );
      return pull && stagePull(world, reeve, record, pull);
    },
    async openPull({
      files,
      title = "Change something",
      body = "",
      by = "writer",
      base = "develop",
      draft = false,
    }) {
      const author = actorOf(world, reeve, by);
      const from = record.access.has(author) || author.isBot ? record : forkOf(author);
      const headBranch = `topic/${record.pulls.length + 1}`;
      world.push(from, headBranch, world.git.edit(tipOf(record, base), files));
      return stagePull(
        world,
        reeve,
        from,
        world.openPull(record, { author, title, body, draft, base, headBranch, from }),
      );
    },
  };
}
