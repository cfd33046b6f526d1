import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { FileEdits } from "./stage.ts";

const ENVIRONMENT = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

/** An empty folder that is removed when the test ends. */
export function aFolder(parent = tmpdir()): string {
  const folder = realpathSync(mkdtempSync(join(parent, "reeve-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeFiles(root: string, files: FileEdits): void {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path);
    rmSync(file, { force: true });
    if (content === null) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}

/** A real repository on `main`, for the length of one test. With files, it has one commit. */
export function aRepository(files?: FileEdits) {
  const root = aFolder();
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: root, env: ENVIRONMENT, encoding: "utf8", stdio: "pipe" });
  const write = (edits: FileEdits) => writeFiles(root, edits);
  const link = (path: string, target: string) => {
    write({ [path]: null });
    symlinkSync(target, join(root, path));
  };
  /** Commits these edits and all that is pending, and gives the commit's id. */
  const commit = (edits: FileEdits = {}, message = "Change files") => {
    write(edits);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--cleanup=verbatim", "--message", message);
    return git("rev-parse", "HEAD").trim();
  };
  git("init", "--quiet", "--initial-branch=main");
  if (files) commit(files, "Start");
  return { root, git, write, link, commit };
}
