import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { tarOf } from "../../github/archives.ts";
import { type Commit, mergeBase } from "../../github/git.ts";
import { diffEntities, storedDiffs } from "../diffs.ts";
import { commitsBetween, holds } from "../git.ts";
import { may, protectionsOf, tipOf } from "../state.ts";
import { lastCommitOf } from "./commits.ts";
import { commitEntity } from "./entities.ts";
import {
  type Call,
  commitAt,
  found,
  isTrue,
  listed,
  listIn,
  type Routes,
  raw,
  refuse,
  required,
} from "./route.ts";

function branchEntity(call: Call, [name, tip]: [string, Commit]) {
  const { project, user, world } = call;
  const rules = protectionsOf(project, name);
  const isDefault = name === project.settings.default_branch;
  return {
    name,
    commit: commitEntity(call, tip),
    merged: !isDefault && holds(tipOf(project, project.settings.default_branch), tip),
    protected: rules.length > 0,
    developers_can_push: rules.some(({ push }) => push === 30),
    developers_can_merge: rules.some(({ merge }) => merge === 30),
    can_push: may("push", user, project, name),
    default: isDefault,
    web_url: `${world.urlOf(project)}/-/tree/${name}`,
  };
}

/** A symbolic link is served as a file that holds its target. */
function fileIn(call: Call) {
  const { ref = "HEAD", file_path } = call.params;
  const commit = found(commitAt(call, ref), "Commit");
  const { sha, bytes, mode } = found(commit.files.get(file_path), "File");
  const about = {
    file_name: file_path.split("/").at(-1),
    file_path,
    size: bytes.length,
    encoding: "base64",
    content_sha256: createHash("sha256").update(bytes).digest("hex"),
    ref,
    blob_id: sha,
    commit_id: commit.sha,
    last_commit_id: lastCommitOf(commit, file_path).sha,
    execute_filemode: mode === "100755",
  };
  return { bytes, about };
}

const blobIn = ({ world, params }: Call) => found(world.git.blobs.get(params.sha), "Blob");

function archive(call: Call) {
  const commit = found(commitAt(call, call.params.sha), "File");
  return raw(gzipSync(tarOf(commit)), "application/octet-stream");
}

export const repositoryRoutes: Routes = {
  "GET /projects/:id/repository/branches"(call) {
    const [, start, text, end] = /^(\^?)(.*?)(\$?)$/.exec((call.params.search ?? "").toLowerCase());
    const matches = (name: string) =>
      name.includes(text) && (!start || name.startsWith(text)) && (!end || name.endsWith(text));
    const branches = [...call.project.branches].filter(
      ([name]) => matches(name.toLowerCase()) && new RegExp(call.params.regex ?? "").test(name),
    );
    return listed(
      call,
      branches.sort(([one], [other]) => one.localeCompare(other)),
      branchEntity,
    );
  },
  "GET /projects/:id/repository/branches/:branch": (call) =>
    branchEntity(call, [call.params.branch, found(call.project.branches.get(call.params.branch), "Branch")]),
  "POST /projects/:id/repository/branches"(call) {
    const { world, project, user, params } = call;
    required(params, "branch", "ref");
    if (!may("push", user, project, params.branch)) refuse(403);
    if (project.branches.has(params.branch)) refuse(400, "Branch already exists");
    const tip =
      commitAt(call, params.ref) ??
      refuse(400, `Failed to create branch '${params.branch}': invalid reference name '${params.ref}'`);
    world.push(project, params.branch, tip, user);
    return branchEntity(call, [params.branch, tip]);
  },
  "DELETE /projects/:id/repository/branches/:branch"({ world, project, user, params: { branch } }) {
    found(project.branches.get(branch), "Branch");
    if (!may("push", user, project, branch)) refuse(403);
    if (branch === project.settings.default_branch)
      refuse(400, "The default branch of a project cannot be deleted.");
    world.push(project, branch, undefined, user);
  },

  "GET /projects/:id/repository/tree"(call) {
    const { ref, path = "", recursive } = call.params;
    const { git } = call.world;
    const { sha } = found(commitAt(call, ref), "Tree");
    const folder = path.replace(/\/$/, "");
    const id = folder
      ? git.tree(sha, true).find((one) => one.path === folder && one.type === "tree")?.sha
      : sha;
    const entries = git.tree(found(id, "invalid revision or path"), isTrue(recursive));
    // Folders come first, which is not git's order.
    const sorted = ["tree", "blob", "commit"].flatMap((type) =>
      entries.filter((entry) => entry.type === type),
    );
    return listed(call, sorted, (_, entry) => ({
      id: entry.sha,
      name: entry.path.split("/").at(-1),
      type: entry.type,
      path: folder ? `${folder}/${entry.path}` : entry.path,
      mode: entry.mode,
    }));
  },
  "GET /projects/:id/repository/files/:file_path"(call) {
    required(call.params, "ref");
    const { about, bytes } = fileIn(call);
    return raw(
      JSON.stringify({ ...about, content: bytes.toString("base64") }),
      "application/json",
      headersOf(about),
    );
  },
  "GET /projects/:id/repository/files/:file_path/raw"(call) {
    const { about, bytes } = fileIn(call);
    return raw(bytes, "text/plain", headersOf(about));
  },
  "GET /projects/:id/repository/blobs/:sha/raw": (call) => raw(blobIn(call)),
  "GET /projects/:id/repository/blobs/:sha"(call) {
    const bytes = blobIn(call);
    return {
      size: bytes.length,
      encoding: "base64",
      content: bytes.toString("base64"),
      sha: call.params.sha,
    };
  },
  "GET /projects/:id/repository/archive": archive,
  "GET /projects/:id/repository/archive.tar.gz": archive,

  "GET /projects/:id/repository/compare"(call) {
    const { world, params } = call;
    required(params, "from", "to");
    const [from, to] = [params.from, params.to].map((ref) => found(commitAt(call, ref), "Ref"));
    const commits = commitsBetween(from, to)
      .reverse()
      .map((commit) => commitEntity(call, commit));
    const { files, overflows } = storedDiffs(
      world,
      from,
      isTrue(params.straight) ? { ...to, parents: [from] } : to,
    );
    return {
      commit: commits.at(-1) ?? null,
      commits,
      diffs: diffEntities(world, files, { collapses: false, unidiff: isTrue(params.unidiff) }),
      compare_timeout: overflows,
      compare_same_ref: from === to,
      web_url: `${world.urlOf(call.project)}/-/compare/${from.sha}...${to.sha}`,
    };
  },
  "GET /projects/:id/repository/merge_base"(call) {
    const refs = listIn(call.params.refs);
    if (refs.length < 2) refuse(400, "Provide at least 2 refs");
    const commits = refs.map((ref) => commitAt(call, ref) ?? refuse(400, `Could not find ref: ${ref}`));
    return commitEntity(call, commits.reduce(mergeBase));
  },
};

const headersOf = (about: object) =>
  Object.fromEntries(
    Object.entries(about).map(([name, value]) => [
      `x-gitlab-${name.replaceAll("_", "-")}`,
      encodeURI(`${value}`),
    ]),
  );
