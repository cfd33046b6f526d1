import type { ModelFailure, Usage } from "../../domain/review.ts";
import type { Sources } from "../../domain/sources.ts";
import type { Mask } from "../../text/secrets.ts";

export type Turn = {
  role: "user" | "assistant";
  text: string;
  /** Other requests start with the same turns, up to and including this one, so they are worth caching. */
  isShared?: boolean;
  /** It states the budget of Reeve's tools. A model that uses tools of its own is told their limits instead. */
  isToolBudget?: boolean;
};

/** `parameters` is the JSON Schema of the arguments. */
export type ToolSpec = { name: string; description: string; parameters: Record<string, unknown> };

/** `input` is as the model wrote it, and may not be JSON. */
export type ToolCall = { id: string; name: string; input: string };

export type ToolUse = {
  calls: ToolCall[];
  /** What the provider must be shown again, such as signed reasoning. Only its adapter reads it. */
  echo?: unknown;
  byFallback?: boolean;
};

/** The model's calls, and one result for each, in the same order. */
export type ToolRound = ToolUse & { role: "tools"; results: string[] };

/** What a call found, cut to `room` bytes. A result that is cut says so, however little room there is. */
export type ToolResult = (room: number) => string;

export interface Toolbox {
  /** The files behind the tools, for a model that reads files by itself. */
  readonly sources: Sources;
  /** What those files must pass through first. */
  readonly mask: Mask;
  /** The tools change the files, so a model cannot work on a copy of them instead. */
  readonly canEdit?: boolean;
  readonly specs: ToolSpec[];
  /** Never rejects: whatever is wrong with a call is told to the model. */
  run(call: ToolCall): Promise<ToolResult>;
}

export type ModelRequest = {
  system: string;
  turns: (Turn | ToolRound)[];
  /** The JSON Schema of the answer. Not every server enforces it. */
  answer: { name: string; schema: Record<string, unknown> };
  /** Tools stay declared when they may no longer be called, since earlier turns name them. */
  tools?: { box: Toolbox; mayCall: boolean };
  /** Thinking counts against it. */
  maxOutputTokens?: number;
  /** Only the count of its tokens is wanted, so the answer is cut short. */
  isOnlyCounted?: boolean;
  /** Where a model that looks things up alone is to stop. */
  maxDollars?: number;
};

/** Of an API's reply, and of what an agent CLI prints. */
export const MAX_REPLY_BYTES = 16_000_000;

/** All that a server said when it turned a request down. */
export type Refusal = { status: number; text: string };

export type FailedCall = {
  failure: ModelFailure;
  /** `nothing`: the provider never served the call. `unknown`: it may bill more than `usage` says. */
  billed?: "nothing" | "unknown";
  /** The same request may be taken without its tools. */
  rejectsTools?: boolean;
  refusal?: Refusal;
};

type Said = {
  text: string;
  toolUse?: ToolUse;
  /** An agent CLI ended without the structured answer. A provider's API never sets this. */
  isProse?: boolean;
};

export type ModelReply = { usage: Usage } & (Said | FailedCall);

/** US dollars for a million tokens. Cached input costs as much as other input unless it has a price. */
export type Rates = { input: number; output: number; cachedInput?: number; cacheWrite?: number };

export type Price = Rates & {
  /** Holds for the whole of a call whose prompt has more tokens than `above`. */
  long?: Rates & { above: number };
  /** The real price is not known, and this one serves caps only. It says so, and how to set the real one. */
  assumed?: string;
};

/** The models that the operator has set up. */
export interface Models {
  readonly main: Model;
  /** One that a policy names. If the operator has not set it up, each call to it fails and says so. */
  named(name: string): Model;
}

/** `source` is who says so. */
export type ContextSize = { tokens: number; source: string };

export interface Model {
  /** `provider/name`. */
  readonly name: string;
  /** Read it with `priceForCaps`. */
  readonly price?: Price;
  /** It runs its own rounds of reading tools, so the size of a request does not bound its cost. */
  readonly looksUpAlone?: boolean;
  /** Never rejects. It may ask the server, which may know only after a call has loaded the model. */
  contextSize?(): Promise<ContextSize | undefined>;
  /** One call to the provider. Never rejects: a failure is a reply. The text is not yet validated. */
  ask(request: ModelRequest): Promise<ModelReply>;
}
