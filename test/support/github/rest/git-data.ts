import { ancestry } from "../git.ts";
import { type Call, found, Refusal, type Routes, repositoryOf, requireWrite } from "./route.ts";

const refJson = (ref: string, sha: string) => ({ ref, object: { type: "commit", sha } });

const commitOf = ({ world, body }: Call) => found(world.git.commits.get(body.sha));

export const gitDataRoutes: Routes = {
  "git/get-ref": (call) => {
    const ref = `refs/${call.parameters.ref}`;
    const { refs, branches } = repositoryOf(call);
    return { json: refJson(ref, found(refs.get(ref) ?? branches.get(ref.replace("refs/heads/", ""))).sha) };
  },

  "git/create-tree": (call) => {
    requireWrite(call, "contents");
    const entries: { path: string; content: string }[] = call.body.tree;
    const sha = call.world.git.writeTree(entries);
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
    const { refs } = repositoryOf(call);
    if (refs.has(call.body.ref)) throw new Refusal(422, "Reference already exists");
    refs.set(call.body.ref, commitOf(call));
    return { status: 201, json: refJson(call.body.ref, call.body.sha) };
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
