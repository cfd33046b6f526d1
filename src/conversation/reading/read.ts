import { spokenLines } from "../../text/spoken-lines.ts";

export type Reading = { says: "settled" | "wants-person" | "more"; words: string };

/** What one comment by an issue's creator says about the conversation. When unsure, it is "more". */
export function readReply(body: string, completionKeywords: string[]): Reading {
  const words = spokenLines(body).join(" ").trim();
  const bare = words.toLowerCase().replace(/[!. ]/g, "");
  if (/\b(?:talk|speak) (?:to|with) a (?:human|person|maintainer|real person)\b/i.test(words)) {
    return { says: "wants-person", words };
  }
  const keywords = [...completionKeywords, "works now", "thanks, it works now", "that fixed it"];
  const settled = keywords.some((keyword) => keyword.toLowerCase().replaceAll(" ", "") === bare);
  return { says: settled ? "settled" : "more", words };
}
