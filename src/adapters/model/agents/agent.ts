import type { Env } from "../../../domain/env.ts";
import type { ModelFailure } from "../../../domain/review.ts";
import type { Effort } from "../effort.ts";
import type { ModelRequest, ToolUse } from "../port.ts";
import type { Tokens } from "../prices.ts";

export type Output = { code: number | null; stdout: string; stderr: string };

/** What one call works with. `run` starts the program in `tree`, which is empty at first. */
export type Session = {
  baseUrl: string | undefined;
  model: string | undefined;
  effort: Effort | undefined;
  /** Whether the program is given a key, by the operator's settings or by a variable of its own. */
  hasKey: boolean;
  tree: string;
  /** Writes a file beside the tree, and gives its path. */
  save(name: string, content: string): Promise<string>;
  run(args: string[], more?: { stdin?: string; env?: Env }): Promise<Output>;
};

/** A failure in the program's own words, which are not yet fit to be shown. */
export type Fault = { said: string; status?: number; kind?: ModelFailure["kind"] };

export type Outcome = { tokens?: Tokens; costUsd?: number } & (
  | { text: string; isProse?: boolean; toolUse?: ToolUse }
  | { fault: Fault }
);

/** A coding agent's command line, as far as Reeve needs it. */
export type Agent = {
  id: string;
  program: string;
  npmPackage: string;
  /** Whose list prices hold for its models. */
  vendor: string;
  howToLogIn: string;
  /** It reads a copy of the tree with its own tools, and stops at a request's `maxDollars`. */
  looksUpAlone?: boolean;
  /** Where it keeps its login, and the like. */
  settingVariables: string[];
  /** Its own keys. It is given the operator's key in the first, and then none of the others. */
  keyVariables: [string, ...string[]];
  /** The address that its own keys were issued for. The operator's key is not sent there. */
  addressVariable?: string;
  ask(request: ModelRequest, session: Session): Promise<Outcome>;
};
