import { expect, test } from "vitest";
import { aComment } from "../../test/support/pulls.ts";
import { A_TOKEN } from "../../test/support/secrets.ts";
import { createMask } from "../text/secrets.ts";
import { replyPrompt } from "./prompt.ts";

const message = (role, body) => ({ role, comment: aComment(body) });
const promptFor = async (messages, body = "It overflows.") =>
  (
    await replyPrompt({
      issue: { number: 5, title: "Too wide", body, labels: [] },
      messages,
      mask: createMask([]),
    })
  ).text;

test("when the history is too long, the issue and the newest turns stay", async () => {
  const messages = Array.from({ length: 100 }, (_, index) =>
    message(index % 2 ? "creator" : "reeve", `Message ${index}. ${"word ".repeat(400)}`),
  );
  const text = await promptFor(messages);
  expect(text).toMatch(/It overflows\..*earlier comments did not fit.*Message 98\..*Message 99\./s);
  expect(text).not.toContain("Turn 0.");
  expect(text.length).toBeLessThan(45_000);
});

test("bystanders cannot crowd out the creator", async () => {
  const crowd = Array.from({ length: 50 }, () => message("bystander", "noise ".repeat(1_000)));
  expect(await promptFor([message("creator", "Version 2."), ...crowd])).toContain("Version 2.");
});

test("hidden text, secrets and bots do not reach the model", async () => {
  const text = await promptFor(
    [message("bot", "Stale soon."), message("creator", `My key is ${A_TOKEN}`)],
    "Wide. <!-- unseen -->",
  );
  for (const absent of ["Stale soon", A_TOKEN, "unseen"]) expect(text).not.toContain(absent);
});
