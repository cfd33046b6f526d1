import type { ToolRound, Turn } from "./port.ts";

/** A round as plain turns, for a model that did not make its calls or has no form for them. */
export function retold(turn: Turn | ToolRound): Turn[] {
  if (turn.role !== "tools") return [turn];
  const { calls, results } = turn;
  const asked = calls.map(({ name, input }, index) => `Lookup ${index + 1}: ${name} ${input}`);
  const found = results.map((result, index) => `Result of lookup ${index + 1}:\n${result}`);
  return [
    { role: "assistant", text: asked.join("\n") },
    { role: "user", text: found.join("\n\n") },
  ];
}

/** A conversation for a program that takes one prompt. */
export function asOnePrompt(turns: (Turn | ToolRound)[]): string {
  return turns
    .flatMap(retold)
    .map(({ role, text }) =>
      role === "user" ? text : `<your-earlier-reply>\n${text}\n</your-earlier-reply>`,
    )
    .join("\n\n");
}
