import type { z } from "zod";
import { addUsage, type ModelFailure, type Usage } from "../../domain/review.ts";
import { parseJson } from "../network/json.ts";
import { jsonSchemaOf } from "./json.ts";
import type { Model, ModelRequest, Toolbox, Turn } from "./port.ts";
import { ANSWER_NOW, askWithTools, DEFAULT_LIMITS, type ToolLimits } from "./tool-loop.ts";
import { retold } from "./transcript.ts";

type Question<Answer> = {
  system: string;
  turns: Turn[];
  name: string;
  /** What the model may look things up with before it answers. */
  tools?: Toolbox;
  limits?: Partial<ToolLimits>;
  /** Whether a repaired answer takes back something that the malformed one said. If so, neither counts. */
  retracts?: (malformed: string, repaired: Answer) => boolean;
  /** What an agent CLI's prose stands for, if it is beyond doubt. An API model's prose is never read. */
  fromProse?: (text: string) => Answer | undefined;
};

export type Answered<Answer> = { usage: Usage } & ({ answer: Answer } | { failure: ModelFailure });

const MAX_PROBLEMS = 10;
const UNCLEAR_PROSE = malformed("being prose with no clear decision");

/** Asks for an answer of the given shape. One repair attempt follows a malformed answer. */
export async function askFor<Answer>(
  model: Model,
  question: Question<Answer>,
  shape: z.ZodType<Answer>,
): Promise<Answered<Answer>> {
  const schema = jsonSchemaOf(shape);
  // Some endpoints ignore the request's schema, and some enforce it without showing it to the model.
  const system = `${question.system}\n\nAnswer with one JSON object and nothing else. Its JSON Schema:\n${JSON.stringify(schema)}`;
  const plain: ModelRequest = { system, turns: question.turns, answer: { name: question.name, schema } };

  const { request, reply: first } = question.tools
    ? await askWithTools(model, plain, question.tools, { ...DEFAULT_LIMITS, ...question.limits })
    : { request: plain, reply: await model.ask(plain) };
  if ("failure" in first) return { usage: first.usage, failure: first.failure };
  if (first.isProse) {
    // No repair follows: code could not tell whether it kept the prose's objections.
    const answer = question.fromProse?.(first.text);
    return { usage: first.usage, ...(answer === undefined ? { failure: UNCLEAR_PROSE } : { answer }) };
  }
  const firstText = unwrapped(first.text);
  const firstRead = read(firstText, shape);
  // A schema shapes all that a model says, so what comes beside a tool call can look like an answer.
  if ("answer" in firstRead && !first.toolUse) return { usage: first.usage, answer: firstRead.answer };

  const complaint = "problems" in firstRead && !first.toolUse ? complaintOf(firstRead.problems) : ANSWER_NOW;
  const second = await model.ask(repairOf(request, firstText, complaint));
  const usage = addUsage(first.usage, second.usage);
  if ("failure" in second) return { usage, failure: second.failure };
  if (second.isProse) return { usage, failure: malformed("and its repair was prose") };
  const secondRead = read(unwrapped(second.text), shape);
  if ("problems" in secondRead) {
    return { usage, failure: malformed(`and so was its repair: ${secondRead.problems[0]}`) };
  }
  if (question.retracts?.(firstText, secondRead.answer)) {
    return { usage, failure: malformed("and its repair dropped an objection") };
  }
  return { usage, answer: secondRead.answer };
}

/** JSON is never picked out of prose: there it may be a quotation of what the model was shown. */
function unwrapped(text: string): string {
  const answer = text.trim().replace(/^<(think|thinking)>.*?<\/\1>\s*/s, "");
  return /^```(?:json)?(.*)```$/is.exec(answer)?.[1]?.trim() ?? answer;
}

function read<Answer>(text: string, shape: z.ZodType<Answer>): { answer: Answer } | { problems: string[] } {
  const json = parseJson(text);
  if (json === undefined) return { problems: ["it is not one JSON value with nothing around it"] };
  const parsed = shape.safeParse(json);
  if (parsed.success) return { answer: parsed.data };
  const issues = parsed.error.issues.slice(0, MAX_PROBLEMS);
  return { problems: issues.map(({ path, message }) => `${path.join(".") || "the answer"}: ${message}`) };
}

function complaintOf(problems: string[]): string {
  return [
    "That answer does not fit the schema:",
    ...problems.map((problem) => `- ${problem}`),
    "Send it again as one JSON object that fits. Correct its form only: keep every judgement and every objection, each as serious as you first made it.",
  ].join("\n");
}

function repairOf(request: ModelRequest, answer: string, complaint: string): ModelRequest {
  const turns: ModelRequest["turns"] = [
    ...request.turns.flatMap(retold),
    // Providers reject an empty turn.
    { role: "assistant", text: answer || "(no answer)" },
    { role: "user", text: complaint },
  ];
  // With no tools declared, none can be called, and every server can enforce the schema.
  return { ...request, turns, tools: undefined };
}

function malformed(how: string): ModelFailure {
  return { kind: "malformed", message: `The model's answer was malformed, ${how}.`, transient: false };
}
