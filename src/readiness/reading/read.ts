import { clip } from "../../text/words.ts";
import { outline } from "./markdown/outline.ts";
import { problemOf, problemsIn } from "./problems.ts";
import type { Reading, Speaker } from "./reading.ts";
import { remarksIn } from "./remarks.ts";
import { withScopes } from "./sections.ts";
import { weighBot, weighPerson } from "./weigh.ts";

export function readComment(body: string, speaker: Speaker): Reading {
  const passages = withScopes(outline(body).passages);
  const remarks = passages.flatMap(remarksIn);
  const { verdict, grounds } = speaker.track === "ci" ? weighBot(remarks) : weighPerson(remarks);
  const words = clip(grounds[0]?.words ?? "", 200);
  const problems = verdict === "blocking" ? problemsIn(passages, grounds, remarks) : [];
  return {
    verdict,
    words,
    problems: verdict === "blocking" && problems.length === 0 ? [problemOf(words)] : problems,
    isNotice: false,
    isHold: grounds[0]?.act === "hold",
    isRelease: verdict === "clear" && remarks.some(({ act }) => act === "approval"),
  };
}
