import type { SchemaObject } from "ajv";

// Where the fake follows GitLab's source or its API's documentation against the generated description.
// Three departures hold throughout: no field of a reply is marked as nullable, a list is often typed as
// one of its items, and failures have no body.

const [integer, boolean, string] = [{ type: "integer" }, { type: "boolean" }, { type: "string" }];

/** Grape takes an extension as the parameter `format`. */
export const OTHER_PATHS: Record<string, string> = {
  "GET /projects/:id/repository/archive.tar.gz": "GET /projects/:id/repository/archive",
};

/** These are described with 200, but set no status, and Grape answers a POST with 201. */
export const ANSWERED_WITH_201 = [
  "POST /projects/:id/statuses/:sha",
  "POST /projects/:id/repository/commits",
  "POST /projects/:id/repository/commits/:sha/revert",
  "POST /projects/:id/repository/commits/:sha/cherry_pick",
];

/** Workhorse hands this body on as a file, and only that is described. These are as in `doc/api/commits.md`. */
const COMMIT_ACTION = {
  required: ["action", "file_path"],
  properties: {
    action: { enum: ["create", "delete", "move", "update", "chmod"] },
    encoding: { enum: ["text", "base64"] },
    file_path: string,
    previous_path: string,
    content: string,
    last_commit_id: string,
    execute_filemode: boolean,
  },
};
export const OTHER_BODIES: Record<string, SchemaObject> = {
  "POST /projects/:id/repository/commits": {
    required: ["branch", "commit_message", "actions"],
    properties: {
      branch: string,
      commit_message: string,
      start_branch: string,
      start_sha: string,
      start_project: string,
      force: boolean,
      stats: boolean,
      actions: { type: "array", items: COMMIT_ACTION },
    },
  },
};

export const OTHER_REPLIES: Record<string, SchemaObject> = {
  // It presents issues, and is described with a note.
  "GET /projects/:id/merge_requests/:iid/closes_issues": { $ref: "APIEntitiesIssue" },
  // It returns the service's result, and is described with a merge request.
  "POST /projects/:id/merge_requests/:iid/cancel_merge_when_pipeline_succeeds": { required: ["status"] },
};

/** These call `paginate` without declaring its parameters. */
const PAGING = { page: integer, per_page: integer };
export const OTHER_PARAMETERS: Record<string, Record<string, SchemaObject>> = {
  "GET /projects/:id/merge_requests/:iid/reviewers": PAGING,
  "GET /projects/:id/merge_requests/:iid/pipelines": PAGING,
};

/** By entity. The generator calls a field a string if the source gives it no type. */
export const OTHER_FIELDS: Record<string, Record<string, SchemaObject>> = {
  APIEntitiesMember: { access_level: integer },
  APIEntitiesProjectWithAccess: { merge_pipelines_enabled: boolean, merge_trains_enabled: boolean },
  // The paid tiers present `ApprovalState` instead.
  APIEntitiesMergeRequestApprovals: { approvals_required: integer, approvals_left: integer },
};
