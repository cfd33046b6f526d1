import type { z } from "zod";
import { argumentsOf, jsonSchemaOf } from "./json.ts";
import type { Toolbox, ToolCall, ToolResult, ToolSpec } from "./port.ts";

/** A plain text is one that has a bound of its own, and is shown whole. */
export type Output = ToolResult | string;

export type Tool = { spec: ToolSpec; run(input: Record<string, unknown>): Promise<Output> };

/** A call that cannot be served. The model is shown the message, so it quotes nothing untrusted. */
export class BadCall extends Error {}

export function tool<Input>(
  { name, description, input }: { name: string; description: string; input: z.ZodType<Input> },
  run: (input: Input) => Promise<Output>,
): Tool {
  return {
    spec: { name, description, parameters: jsonSchemaOf(input) },
    run(given) {
      // Models write null for an argument that they mean to leave out.
      const parsed = input.safeParse(
        Object.fromEntries(Object.entries(given).filter(([, it]) => it !== null)),
      );
      if (parsed.success) return run(parsed.data);
      const problems = parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
      throw new BadCall(`the arguments do not fit (${problems.join("; ")})`);
    },
  };
}

export function toolbox(files: Pick<Toolbox, "sources" | "mask" | "canEdit">, tools: Tool[]): Toolbox {
  const specs = tools.map(({ spec }) => spec);

  async function dispatch({ name, input }: ToolCall): Promise<Output> {
    const named = tools.find(({ spec }) => spec.name === name);
    if (!named) throw new BadCall(`there is no such tool, only ${specs.map((spec) => spec.name).join(", ")}`);
    const given = argumentsOf(input);
    if (!given) throw new BadCall("the arguments are not one JSON object");
    return named.run(given);
  }

  // Any other error's message may name the operator's hosts and folders, and the model's words get published.
  const explain = (error: unknown) =>
    `Error: ${error instanceof BadCall ? error.message : "the repository could not be read just now"}.`;

  async function run(call: ToolCall): Promise<ToolResult> {
    const output = await dispatch(call).catch(explain);
    return typeof output === "string" ? () => output : output;
  }
  return { ...files, specs, run };
}
