import { type Difference, differences, gitDiff, patchOf } from "../diffs.ts";
import { ancestry, mergeBase } from "../git.ts";
import { tipOf } from "../state.ts";
import type { World } from "../world.ts";
import { found, paged, pullOf, Refusal, type Routes, repositoryOf } from "./route.ts";

const COMPARED_FILES = 300;

function fileJson(world: World, difference: Difference) {
  const { path, oldPath, before, after } = difference;
  const patch = patchOf(difference);
  const kept = oldPath === path ? "modified" : "renamed";
  return {
    filename: path,
    previous_filename: oldPath === path ? undefined : oldPath,
    sha: (after ?? before)?.sha,
    status: before ? (after ? kept : "removed") : "added",
    patch: patch && patch.length <= world.limits.patchBytes ? patch : undefined,
  };
}

function diffText({ limits }: World, changed: Difference[]): string {
  const tooLarge = (what: string) =>
    new Refusal(406, `Sorry, the diff exceeded the maximum number of ${what}.`);
  if (changed.length > limits.diffFiles) throw tooLarge(`files (${limits.diffFiles})`);
  const text = changed.map(gitDiff).join("");
  if (text.split("\n").length > limits.diffLines) throw tooLarge(`lines (${limits.diffLines})`);
  return text;
}

export const codeRoutes: Routes = {
  "repos/compare-commits-with-basehead": (call) => {
    const { world, parameters, accept } = call;
    const commitAt = (name = "") =>
      found(world.git.commits.get(name) ?? repositoryOf(call).branches.get(name));
    const [from, to] = parameters.basehead?.split("...") ?? [];
    const [base, head] = [commitAt(from), commitAt(to)];
    if (accept.endsWith(".diff")) return { text: diffText(world, differences(base, head)) };
    const files = differences(base, head)
      .slice(0, COMPARED_FILES)
      .map((difference) => fileJson(world, difference));
    return {
      json: { base_commit: { sha: base.sha }, merge_base_commit: { sha: mergeBase(base, head).sha }, files },
    };
  },

  "pulls/list-files": (call) => {
    const { repository, state, base, baseCommit, head } = pullOf(call);
    const changed = differences(state === "open" ? tipOf(repository, base) : baseCommit, head);
    const listed = changed.slice(0, call.world.limits.listedFiles);
    return paged(call, listed, (page) => page.map((difference) => fileJson(call.world, difference)));
  },

  "repos/list-commits": (call) => {
    const repository = repositoryOf(call);
    const branch = call.parameters.sha?.replace(/^refs\/heads\//, "") ?? repository.defaultBranch;
    const commits = [
      ...ancestry(found(repository.branches.get(branch) ?? call.world.git.commits.get(branch))),
    ];
    return paged(call, commits, (page) =>
      page.map(({ sha, parents, message, at }) => ({
        sha,
        parents: parents.map((parent) => ({ sha: parent.sha })),
        commit: { message, committer: { date: at } },
      })),
    );
  },

  "repos/download-tarball-archive": ({ world, parameters: { ref = "" } }) => ({
    status: 302,
    headers: { location: `${world.downloadUrl}/${found(world.git.commits.get(ref)).sha}` },
  }),

  "git/get-tree": ({ world, parameters: { tree_sha: sha = "", recursive } }) => {
    const entries = found(world.git.tree(sha, recursive !== undefined));
    const most = world.limits.treeEntries;
    return { json: { sha, tree: entries.slice(0, most), truncated: entries.length > most } };
  },

  "git/get-blob": ({ world, parameters: { file_sha: sha = "" } }) => {
    const bytes = found(world.git.blobs.get(sha));
    const content = bytes.toString("base64").replace(/.{1,60}/g, "$&\n");
    return { json: { sha, size: bytes.length, encoding: "base64", content } };
  },

  "repos/list-activities": (call) => {
    const { ref, direction } = call.parameters;
    const entries = repositoryOf(call)
      .activity.filter(({ branch }) => !ref || ref.replace(/^refs\/heads\//, "") === branch)
      .map(({ branch, type, at, ...same }) => ({
        ...same,
        ref: `refs/heads/${branch}`,
        activity_type: type,
        timestamp: at,
      }));
    return paged(call, direction === "asc" ? entries : entries.reverse());
  },
};
