import fc from "fast-check";
import { expect, test } from "vitest";
import { readComment } from "../../src/comments/guess/read.ts";
import { markersIn } from "../../src/comments/markers.ts";
import { isSettled, wantsPerson } from "../../src/comments/replies/read.ts";
import { COMMANDS } from "../../src/pulls/commands/list.ts";
import { markdownSoup, onlyShowing } from "./markdown.ts";
import { runs } from "./runs.ts";

const byPerson = (body: string) => readComment(body, { login: "someone", track: "human" });
const says = (body: string) =>
  wantsPerson(body) ? "wants-person" : isSettled(body, ["done"]) ? "settled" : "more";
const speaker = fc.constantFrom(
  { login: "someone", track: "human" },
  ...[
    "github-actions",
    "codecov",
    "coderabbitai",
    "claude",
    "copilot-pull-request-reviewer",
    "chatgpt-codex-connector",
  ].map((login) => ({ login, track: "ci" })),
);

test("no reader throws, and CRLF changes no reading", () => {
  const text = fc.oneof(markdownSoup, fc.string({ unit: "binary" })).map((body) => body.replaceAll("\r", ""));
  const property = fc.property(text, speaker, (body, who) => {
    const crlf = body.replaceAll("\n", "\r\n");
    expect([readComment(crlf, who), says(crlf)]).toEqual([readComment(body, who), says(body)]);
  });
  fc.assert(property, runs(500));
});

test("a hold in the first paragraph blocks, whatever follows", () => {
  const hold = fc.constantFrom("Do not merge this yet.", "/reeve hold");
  const property = fc.property(hold, markdownSoup, (words, rest) => {
    const body = `${words}\n\n${rest}`;
    return byPerson(body).verdict === "blocking" && markersIn(body, COMMANDS).hold !== undefined;
  });
  fc.assert(property, runs(500));
});

test.each(["LGTM", "/reeve unhold"])("%s releases nothing where it is only shown", (words) => {
  expect(byPerson(words).isRelease).toBe(true);
  fc.assert(
    fc.property(
      onlyShowing(words),
      (body) => !byPerson(body).isRelease && !markersIn(body, COMMANDS).isRelease,
    ),
    runs(300),
  );
});

test.each(["That fixed it, thanks!", "done"])("%s settles nothing where it is only shown", (words) => {
  expect(says(words)).toBe("settled");
  fc.assert(
    fc.property(onlyShowing(words), (body) => says(body) === "more"),
    runs(300),
  );
});
