import { z } from "zod";
import { parseJson } from "../../network/json.ts";
import { fromLow } from "../effort.ts";
import type { ModelRequest, ToolRound, Turn } from "../port.ts";
import { asOnePrompt } from "../transcript.ts";
import type { Agent, Fault, Outcome, Output, Session } from "./agent.ts";
import { offeringLookups, readReply } from "./lookups.ts";
import { copyTree } from "./tree-copy.ts";

/** Two of them are kept for the answer. */
const MAX_TURNS = 20;

const ISOLATION = [
  "--safe-mode",
  // Keeps the file tools inside the working directory.
  "--restricted",
  "--permission-mode=dontAsk",
  "--setting-sources=",
  "--strict-mcp-config",
  "--disable-slash-commands",
  "--no-session-persistence",
];

const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_AUTOUPDATER: "1",
  // Left alone it retries for minutes, while a fallback could be answering.
  CLAUDE_CODE_MAX_RETRIES: "1",
};

const Result = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  stop_reason: z.string().nullish(),
  api_error: z.string().nullish(),
  api_error_status: z.number().nullish(),
  errors: z.array(z.string()).optional(),
  result: z.string().optional(),
  structured_output: z.unknown().optional(),
  total_cost_usd: z.number().min(0).optional(),
  usage: z.object({
    input_tokens: z.number(),
    output_tokens: z.number(),
    cache_read_input_tokens: z.number().default(0),
    cache_creation_input_tokens: z.number().default(0),
  }),
});
type Result = z.infer<typeof Result>;

/** Its own words for a failure, in whichever field they come. */
const KINDS = new Map<unknown, Fault["kind"]>([
  ["refusal", "refused"],
  ["max_tokens", "cut-off"],
  ["max_output_tokens", "cut-off"],
  ["error_max_budget_usd", "budget"],
  ["error_max_turns", "malformed"],
  ["error_max_structured_output_retries", "malformed"],
]);

export const claudeCode: Agent = {
  id: "claude-code",
  program: "claude",
  npmPackage: "@anthropic-ai/claude-code",
  vendor: "anthropic",
  howToLogIn: "Run `claude auth login`, or set CLAUDE_CODE_OAUTH_TOKEN or ANTHROPIC_API_KEY",
  looksUpAlone: true,
  settingVariables: ["CLAUDE_CONFIG_DIR"],
  keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
  addressVariable: "ANTHROPIC_BASE_URL",
  ask,
};

async function ask(request: ModelRequest, session: Session): Promise<Outcome> {
  const { turns, answer, tools, maxOutputTokens, maxDollars } = request;
  // Its own edits would be made to the masked copy, and would write the masks back. So it uses Reeve's tools.
  const isEditing = tools?.mayCall && tools.box.canEdit;
  const readsCopy = tools?.mayCall && !isEditing;
  const { system, schema } = isEditing ? offeringLookups(request) : { ...request, schema: answer.schema };
  const aboutFiles = readsCopy ? await copyTree(tools.box, session.tree) : "";
  const prompt = asOnePrompt(readsCopy ? turns.map((turn) => withOwnTools(turn, aboutFiles)) : turns);
  const args = [
    "--print",
    "--output-format=json",
    `--json-schema=${JSON.stringify(schema)}`,
    `--system-prompt-file=${await session.save("system.md", system)}`,
    `--tools=${readsCopy ? "Read,Grep,Glob" : ""}`,
    `--max-turns=${MAX_TURNS}`,
    ...(maxDollars ? [`--max-budget-usd=${maxDollars.toFixed(4)}`] : []),
    ...(session.model ? [`--model=${session.model}`] : []),
    ...(session.effort ? [`--effort=${fromLow(session.effort)}`] : []),
    ...ISOLATION,
  ];
  const env = {
    ...QUIET,
    // Reeve's addresses end in /v1, which this program adds by itself.
    ...(session.baseUrl && { ANTHROPIC_BASE_URL: session.baseUrl.replace(/\/v1\/?$/, "") }),
    ...(maxOutputTokens && { CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(maxOutputTokens) }),
  };
  const outcome = outcomeOf(await session.run(args, { stdin: prompt, env }));
  return isEditing && "text" in outcome && !outcome.isProse
    ? { ...outcome, ...readReply(outcome.text) }
    : outcome;
}

function outcomeOf({ code, stdout, stderr }: Output): Outcome {
  const result = Result.safeParse(parseJson(stdout)).data;
  if (!result) return { fault: { said: stderr || "it printed no result", kind: "rejected" } };
  const { cache_read_input_tokens: cacheRead, cache_creation_input_tokens: cacheWrite } = result.usage;
  const input = result.usage.input_tokens + cacheRead + cacheWrite;
  const tokens = { input, cacheRead, cacheWrite, output: result.usage.output_tokens };
  const spent = { tokens, costUsd: result.total_cost_usd };

  const fault = faultOf(result);
  // It says "success" beside its error flag, and also when the model never gave the structured answer.
  if (code !== 0 || result.is_error || result.subtype !== "success" || fault.kind) return { ...spent, fault };
  if (result.structured_output === undefined) return { ...spent, text: result.result ?? "", isProse: true };
  return { ...spent, text: JSON.stringify(result.structured_output) };
}

function faultOf({ result, errors, subtype, stop_reason, api_error, api_error_status }: Result): Fault {
  return {
    said: errors?.join(" ") || result || subtype,
    status: api_error_status ?? undefined,
    kind: KINDS.get(stop_reason) ?? KINDS.get(api_error) ?? KINDS.get(subtype),
  };
}

/** Reeve cannot meter what the program's own tools return. */
function withOwnTools(turn: Turn | ToolRound, aboutFiles: string): Turn | ToolRound {
  if (turn.role === "tools" || !turn.isToolBudget) return turn;
  return {
    ...turn,
    text: `Your budget for tools: ${MAX_TURNS - 2} rounds, with no limit on bytes.\n${aboutFiles}`,
  };
}
