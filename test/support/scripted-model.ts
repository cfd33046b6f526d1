import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import { understands } from "./scripted-model/comments.ts";
import { type Fix, fixing, givesUp } from "./scripted-model/fixing.ts";
import { readsReplies } from "./scripted-model/issue-replies.ts";
import { answerToProbe } from "./scripted-model/probes.ts";
import { answer, approval, type Completion, type Reply, replies, upholds } from "./scripted-model/replies.ts";
import { asServerSentEvents } from "./scripted-model/streams.ts";
import { TOKENS, WIRE_FORMATS } from "./scripted-model/wire-formats.ts";

export { understands } from "./scripted-model/comments.ts";
export { done, givesUp } from "./scripted-model/fixing.ts";
export { readsReplies } from "./scripted-model/issue-replies.ts";
export {
  allFixed,
  answer,
  approval,
  cutOff,
  httpError,
  objection,
  outOfScope,
  rawText,
  refusal,
  refutes,
  replies,
  stall,
  toolCall,
  toolCalls,
  unsure,
} from "./scripted-model/replies.ts";

type Provider = keyof typeof MODEL_NAMES;
type SeenRequest = {
  path: string;
  headers: IncomingHttpHeaders;
  /** As it was sent. */
  body: string;
  /** The system text, every turn and every tool result. */
  prompt: string;
  /** The one that is enforced, or else the one that the system text gives. */
  schema: unknown;
  /** The names of the tools that may be called: none when the request forbids them. */
  tools: string[];
};
type Script = Reply | ((request: SeenRequest) => Reply | Promise<Reply>);
type Sent = { status: number; body: string | AsyncIterable<unknown>; headers?: Record<string, string> };

const MODEL_NAMES = {
  anthropic: "claude-sonnet-5-5",
  openai: "gpt-5.4",
  google: "gemini-2.5-pro",
  "openai-compatible": "scripted",
  bedrock: "us.anthropic.claude-sonnet-5-5",
  vertex: "gemini-3.5-flash",
  azure: "reviews",
};

export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

const CHARACTERS_PER_TOKEN = 4;

function tokensBySize(body: string, { text, calls }: Completion) {
  const tokens = (sent: string) => Math.ceil(sent.length / CHARACTERS_PER_TOKEN);
  return { input: tokens(body), output: tokens(calls ? JSON.stringify(calls) : text) };
}

function schemaIn(prompt: string) {
  const [, schema] = /Its JSON Schema:\n(.+)/.exec(prompt) ?? [];
  return schema && JSON.parse(schema);
}

function scriptOf(initial: Script) {
  let queued: Script[] = [];
  let standing = initial;
  return {
    take: () => queued.shift() ?? standing,
    always(reply: Script) {
      standing = reply;
    },
    /** Each is used once, in order, before the standing reply. */
    next(...replies: Script[]) {
      queued.push(...replies);
    },
    reset() {
      queued = [];
      standing = initial;
    },
  };
}

/**
 * A loopback server that speaks each provider's wire format. Until told otherwise, it approves.
 * Requests to refute findings have a script of their own, which upholds them until told otherwise.
 * So have a fixing agent's, which gives up until told otherwise.
 * So have requests to read comments, in which it finds no objection until told otherwise.
 * Token counts are fixed, unless `countTokens` makes them follow the sizes of request and reply.
 */
export async function startScriptedModel({ countTokens = false } = {}) {
  const [requests, probes]: SeenRequest[][] = [[], []];
  const [main, refutations] = [scriptOf(approval()), scriptOf(upholds())];
  const asksFor = (field: string) => (request: SeenRequest) => request.schema?.properties?.[field];
  const [fixer, issueKinds] = [
    scriptOf(givesUp("No fix is scripted.")),
    scriptOf(answer({ asksFor: "bugfix" })),
  ];
  const comments = scriptOf(understands());
  const issueReplies = scriptOf(readsReplies());
  const questions = scriptOf(replies(""));
  const scripts = {
    isAnswerWanted: questions,
    wantsPerson: issueReplies,
    readings: comments,
    rulings: refutations,
    outcome: fixer,
    asksFor: issueKinds,
  };
  const scriptFor = (request: SeenRequest) =>
    Object.entries(scripts).find(([field]) => asksFor(field)(request))?.[1] ?? main;

  async function respond(incoming: IncomingMessage): Promise<Sent | undefined> {
    const { url: path = "", headers } = incoming;
    const format = Object.values(WIRE_FORMATS).find((known) => known.path.test(path));
    if (!format) return { status: 404, body: "404 page not found" };
    const error = (status: number, message: string) => JSON.stringify(format.error(status, message));

    const body = await text(incoming);
    const json = JSON.parse(body);
    const prompt = format.texts(json).join("\n\n");
    const tools = format.tools(json);
    const request = { path, headers, body, prompt, schema: format.schema(json) ?? schemaIn(prompt), tools };
    const probed = answerToProbe(request);
    const serial = (probed ? probes : requests).push(request);
    const objection = request.schema?.properties
      ? format.objection?.(json, path)
      : "No JSON Schema was sent.";
    if (objection) return { status: 400, body: error(400, objection) };

    const script = probed ?? scriptFor(request).take();
    const reply = typeof script === "function" ? await script(request) : script;
    if (reply.kind === "stall") return undefined;
    if (reply.kind === "http")
      return { ...reply, body: reply.body ?? error(reply.status, "Scripted fault.") };
    const tokens = countTokens ? tokensBySize(body, reply) : TOKENS;
    const calls = (reply.calls ?? []).map((call, index) => ({ ...call, id: `call_${serial}_${index}` }));
    const whole = { ...format.completion({ ...reply, calls, tokens }, json), ...reply.changes };
    if (!json.stream && !/stream/.test(path)) return { status: 200, body: JSON.stringify(whole) };
    const { type, encode } = format.stream ?? { type: "text/event-stream", encode: asServerSentEvents };
    const events = format.events(whole);
    async function* chunks() {
      for await (const event of reply.streamed?.(events) ?? events) yield* encode([event]);
    }
    return { status: 200, headers: { "content-type": type }, body: chunks() };
  }

  const server = createServer(async (incoming, outgoing) => {
    const sent = await respond(incoming).catch((error): Sent => ({ status: 500, body: String(error) }));
    if (!sent) return;
    outgoing.writeHead(sent.status, { "content-type": "application/json", ...sent.headers });
    if (typeof sent.body === "string") outgoing.end(sent.body);
    else pipeline(sent.body, outgoing, () => {});
  });
  // It shares a process with its client, so after a busy spell it would close a connection just as that is used again.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    requests,
    /** The checks that a long prompt arrived whole. They pass, use no script and are not among `requests`. */
    probes,
    env: (provider: Provider = "openai-compatible") => ({
      REEVE_MODEL: `${provider}/${MODEL_NAMES[provider]}`,
      REEVE_MODEL_BASE_URL: url,
      REEVE_MODEL_API_KEY: "dummy-model-key",
    }),
    /** The requests for a review: one for each panellist, part and round of tools. */
    get reviews() {
      return requests.filter(asksFor("malicious"));
    },
    always: main.always,
    next: main.next,
    refutations: {
      always: refutations.always,
      next: refutations.next,
      get requests() {
        return requests.filter(asksFor("rulings"));
      },
    },
    /** `comments.always(understands({ "Legal has to": "wait" }))` gives a phrase its meaning. */
    comments: {
      always: comments.always,
      next: comments.next,
      get requests() {
        return requests.filter(asksFor("readings"));
      },
    },
    /** `issueReplies.always(readsReplies({ "my proxy": "settled" }))` does the same for a comment on an issue. */
    issueReplies: {
      always: issueReplies.always,
      next: issueReplies.next,
      get requests() {
        return requests.filter(asksFor("wantsPerson"));
      },
    },
    /** What is said to Reeve on a pull request. It stays silent until told otherwise. */
    questions: {
      always: questions.always,
      next: questions.next,
      get requests() {
        return requests.filter(asksFor("isAnswerWanted"));
      },
    },
    /** From now on the fixing agent makes these edits, and the issue is taken to be of the same kind. */
    fixes(fix: Fix) {
      fixer.always(fixing(fix));
      issueKinds.always(answer({ asksFor: fix.kind ?? "bugfix" }));
    },
    /** The fixing agent, reply by reply. */
    fixer: {
      always: fixer.always,
      next: fixer.next,
      get requests() {
        return requests.filter(asksFor("outcome"));
      },
    },
    /** The question, before a fix, of what the issue asks for. */
    issueKinds: { always: issueKinds.always },
    /** Forgets the scripts and the requests. */
    reset() {
      for (const script of [main, ...Object.values(scripts)]) script.reset();
      requests.length = 0;
      probes.length = 0;
    },
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
