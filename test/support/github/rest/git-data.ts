import { ancestry } from "../git.ts";
import { refAt, refFaults, setRef } from "../refs.ts";
import { type Call, found, Refusal, type Routes, repositoryOf, requireWrite } from "./route.ts";

const refJson = (ref: string, sha: string) => ({ ref, object: { type: "commit", sha } });

const commitOf = ({ world, body }: Call) => found(world.git.commits.get(body.sha));

export const gitDataRoutes: Routes = {
  "git/get-ref": (call) => {
    const ref = `refs/${call.parameters.ref}`;
    return { json: refJson(ref, found(refAt(repositoryOf(call), ref)).sha) };
  },

  "git/get-commit": ({ world: { git }, parameters }) => {
    const { sha, message, files, parents } = found(git.commits.get(parameters.commit_sha ?? ""));
    const tree = { sha: git.writeTree([], files) };
    return { json: { sha, message, tree, parents: parents.map((parent) => ({ sha: parent.sha })) } };
  },

  "git/create-tree": (call) => {
    requireWrite(call, "contents");
    const { tree: entries, base_tree: base } = call.body;
    const files = base && found(call.world.git.filesOf(base));
    if (entries.length === 0 || entries.some(({ path, sha }) => sha === null && !files?.has(path)))
      throw new Refusal(422, "GitRPC::BadObjectState");
    const sha = call.world.git.writeTree(entries, files);
    return { status: 201, json: { sha, tree: call.world.git.tree(sha, false), truncated: false } };
  },

  "git/create-commit": (call) => {
    requireWrite(call, "contents");
    const { git } = call.world;
    const parents = (call.body.parents ?? []).map((sha: string) => found(git.commits.get(sha)));
    const { sha } = git.commit(parents, found(git.filesOf(call.body.tree)), call.body.message);
    return { status: 201, json: { sha } };
  },

  "git/create-ref": (call) => {
    requireWrite(call, "contents");
    const repository = repositoryOf(call);
    if (refAt(repository, call.body.ref) && refFaults.get(repository) !== "creates over a ref")
      throw new Refusal(422, "Reference already exists");
    setRef(call.world, repository, call.body.ref, commitOf(call));
    return { status: 201, json: refJson(call.body.ref, call.body.sha) };
  },

  "git/delete-ref": (call) => {
    requireWrite(call, "contents");
    const { refs, branches, protections } = repositoryOf(call);
    const ref = `refs/${call.parameters.ref}`;
    const branch = ref.startsWith("refs/heads/") ? ref.slice(11) : undefined;
    if (branch && protections.has(branch)) throw new Refusal(422, "Cannot delete this protected branch");
    if (!(branch ? branches.delete(branch) : refs.delete(ref)))
      throw new Refusal(422, "Reference does not exist");
    return { status: 204 };
  },

  "git/list-matching-refs": (call) => {
    const all = [...repositoryOf(call).branches].map(([name, { sha }]) => refJson(`refs/heads/${name}`, sha));
    return { json: all.filter(({ ref }) => ref.startsWith(`refs/${call.parameters.ref}`)) };
  },

  "repos/merge": (call) => {
    requireWrite(call, "contents");
    const { world, body } = call;
    const repository = repositoryOf(call);
    const [base, head] = [repository.branches.get(body.base), world.git.commits.get(body.head)];
    if (!base || !head) throw new Refusal(404, `${base ? "Head" : "Base"} does not exist`);
    if (ancestry(base).has(head)) return { status: 204 };
    const files = world.git.merge(base, head);
    if (!files) throw new Refusal(409, "Merge conflict");
    const merge = world.git.commit([base, head], files, body.commit_message);
    world.push(repository, body.base, merge);
    const commit = { message: merge.message, tree: { sha: world.git.writeTree([], files) } };
    return {
      status: 201,
      json: { sha: merge.sha, commit, parents: merge.parents.map(({ sha }) => ({ sha })) },
    };
  },

  // GitHub tests for a fast-forward on branches only. Any other ref is overwritten, whatever `force` says.
  "git/update-ref": (call) => {
    requireWrite(call, "contents");
    const ref = `refs/${call.parameters.ref}`;
    const { refs, branches } = repositoryOf(call);
    const [moved, name] = ref.startsWith("refs/heads/") ? [branches, ref.slice(11)] : [refs, ref];
    const isFastForward = ancestry(commitOf(call)).has(found(moved.get(name)));
    if (moved === branches && !isFastForward && !call.body.force)
      throw new Refusal(422, "Update is not a fast forward");
    moved.set(name, commitOf(call));
    return { json: refJson(ref, call.body.sha) };
  },
};
