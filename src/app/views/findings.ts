import { placeText } from "../../domain/place.ts";
import type { Explanation } from "../../pulls/explain.ts";
import { POST_WORDS, type Post } from "../../pulls/findings/posts.ts";
import { FATE_WORDS, type ShownFinding } from "../../pulls/findings/shown.ts";
import { shortCommit } from "../../text/words.ts";
import { type Paint, paragraphs, section } from "../output.ts";
import { findingText } from "./review.ts";

/** Those of the present decision, and then all others that the pull request has had. */
export function findingsText({ findings, fates, proof }: Explanation, paint: Paint): string[] {
  const byId = new Map(fates.map((one) => [one.finding.id, one]));
  const listed = new Set(findings.map(({ id }) => id));
  const whole = (one: Pick<ShownFinding, "finding"> & Partial<ShownFinding>) => {
    const { finding, fate, why, url } = one;
    // A suggestion comes with the code that it replaces.
    const code = finding.suggestion === undefined ? (finding.quote?.split("\n") ?? []) : [];
    const notes = [`id ${finding.id}`, fate && `${FATE_WORDS[fate]}. ${why}`.trim(), url];
    return [
      ...findingText(finding, paint, proof),
      ...code.map((line) => `  ${paint(`| ${line}`)}`),
      `  ${paint(notes.filter(Boolean).join("  "), "dim")}`,
    ];
  };
  return paragraphs(
    section(
      paint,
      "Findings",
      findings.flatMap((finding) => whole({ ...byId.get(finding.id), finding })),
    ),
    section(paint, "Earlier findings", fates.filter(({ finding }) => !listed.has(finding.id)).flatMap(whole)),
  );
}

/** What was posted can be read on the forge, so only the rest is printed. */
export function unsentText({ posts }: Explanation, paint: Paint): string[] {
  const unsent = (what: string, { body, commit, outcome }: Post) => {
    if (outcome === "done") return [];
    // A comment's first line is its marker, and the review comment's last is data for `reeve status`.
    const lines = body.replace(/^<!--.*-->\n|\n+<!--.*-->$/g, "").split("\n");
    const heading = `${what} at ${shortCommit(commit)} (${POST_WORDS[outcome].toLowerCase()})`;
    return section(
      paint,
      heading,
      lines.map((line) => paint(`| ${line}`.trimEnd())),
    );
  };
  return paragraphs(
    posts?.comment ? unsent("Comment", posts.comment) : [],
    ...(posts?.lines ?? []).map((one) => unsent(`Line comment on ${placeText(one)}`, one)),
  );
}

export const findingsJson = ({ fates = [], posts }: Explanation) => ({
  findingHistory: fates.map(({ finding, fate, commit, url }) => ({ ...finding, fate, commit, url })),
  comment: posts?.comment ?? null,
  lineComments: posts?.lines ?? [],
});
