import type { Issue } from "../state.ts";
import { type Context, connection, type Paging } from "./common.ts";
import { itemFields } from "./pull.ts";

const MOST_OPERATORS = 5;
const LONGEST_TEXT = 256;
const SEARCH = /^repo:(\S+) is:issue is:open ("[^"]+"(?: OR "[^"]+")*)$/;

export const issueNode = (context: Context, issue: Issue) => ({
  __typename: "Issue",
  ...itemFields(context, issue),
  locked: false,
});

const wordsOf = (text: string) =>
  ` ${text
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(" ")} `;

/** Quoted phrases, matched as whole words. Any other form of query is a violation. */
export function searchIssues(context: Context, { query, ...paging }: Paging & { query: string }) {
  const [, slug = "", text = ""] = SEARCH.exec(query) ?? [];
  const phrases = text.split(" OR ");
  const repository = context.world.findRepository(slug);
  if (!repository || phrases.length - 1 > MOST_OPERATORS || phrases.join("").length > LONGEST_TEXT) {
    throw new Error(`the fake does not serve the search ${query}`);
  }
  const matches = ({ title, body }: Issue) =>
    phrases.filter((phrase) => wordsOf(`${title} ${body}`).includes(wordsOf(phrase))).length;
  const found = repository.issues
    .filter((issue) => issue.state === "open" && matches(issue) > 0)
    .sort((one, other) => matches(other) - matches(one));
  return connection(found, paging, (issue) => issueNode(context, issue));
}
