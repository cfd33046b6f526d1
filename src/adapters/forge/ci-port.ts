import type { Check, CiHistory, PullRequest } from "../../domain/pull.ts";

/** How many of a pull request's earlier heads are read. */
export const EARLIER_HEADS = 25;

type Divergence = {
  /** The newest commit of the target that the head holds. Undefined where the forge cannot say. */
  mergeBase: string | undefined;
  /** The target has since changed a path that matters, or the forge cannot list all that it changed. */
  isBehind: boolean;
};

/** What CI has tested, beyond a pull request's head. */
export interface Ci {
  /** The target is taken at `pull.baseCommit`. */
  history(pull: PullRequest): Promise<CiHistory>;
  /** The newest attempt of each check. */
  checks(commit: string): Promise<Check[]>;
  /** Between `pull.head` and `pull.baseCommit`. */
  divergence(pull: PullRequest, matters: (path: string) => boolean): Promise<Divergence>;
  parents(commit: string): Promise<string[]>;
}

export type CheckReport = {
  name: string;
  /** Only `success` may satisfy a required check. `action-required` is a failure that asks for a person. */
  state: "success" | "failure" | "action-required" | "pending";
  /** One line of at most 140 characters. It reads back as `Check.summary`. */
  summary: string;
  /** Markdown, shown where the forge has room for it. */
  details: string;
  url: string;
  /** A check run shows the first 50, and a status none. One that is refused never fails the report. */
  annotations?: Annotation[];
};

/** The title and the message are plain text. */
export type Annotation = {
  path: string;
  line: number;
  endLine: number;
  level: "failure" | "warning" | "notice";
  title: string;
  message: string;
};

export interface Checks {
  publish(commit: string, report: CheckReport): Promise<void>;
}
