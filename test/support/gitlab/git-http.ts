import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { deflateSync, gunzipSync } from "node:zlib";
import type { Answer, Asked } from "../exchange.ts";
import { ancestry, type Commit } from "../github/git.ts";
import { withHeader } from "./git.ts";
import { headOf, may, type Project, protectionsOf, type User } from "./state.ts";
import type { World } from "./world.ts";

const CONFIG = `[core]\nrepositoryformatversion = 0\nbare = true\n[receive]\nautogc = false
[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n`;
const HOOK = '#!/bin/sh\n[ -z "$REFUSAL" ] || { echo "GitLab: $REFUSAL" >&2; exit 1; }\n';

/** Git's smart HTTP, by the real git, on a bare copy that is brought up to date for each request. */
export class GitOverHttp {
  readonly #world: World;
  #root: string | undefined;

  constructor(world: World) {
    this.#world = world;
  }

  serve({ method, url, headers, body }: Asked, project: Project, user: User): Answer {
    const service = url.searchParams.get("service") ?? url.pathname.split("/").at(-1);
    const input = headers["content-encoding"] === "gzip" ? gunzipSync(body) : body;
    const protocol = String(headers["git-protocol"] ?? "");
    const isPush = service === "git-receive-pack";
    const updates = isPush
      ? [...input.toString("latin1").matchAll(/ ([0-9a-f]{40}) refs\/heads\/([^\0\n]+)/g)]
      : [];
    const barred = updates.find(([, , branch]) => !may("push", user, project, branch))?.[2];
    const where = barred && protectionsOf(project, barred).length > 0 ? "protected branches on " : "";
    const refusal = barred ? `You are not allowed to push code to ${where}this project.` : "";
    const cwd = this.#copy(project);
    const settings = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1", GIT_PROTOCOL: protocol };
    const env = { PATH: process.env.PATH, ...settings, REFUSAL: refusal };
    const git = (args: string[], stdin?: Buffer) =>
      execFileSync("git", args, { cwd, env, input: stdin, maxBuffer: 1 << 28, stdio: "pipe" });
    const args = [isPush ? "receive-pack" : "upload-pack", "--stateless-rpc", "."];
    const answer = (kind: string, ...parts: Buffer[]) => ({
      status: 200,
      headers: { "content-type": `application/x-${service}-${kind}` },
      body: Buffer.concat(parts),
    });
    if (method === "GET") {
      const line = `# service=${service}\n`;
      const greeting = `${(line.length + 4).toString(16).padStart(4, "0")}${line}0000`;
      return answer("advertisement", Buffer.from(greeting), git([...args, "--advertise-refs"]));
    }
    const result = git(args, input);
    for (const [, sha, branch] of updates)
      if (result.includes(`ok refs/heads/${branch}\n`))
        this.#world.push(project, branch, /^0+$/.test(sha) ? undefined : this.#adopt(git, sha), user);
    return answer("result", result);
  }

  stop(): void {
    if (this.#root) rmSync(this.#root, { recursive: true, force: true });
  }

  #copy(project: Project): string {
    this.#root ??= mkdtempSync(join(tmpdir(), "reeve-gitlab-"));
    const { git } = this.#world;
    const folder = join(this.#root, `${project.id}`);
    const write = (path: string, content: string | Buffer) => {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content, { mode: 0o755 });
    };
    const store = (sha: string) => {
      const path = `objects/${sha.slice(0, 2)}/${sha.slice(2)}`;
      if (existsSync(join(folder, path))) return;
      write(path, deflateSync(git.objects.get(sha) ?? withHeader("blob", git.blobs.get(sha))));
      if (git.commits.has(sha)) store(git.commits.get(sha).tree);
      else for (const entry of git.tree(sha, false) ?? []) if (entry.type !== "commit") store(entry.sha);
    };
    const refs = [
      ...[...project.branches].map(([name, tip]) => [`refs/heads/${name}`, tip] as const),
      ...project.mergeRequests.flatMap((request) => [
        [`refs/merge-requests/${request.iid}/head`, headOf(request)] as const,
        ...request.versions.map(({ head }) => [`refs/keep-around/${head.sha}`, head] as const),
      ]),
    ];
    for (const [, tip] of refs) for (const { sha } of ancestry(tip)) store(sha);
    rmSync(join(folder, "refs"), { recursive: true, force: true });
    for (const [ref, { sha }] of refs) write(ref, `${sha}\n`);
    write("HEAD", `ref: refs/heads/${project.settings.default_branch}\n`);
    write("config", CONFIG);
    write("hooks/pre-receive", HOOK);
    return folder;
  }

  #adopt(git: (args: string[]) => Buffer, sha: string): Commit {
    const model = this.#world.git;
    if (model.commits.has(sha)) return model.commits.get(sha);
    const text = git(["cat-file", "commit", sha]);
    const [, header, message] = /^(.*?)\n\n(.*)$/s.exec(text.toString());
    const [, author, seconds] = /^committer (.*) <.*> (\d+)/m.exec(header);
    const entries = [...String(git(["ls-tree", "-rz", sha])).matchAll(/(\d+) blob (\w+)\t([^\0]+)/g)];
    const bytesOf = (blob: string) => model.blobs.get(blob) ?? git(["cat-file", "blob", blob]);
    return model.adopt(text, {
      parents: [...header.matchAll(/^parent (\w+)/gm)].map(([, parent]) => this.#adopt(git, parent)),
      files: new Map(entries.map(([, mode, blob, path]) => [path, model.file(bytesOf(blob), mode)])),
      message,
      author,
      at: new Date(Number(seconds) * 1000).toISOString().replace(".000", ""),
    });
  }
}
