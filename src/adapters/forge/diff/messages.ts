import type { Change } from "../../../domain/change.ts";

export type CommitMessage = { subject: string; body: string };

/** The first commit names a series. The others' messages follow its own in the description. */
export function describeSeries([first, ...others]: CommitMessage[]): Pick<Change, "title" | "description"> {
  const paragraphs = [first?.body, ...others.flatMap(({ subject, body }) => [subject, body])];
  return { title: first?.subject ?? "", description: paragraphs.filter(Boolean).join("\n\n") || undefined };
}

export function splitMessage(message: string): CommitMessage {
  const [subject = "", ...body] = message.split("\n");
  return { subject, body: body.join("\n").trim() };
}
