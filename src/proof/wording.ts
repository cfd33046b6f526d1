import { extensionOf } from "../domain/file-kinds.ts";
import type { Finding } from "../domain/finding.ts";
import type { Proof, Reproduction, TestCheck, WrittenTest } from "../domain/proof.ts";
import { codeSpan, copyableBlock, inlineText } from "../text/markdown-safe.ts";

const NAMED_FILES = 3;
const REPRODUCED = "fails with this change and passes without it";

export const CHANGES_TEST_RUN =
  "This change touches a manifest or a test runner's settings, which may decide what these runs show.";

export const faultText = (fault: string) =>
  `The sandbox is not working. Check REEVE_SANDBOX, REEVE_SANDBOX_PATHS and REEVE_TEST_COMMAND. It said: ${fault}`;

/** Plain text. `name` shows a path. */
export function checkText({ paths, result, why }: TestCheck, name = (path: string) => path): string {
  const more = paths.length > NAMED_FILES ? " and others" : "";
  const files = paths.slice(0, NAMED_FILES).map(name).join(", ") + more;
  if (result === "fails-without-fix") return `The tests in ${files} fail without the fix, and pass with it.`;
  if (result === "passes-without-fix")
    return `The tests in ${files} pass without the fix too, so in the sandbox they do not show the bug.`;
  return files ? `Nothing is proved by ${files}. ${why}` : `Not all of the fix's tests were run. ${why}`;
}

/** Plain text. */
export function reproductionText({ id, test, why }: Reproduction): string {
  return test
    ? `Finding ${id} is reproduced: ${test.path} ${REPRODUCED}.`
    : `Finding ${id} was not reproduced, and stands. ${why}`;
}

export const testFor = (proof: Proof | undefined, { id }: Pick<Finding, "id">) =>
  proof?.findings.find((one) => one.id === id)?.test;

/** Of a finding that has been dismissed since, nothing more is said. */
export const aboutOpen = (proof: Proof, open: Finding[]): Proof => ({
  ...proof,
  findings: proof.findings.filter(({ id }) => open.some((finding) => finding.id === id)),
});

/** For a finding's line comment. */
export const reproducedBlock = (test: WrittenTest) =>
  `**Reproduced.** This test ${REPRODUCED}. A model wrote it, so read it before you add it as ${codeSpan(test.path)}.\n\n${copyableBlock(test.text.trimEnd(), extensionOf(test.path))}`;

/** Paragraphs of Markdown, within `room` characters. None holds what the tests printed. */
export function proofSections(proof: Proof | undefined, room = Number.POSITIVE_INFINITY): string[] {
  if (!proof) return [];
  const { tests = [], findings } = proof;
  const line = (check: TestCheck) => checkText({ ...check, why: inlineText(check.why ?? "") }, codeSpan);
  const isEvidence = ({ result }: TestCheck) => result.endsWith("-without-fix");
  // Beside a file that shows the bug, another may only have been adapted, or guard what already worked.
  const isShown = tests.some(({ result }) => result === "fails-without-fix");
  const heading = ({ result }: TestCheck) =>
    result === "fails-without-fix" ? "**Tested:** " : isShown ? "" : "**Not shown by its tests:** ";
  const evidence = [
    ...tests.filter(isEvidence).map((check) => heading(check) + line(check)),
    ...findings.flatMap(({ id, test }) =>
      test
        ? [
            `<details><summary>A test that reproduces finding ${id}</summary>\n\n${reproducedBlock(test)}\n\n</details>`,
          ]
        : [],
    ),
  ];
  const rest = [
    ...tests.filter((check) => !isEvidence(check)).map(line),
    ...findings.filter(({ test }) => !test).map((one) => inlineText(reproductionText(one))),
  ];
  const sections = [
    ...evidence,
    evidence.length > 0 && proof.changesTestRun ? CHANGES_TEST_RUN : "",
    rest.length > 0
      ? `<details><summary>What running tests did not settle</summary>\n\n- ${rest.join("\n- ")}\n\n</details>`
      : "",
  ];
  let left = room;
  return sections.filter((section) => {
    const fits = section !== "" && section.length + 2 <= left;
    if (fits) left -= section.length + 2;
    return fits;
  });
}
