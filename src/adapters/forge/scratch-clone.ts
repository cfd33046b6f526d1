import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import type { Env } from "../../domain/env.ts";
import { ServiceError } from "../../domain/errors.ts";
import { proxyVariables } from "../network/proxy.ts";
import { Git, GitError } from "./git/git.ts";

/** Where git reaches the repository, and as whom. */
export type Remote = { url: string; token: string; login: string; env: Env };

/** For `merge-tree --write-tree`. */
const OLDEST_GIT = { major: 2, minor: 38 };
const TIMEOUT_MS = 300_000;
const KEPT_VARIABLES = ["PATH", "SystemRoot", "SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO"];
const REFUSED_PUSH =
  /\[(remote )?rejected\]|returned error: 403|Authentication failed|could not read Username/;

export const NO_GIT = `This forge's API cannot merge branches, so Reeve needs git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later on its PATH.`;

export async function hasGit(env: Env): Promise<boolean> {
  const said = await new Git(tmpdir(), baseVariables(env), { isolated: true })
    .text(["version"])
    .catch(() => "");
  const [major = 0, minor = 0] = said.match(/\d+/g)?.map(Number) ?? [];
  return major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor);
}

export type ScratchClone = {
  /** The tree of git's three-way merge of two commits, or undefined for a conflict. */
  merge(ours: string, theirs: string): Promise<string | undefined>;
  /** Whether both sides have changed a path, and left it with different modes, or only one of them without it. */
  differInKind(ours: string, theirs: string): Promise<boolean>;
  changedPaths(from: string, to: string): Promise<string[]>;
  /** By Reeve's account. `tree` may be written `COMMIT^{tree}`. */
  commit(commit: { tree: string; parents: string[]; message: string }): Promise<string>;
  /** Never moves a branch that exists. Gives the forge's complaint, if it has one. */
  createBranch(branch: string, commit: string): Promise<string | undefined>;
};

/**
 * Lends a bare repository with the history of those commits. Trees and files are fetched only as a merge needs
 * them, and nothing is checked out, so no hook, filter or merge driver runs. It serves any three-way merge: to
 * undo a commit, merge two children of it, one with the target's tree and one with its parent's.
 */
export async function inScratchClone<T>(
  remote: Remote,
  commits: string[],
  work: (clone: ScratchClone) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "reeve-merge-"));
  try {
    const variables = { ...variablesFor(remote), ...(await trustedAuthorities(remote.env, folder)) };
    const git = new Git(folder, variables, { isolated: true, timeoutMs: TIMEOUT_MS });
    const format = commits[0]?.length === 64 ? "sha256" : "sha1";
    await git.text(["init", "--quiet", "--bare", "--template=", `--object-format=${format}`, "."]);
    await git.text(["remote", "add", "origin", remote.url]);
    await git.text([
      "fetch",
      "--quiet",
      "--no-tags",
      "--filter=tree:0",
      "--end-of-options",
      "origin",
      ...commits,
    ]);
    return await work(cloneOn(git));
  } catch (cause) {
    if (!(cause instanceof GitError)) throw cause;
    const message = `${oneLine(cause.message)}. Check that the forge serves git over HTTP at ${remote.url}.`;
    throw new ServiceError({ message, transient: true, cause });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function cloneOn(git: Git): ScratchClone {
  return {
    merge: (ours, theirs) =>
      git.text(["merge-tree", "--write-tree", "--no-messages", ours, theirs]).catch((error: unknown) => {
        if (!(error instanceof GitError)) throw error;
        // Status 1 is also what git gives for an object that it could not fetch, but then it says so.
        const isConflict =
          error.status === 1 && !/^(fatal|error):|not something we can merge/m.test(error.said);
        if (isConflict || error.said.includes("unrelated histories")) return undefined;
        throw error;
      }),
    async differInKind(ours, theirs) {
      const base = await git.text(["merge-base", ours, theirs]);
      const [mine, other] = [await modesSince(git, base, ours), await modesSince(git, base, theirs)];
      return [...mine].some(([path, mode]) => (other.get(path) ?? mode) !== mode);
    },
    changedPaths: async (from, to) => [...(await modesSince(git, from, to)).keys()],
    async commit({ tree, parents, message }) {
      const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
      return (await git.bytes(args, { stdin: `${message}\n` })).toString().trim();
    },
    async createBranch(branch, commit) {
      const ref = `refs/heads/${branch}`;
      try {
        // An empty lease means that there must be no such branch.
        await git.text([
          "push",
          "--quiet",
          "--no-thin",
          `--force-with-lease=${ref}:`,
          "origin",
          `${commit}:${ref}`,
        ]);
        return undefined;
      } catch (error) {
        if (!(error instanceof GitError) || !REFUSED_PUSH.test(error.said)) throw error;
        return oneLine(
          error.said.match(/(?<=^remote: (error: )?)(?!error:).*\w.*/gm)?.join(" ") ?? error.said,
        );
      }
    },
  };
}

/** The new mode of each path that has changed. */
async function modesSince(git: Git, base: string, commit: string): Promise<Map<string, string>> {
  const changes = await git.text(["diff-tree", "-r", "--raw", "-z", "--no-renames", base, commit]);
  return new Map(
    [...changes.matchAll(/:\d+ (\d+) [^\0]*\0([^\0]*)\0/g)].map(([, mode = "", path = ""]) => [path, mode]),
  );
}

const oneLine = (text: string) => text.replace(/\s+/g, " ").trim().slice(0, 400).replace(/\.$/, "");

/** Nothing else of Reeve's environment, and none of the machine's git settings. */
function baseVariables(env: Env): Record<string, string> {
  const kept = KEPT_VARIABLES.flatMap((name) => {
    const value = env[name] ?? process.env[name];
    return value ? [[name, value]] : [];
  });
  return {
    ...Object.fromEntries(kept),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ATTR_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
  };
}

/** Settings go in variables, where the token is in no list of processes and in no file. */
function variablesFor({ url, token, login, env }: Remote): Record<string, string> {
  const settings = Object.entries({
    "http.extraHeader": `Authorization: Basic ${Buffer.from(`${login}:${token}`).toString("base64")}`,
    "http.followRedirects": "false",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "120",
    // Otherwise a push after the target has moved would fetch all of history, to send it back.
    "push.negotiate": "true",
    "maintenance.auto": "false",
    "user.name": login,
    "user.email": `${login}@noreply.${new URL(url).hostname}`,
  });
  const numbered = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return {
    ...baseVariables(env),
    ...proxyVariables(env, url),
    ...Object.fromEntries(numbered),
    GIT_CONFIG_COUNT: String(settings.length),
  };
}

/** Git takes one file in place of its own authorities, where Node adds to them. */
async function trustedAuthorities({ NODE_EXTRA_CA_CERTS }: Env, folder: string) {
  const extra = NODE_EXTRA_CA_CERTS && (await readFile(NODE_EXTRA_CA_CERTS, "utf8").catch(() => undefined));
  if (!extra) return undefined;
  const file = join(folder, "authorities.pem");
  await writeFile(file, [...rootCertificates, extra].join("\n"));
  return { GIT_SSL_CAINFO: file };
}
