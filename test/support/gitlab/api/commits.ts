import { type Commit, type Files, isSame } from "../../github/git.ts";
import { diffEntities, storedDiffs } from "../diffs.ts";
import { commitsBetween, holds } from "../git.ts";
import { headOf, may } from "../state.ts";
import { commitEntity, pipelineEntity } from "./entities.ts";
import { listedMergeRequest } from "./merge-requests.ts";
import {
  type Call,
  commitAt,
  findProject,
  found,
  isTrue,
  json,
  listed,
  type Params,
  paged,
  Refusal,
  type Routes,
  refuse,
  required,
} from "./route.ts";

export const commitIn = (call: Call) => found(commitAt(call, call.params.sha), "Commit");

const touches = ({ parents, files }: Commit, path: string) =>
  !parents.some((parent) => isSame(parent.files.get(path), files.get(path))) &&
  (parents.length > 0 || files.has(path));

export const lastCommitOf = (tip: Commit, path: string) =>
  commitsBetween(undefined, tip).find((commit) => touches(commit, path));

const firstParents = (commit?: Commit): Commit[] =>
  commit ? [commit, ...firstParents(commit.parents[0])] : [];

function mustPush({ user, project }: Call, branch: string): void {
  if (!may("push", user, project, branch))
    refuse(403, "403 Forbidden - You are not allowed to push into this branch");
}

/** `last_commit_id` guards one file. Nothing guards the branch. */
function act({ world }: Call, parent: Commit, files: Files, step: Params): void {
  const {
    action,
    file_path: path,
    previous_path = path,
    content,
    encoding,
    last_commit_id,
    execute_filemode,
  } = step;
  required(step, "action", "file_path");
  const old = files.get(action === "move" ? previous_path : path);
  // Any commit will do at which the file last changed in the same one (Files::BaseService).
  const known = last_commit_id && world.git.commits.get(last_commit_id);
  const seen = known && lastCommitOf(known, previous_path);
  if (seen && old && lastCommitOf(parent, previous_path) !== seen)
    refuse(400, `The file has changed since you started editing it: ${path}`);
  if (["create", "move"].includes(action) && files.has(path))
    refuse(400, "A file with this name already exists");
  if (action !== "create" && !old) refuse(400, "A file with this name doesn't exist");
  if (action === "update") required(step, "content");
  files.delete(previous_path);
  if (action === "delete") return;
  const bytes =
    content === undefined ? old?.bytes : Buffer.from(content, encoding === "base64" ? "base64" : "utf8");
  const setsMode = action === "chmod" || action === "create";
  const mode = setsMode ? (isTrue(execute_filemode) ? "100755" : "100644") : old.mode;
  files.set(path, world.git.file(bytes ?? Buffer.alloc(0), mode));
}

/** A merge commit counts against its first parent. */
function replay(call: Call, kind: "revert" | "cherry-pick") {
  const { world, project, user, params } = call;
  required(params, "branch");
  mustPush(call, params.branch);
  const [commit, tip] = [commitIn(call), found(project.branches.get(params.branch), "Branch")];
  const [from, to] = kind === "revert" ? [commit, commit.parents[0]] : [commit.parents[0], commit];
  const files = world.git.apply(tip, from, to);
  const isEmpty =
    files?.size === tip.files.size && [...files].every(([path, file]) => isSame(file, tip.files.get(path)));
  if (!files || isEmpty) {
    const message = `Sorry, we cannot ${kind} this commit automatically. This commit may already have been ${kind}ed, or a more recent commit may have updated some of its content.`;
    throw new Refusal(400, { message, error_code: files ? "empty" : "conflict" });
  }
  if (isTrue(params.dry_run)) return json({ dry_run: "success" });
  const request = project.mergeRequests.find(({ merged }) => merged?.commit === commit);
  const undone = request ? `merge request !${request.iid}` : `commit ${commit.sha}`;
  const message =
    kind === "revert"
      ? `Revert "${commit.message.split("\n")[0]}"\n\nThis reverts ${undone}`
      : (params.message ?? `${commit.message.trimEnd()}\n\n(cherry picked from commit ${commit.sha})`);
  const made = world.git.by(user).commit([tip], files, message);
  world.push(project, params.branch, made, user);
  return commitEntity(call, made);
}

export const commitRoutes: Routes = {
  /** A ref that does not exist gives an empty list. */
  "GET /projects/:id/repository/commits"(call) {
    const { ref_name = "HEAD", path, since, until, first_parent } = call.params;
    const [to, from] = ref_name
      .split("..")
      .reverse()
      .map((ref: string) => commitAt(call, ref));
    const line = new Set(firstParents(to));
    const commits = (to ? commitsBetween(from, to) : []).filter(
      (commit) =>
        (!isTrue(first_parent) || line.has(commit)) &&
        (!path || touches(commit, path)) &&
        !(Date.parse(commit.at) < Date.parse(since) || Date.parse(commit.at) > Date.parse(until)),
    );
    return listed(
      call,
      commits.sort((one, other) => other.at.localeCompare(one.at)),
      commitEntity,
      { hasTotals: false },
    );
  },
  "GET /projects/:id/repository/commits/:sha"(call) {
    const commit = commitIn(call);
    const pipeline = call.project.pipelines.findLast(({ sha }) => sha === commit.sha);
    const last_pipeline = pipeline ? pipelineEntity(call, pipeline) : null;
    return {
      ...commitEntity(call, commit),
      status: last_pipeline?.status ?? null,
      project_id: call.project.id,
      last_pipeline,
    };
  },
  "GET /projects/:id/repository/commits/:sha/diff"(call) {
    const commit = commitIn(call);
    const parent = commit.parents[0] ?? { ...commit, files: new Map() };
    const { files } = storedDiffs(call.world, parent, { ...commit, parents: [parent] });
    return paged(call, files, (page) => diffEntities(call.world, page, { collapses: false }));
  },
  "GET /projects/:id/repository/commits/:sha/refs"(call) {
    const commit = commitIn(call);
    const branches = [...call.project.branches].filter(([, tip]) => holds(tip, commit));
    return listed(call, branches, (_, [name]) => ({ type: "branch", name }));
  },
  "GET /projects/:id/repository/commits/:sha/merge_requests"(call) {
    const commit = commitIn(call);
    const requests = call.project.mergeRequests.filter(
      (one) =>
        [
          one.merged?.commit,
          one.merged?.squashed,
          ...commitsBetween(one.versions.at(-1)?.base, headOf(one)),
        ].includes(commit) && (call.params.state ?? one.state) === one.state,
    );
    return listed(call, requests, listedMergeRequest);
  },
  "POST /projects/:id/repository/commits"(call) {
    const { world, project, user, params } = call;
    const { branch, start_sha, start_branch, start_project } = params;
    required(params, "branch", "commit_message", "actions");
    mustPush(call, branch);
    const from = start_project ? findProject(world, user, `${start_project}`) : project;
    const startsElsewhere = start_sha || (start_branch ?? branch) !== branch || from !== project;
    if (startsElsewhere && project.branches.has(branch) && !isTrue(params.force))
      refuse(
        400,
        `A branch called '${branch}' already exists. Switch to that branch in order to make changes`,
      );
    const parent = start_sha
      ? (world.git.commits.get(start_sha) ?? refuse(400, `Cannot find start_sha '${start_sha}'`))
      : (from.branches.get(start_branch ?? branch) ??
        refuse(400, "You can only create or edit files when you are on a branch"));
    const files = new Map(parent.files);
    for (const step of params.actions) act(call, parent, files, step);
    const commit = world.git.by(user).commit([parent], files, params.commit_message);
    world.push(project, branch, commit, user);
    return { ...commitEntity(call, commit), status: null, project_id: project.id, last_pipeline: null };
  },
  "POST /projects/:id/repository/commits/:sha/revert": (call) => replay(call, "revert"),
  "POST /projects/:id/repository/commits/:sha/cherry_pick": (call) => replay(call, "cherry-pick"),
};
