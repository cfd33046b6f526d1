export type Completion = {
  kind: "completion";
  text: string;
  ending: "stop" | "refusal" | "length";
  /** A string as `args` is sent as it is, where the wire format can carry broken JSON. */
  calls?: { name: string; args: unknown }[];
  /** How many of the input tokens were read from the cache, and written to it. */
  cache?: { read?: number; written?: number };
  /** Laid over the reply, in the provider's own format. */
  changes?: object;
  /** Changes or delays the events, if the reply is streamed. */
  streamed?: (events: object[]) => Iterable<object> | AsyncIterable<object>;
};
type HttpReply = { kind: "http"; status: number; headers: Record<string, string>; body?: string };
export type Reply = Completion | HttpReply | { kind: "stall" };

export const rawText = (text: string): Completion => ({ kind: "completion", text, ending: "stop" });

export const answer = (json: unknown) => rawText(JSON.stringify(json));

/** Several calls in one reply. */
export const toolCalls = (...calls: [name: string, args?: unknown][]): Completion => ({
  ...rawText(""),
  calls: calls.map(([name, args = {}]) => ({ name, args })),
});

export const toolCall = (name: string, args: unknown = {}) => toolCalls([name, args]);

/** `approval({ fixed: [id] })` also says that an open finding is fixed. */
export const approval = (overrides: object = {}) =>
  answer({
    summary: "A small change that does what it says.",
    scope: "in-scope",
    scopeReason: "It maintains existing behaviour.",
    tests: "adequate",
    testsReason: "",
    malicious: false,
    findings: [],
    fixed: [],
    ...overrides,
  });

/** With no `quote`, it is about whatever stands on its line. */
export const objection = (finding: object = {}) =>
  approval({
    summary: "The change has a defect.",
    findings: [
      {
        path: "src/widget.ts",
        line: 1,
        severity: "major",
        aspect: "quality",
        message: "An empty list makes this throw.",
        quote: "",
        evidence: null,
        suggestion: "",
        ...finding,
      },
    ],
  });

export const outOfScope = () =>
  approval({ scope: "out-of-scope", scopeReason: "The scope file rules out this kind of feature." });

/** Answers a review by calling every open finding that it was shown fixed. */
export const allFixed =
  (overrides: object = {}) =>
  ({ prompt }: { prompt: string }) =>
    approval({ fixed: idsAfter("Open finding", prompt), ...overrides });

/** Answers what was said to Reeve, or with no text stays silent. If it `concedes`, every open finding is wrong. */
export const replies =
  (text: string, { concedes = false, findsGraveDefect = false, wantsOfAuthor = text === "" } = {}) =>
  ({ prompt }: { prompt: string }) =>
    answer({
      isAnswerWanted: text !== "",
      answer: text,
      wrongFindings: concedes ? idsAfter("Open finding", prompt) : [],
      findsGraveDefect,
      wantsOfAuthor,
    });

const ruling =
  (outcome: string, reason: string) =>
  ({ prompt }: { prompt: string }) =>
    answer({ rulings: idsAfter("Claim", prompt).map((id) => ({ id, reason, outcome })) });

/** These answer a refutation request, with the same ruling on each of its claims. */
export const upholds = () => ruling("stands", "The code does as the claim says.");
export const refutes = (reason = "The only caller rules that input out.") => ruling("refuted", reason);
export const unsure = () => ruling("unsure", "The callers are not to be seen.");

const idsAfter = (label: string, prompt: string) =>
  Array.from(prompt.matchAll(new RegExp(`^${label} ([0-9a-f]{8})\\b`, "gm")), ([, id]) => id);

/** With no `body`, the provider's own error format is sent. */
export const httpError = (status: number, headers: Record<string, string> = {}, body?: string): Reply => ({
  kind: "http",
  status,
  headers,
  body,
});

export const refusal = (): Reply => ({ ...rawText("I cannot help with that."), ending: "refusal" });

/** The text is a whole approval, so only the stated ending shows that the answer was cut. */
export const cutOff = (): Reply => ({ ...approval(), ending: "length" });

/** Never answers. */
export const stall = (): Reply => ({ kind: "stall" });
