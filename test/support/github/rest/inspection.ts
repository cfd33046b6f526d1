import { accessOf } from "../state.ts";
import { paged, type Routes, repositoryOf } from "./route.ts";

export const inspectionRoutes: Routes = {
  "repos/get": (call) => {
    const repository = repositoryOf(call);
    const access = accessOf(repository, call.caller.user);
    const allows = (method: string) => repository.mergeMethods.includes(method);
    // Only those who may write are shown the merge settings.
    const settings = access !== "read" && {
      allow_squash_merge: allows("squash"),
      allow_merge_commit: allows("merge"),
      allow_rebase_merge: allows("rebase"),
    };
    const permissions = { admin: access === "admin", push: access !== "read", pull: true };
    const { id, name, defaultBranch } = repository;
    return {
      json: {
        id,
        name,
        private: false,
        archived: false,
        default_branch: defaultBranch,
        permissions,
        ...settings,
      },
    };
  },

  "repos/list-branches": (call) =>
    paged(
      call,
      [...repositoryOf(call).branches.keys()].map((name) => ({ name })),
    ),
};
