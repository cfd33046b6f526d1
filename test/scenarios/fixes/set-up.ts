import { POLICY, type Tell } from "../../support/story.ts";

export const WIDGET = "src/widget.ts";
export const widthOf = (width: number) => ({ [WIDGET]: `export const width = ${width};\n` });

/** An issue about a real fault, and an agent that mends it. Triage is kept out of the way. */
export async function aReportedFault(tell: Tell, policy = "") {
  const settings = `mode: autonomous\nmerge: {branches: [main]}\nissues: {onlyLabels: [question]}\n${policy}`;
  const story = await tell({ [POLICY]: settings, ...widthOf(1) });
  const issue = await story.repository.openIssue({
    title: "The widget is too narrow",
    body: "It should be 2.",
  });
  story.model.fixes({ files: widthOf(2), title: "Widen the widget" });
  const branch = `reeve/fix-${issue.number}`;
  const pullFrom = (name = branch) => story.repository.pullFrom(name);
  return {
    ...story,
    issue,
    branch,
    pullFrom,
    fix: (...flags: string[]) => story.command(["fix", `${story.repository.slug}#${issue.number}`, ...flags]),
    /** Asked for, opened and reviewed. */
    async proposed() {
      await issue.comment("/reeve fix", "maintainer");
      await story.run();
      await story.run();
      return pullFrom();
    },
  };
}
