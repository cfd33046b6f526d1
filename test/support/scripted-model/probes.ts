import { answer, cutOff, type Reply } from "./replies.ts";

/** The codes that a model can see in a text. */
export const codesIn = (text: string) =>
  Array.from(text.matchAll(/CHECKPOINT \d+: (\w{6})/g), ([, code]) => code);

/** Undefined unless the request is one of Reeve's checks that a prompt arrived whole. */
export function answerToProbe({ body, prompt, schema }): Reply | undefined {
  if (schema?.properties?.codes) return answer({ codes: codesIn(prompt) });
  return /"max_?(output_?|completion_)?tokens":16\b/i.test(body) ? cutOff() : undefined;
}
