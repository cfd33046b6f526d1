import fc from "fast-check";
import { expect, test } from "vitest";
import { commandIn } from "../../src/engine/commands.ts";
import { blockText, codeSpan, inlineText, suggestionBlock } from "../../src/text/markdown-safe.ts";
import { aComment } from "../support/pulls.ts";
import { markdownSoup, onlyShowing } from "./markdown.ts";
import { runs } from "./runs.ts";

const obeyed = (body: string) => commandIn(aComment(body))?.name;

test("a command inside a quote, code or an HTML comment is never obeyed", () => {
  fc.assert(
    fc.property(onlyShowing("/reeve approve"), (body) => obeyed(body) === undefined),
    runs(500),
  );
});

test("a hold in the first paragraph is obeyed, whatever follows", () => {
  fc.assert(
    fc.property(markdownSoup, (rest) => obeyed(`/reeve hold\n\n${rest}`) === "hold"),
    runs(500),
  );
});

test.each([inlineText, blockText, codeSpan, (code: string) => suggestionBlock(code) ?? ""])(
  "what writer %# gives holds no command or marker, even when a person pastes it",
  (write) => {
    const property = fc.property(markdownSoup, fc.integer({ min: 10, max: 300 }), (text, length) => {
      const written = write(text, length);
      expect([obeyed(written), written.includes("<!--")]).toEqual([undefined, false]);
      expect(obeyed(`${written}\n\n/reeve hold`)).toBe("hold");
    });
    fc.assert(property, runs(300));
  },
);
