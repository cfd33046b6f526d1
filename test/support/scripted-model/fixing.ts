import { answer, type Reply, toolCalls } from "./replies.ts";

export type Fix = {
  /** Each file's whole new text. Null deletes it. */
  files: Record<string, string | null>;
  title?: string;
  summary?: string;
  kind?: "bugfix" | "feature" | "docs" | "other";
};

/** A fixing agent's last word. */
export const done = (overrides: object = {}) =>
  answer({ outcome: "done", kind: "bugfix", title: "Fix the fault", summary: "It is mended.", ...overrides });

export const givesUp = (summary: string) => done({ outcome: "give-up", title: "", summary });

/** Makes the edits in its first round of every try, and then says that it is done. */
export const fixing =
  ({ files, ...said }: Fix) =>
  ({ body }: { body: string }): Reply => {
    const calls = Object.entries(files).map(([path, text]): [string, unknown] =>
      text === null ? ["delete_file", { path }] : ["write_file", { path, text }],
    );
    const hasCalled = /"(tool_call_id|tool_use_id|call_id|functionResponse)":/.test(body);
    return hasCalled || calls.length === 0 ? done(said) : toolCalls(...calls);
  };
