import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { ServiceError, UsageError } from "../../../domain/errors.ts";
import { proxyVariables } from "../../network/proxy.ts";

const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

/** Settings that would run a program, write beside the index, or fail on a file's line ends. */
const SETTINGS = [
  "core.fsmonitor=false",
  `core.hooksPath=${devNull}`,
  "core.splitIndex=false",
  "core.safecrlf=false",
  "core.quotePath=true",
].flatMap((setting) => ["-c", setting]);

/** Variables that point git at another repository, or change how it reads paths and writes diffs. */
const UNWANTED_VARIABLE =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS)$/;

/** Git ran, and refused. */
export class GitError extends ServiceError {
  readonly status: number | undefined;
  readonly said: string;

  constructor(command: string | undefined, status: number | undefined, said: string) {
    super({ message: `git ${command} failed: ${said}`, transient: false });
    this.status = status;
    this.said = said;
  }
}

/** `isolated`: it gets no variable of this process. */
type GitOptions = { isolated?: boolean; timeoutMs?: number };

/** The `git` program in one folder. Arguments never pass through a shell. */
export class Git {
  readonly folder: string;
  readonly #variables: Record<string, string>;
  readonly #options: GitOptions;

  constructor(folder: string, variables: Record<string, string> = {}, options: GitOptions = {}) {
    this.#options = options;
    this.folder = folder;
    this.#variables = variables;
  }

  /** Rejects with `tooLarge` once the output passes `maxBytes`. */
  bytes(
    args: string[],
    { stdin, ...limit }: { stdin?: string; maxBytes?: number; tooLarge?: Error } = {},
  ): Promise<Buffer> {
    const own = this.#options.isolated ? {} : process.env;
    const inherited = Object.entries(own).filter(([name]) => !UNWANTED_VARIABLE.test(name));
    const env = {
      ...Object.fromEntries(inherited),
      // In a partial clone, git downloads what it lacks.
      ...proxyVariables(own),
      LC_ALL: "C",
      GIT_OPTIONAL_LOCKS: "0",
      ...this.#variables,
    };
    const maxBuffer = limit.maxBytes ?? MAX_OUTPUT_BYTES;
    const options = {
      cwd: this.folder,
      env,
      maxBuffer,
      timeout: this.#options.timeoutMs,
      encoding: "buffer",
    } as const;
    return new Promise((resolve, reject) => {
      const child = execFile("git", [...SETTINGS, ...args], options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        if (error.code === "ENOENT") return reject(notInstalled());
        if (limit.tooLarge && error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")
          return reject(limit.tooLarge);
        const status = typeof error.code === "number" ? error.code : undefined;
        reject(new GitError(args[0], status, stderr.toString().trim() || error.message));
      });
      // A git that ends without reading says why in its output.
      child.stdin?.on("error", () => {}).end(stdin);
    });
  }

  /** The output, without its last line end. */
  async text(args: string[]): Promise<string> {
    return (await this.bytes(args)).toString().replace(/\n$/, "");
  }

  /** The records of a command that was given `-z`. */
  async records(args: string[]): Promise<string[]> {
    return (await this.bytes(args)).toString().split("\0").filter(Boolean);
  }

  /** For the commands that say "there is none" with exit status 1. */
  async lookUp(args: string[]): Promise<string | undefined> {
    try {
      return await this.text(args);
    } catch (error) {
      if (error instanceof GitError && error.status === 1) return undefined;
      throw error;
    }
  }
}

function notInstalled(): UsageError {
  return new UsageError({
    place: "git",
    problem: "the program is not on PATH",
    cure: "Install git, or review a saved diff with `--diff FILE`.",
  });
}
