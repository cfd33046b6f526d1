import { endOfString } from "./json.ts";

/** Parses the top levels. A list or object below them comes out empty and unchecked, and so costs little. */
export function parseTop(text: string, levels: number): unknown {
  let [kept, from, level] = ["", 0, 0];
  for (let at = 0; at < text.length; at++) {
    const sign = text[at];
    if (sign === '"') at = endOfString(text, at) - 1;
    else if (sign === "{" || sign === "[") {
      if (level++ === levels) kept += text.slice(from, at + 1);
    } else if ((sign === "}" || sign === "]") && --level === levels) from = at;
  }
  if (level !== 0) throw new SyntaxError("Its brackets do not match.");
  return JSON.parse(kept + text.slice(from));
}
