import type { ModelFailure, Usage } from "../domain/review.ts";

export type Turn = { role: "user" | "assistant"; text: string };

export type ModelRequest = {
  system: string;
  turns: Turn[];
  /** The JSON Schema of the answer. Every provider is sent it. */
  answer: { name: string; schema: Record<string, unknown> };
};

export type ModelReply = { usage: Usage } & ({ text: string } | { failure: ModelFailure });

export interface Model {
  /** `provider/name`. */
  readonly name: string;
  /** Never rejects: a failure is a reply. The text is as the model wrote it, not yet validated. */
  ask(request: ModelRequest): Promise<ModelReply>;
}
