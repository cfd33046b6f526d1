import type { Model } from "../../adapters/model/port.ts";
import type { Sandbox, Unpack } from "../../adapters/sandbox/port.ts";
import type { Guidance } from "../../domain/change.ts";
import type { Edit } from "../../domain/edit.ts";
import type { ModelFailure, Usage } from "../../domain/review.ts";
import type { Sources } from "../../domain/sources.ts";
import type { Policy } from "../../policy/schema.ts";
import type { Mask } from "../../text/secrets.ts";
import type { Job, Patch } from "../record.ts";

export type FixTask = {
  issue: Job["issue"];
  /** Set if `issue` is a pull request, whose head the agent works on. */
  onPull?: Job["onPull"];
  /** What the maintainer added when asking, if anything. */
  hint: string | undefined;
  guidance: Guidance;
  settings: Policy["fix"];
  /** The policy's `review`, which names files that a fix may not change. Without it, the default names hold. */
  steering?: Pick<Policy["review"], "scopeFile" | "instructionFiles">;
  /** Set for a revision: the edits that the pull request already holds against `sources`, and what is left to do, as untrusted text. */
  revision?: { edits: Edit[]; left: string; isBugFix?: boolean };
};

export type Workspace = {
  /** Already held to a budget: a spent one is a failure of kind `budget`. */
  model: Model;
  /** The commit that the fix starts from. */
  sources: Sources;
  /** The same commit, whole. */
  unpack: Unpack;
  sandbox: Sandbox | undefined;
  mask: Mask;
  /** The review's rules on the patch: each string is an objection that forbids it. */
  objections(patch: { diff: string; edits: Edit[] }): Promise<string[]>;
};

/** `edits` and `diff` are the whole patch against `sources`. The prose is masked plain text. */
export type Outcome =
  | ({ result: "patch"; diff: string } & Patch)
  | { result: "gave-up"; why: string; tried: string[] }
  /** `detail` may name the operator's folders and hosts, so it is never posted. */
  | { result: "failed"; failure: ModelFailure; detail?: string };

export type Attempt = { usage: Usage } & Outcome;

/** Why a patch goes back to the agent. Neither part is masked yet. */
export type Rejection = { reasons: string[]; output?: string };
