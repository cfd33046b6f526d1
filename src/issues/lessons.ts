import type { IssueSnapshot } from "../domain/issue.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { type GivenOrder, lessonCommandsIn } from "../lessons/orders.ts";

/** What maintainers have lately said on it about lessons. One that was edited is refused like any other command. */
export async function lessonOrders(
  repo: RepoContext,
  { issue, comments }: IssueSnapshot,
): Promise<GivenOrder[]> {
  const commands = await lessonCommandsIn(repo, { kind: "issue", number: issue.number }, comments);
  return commands.map(({ order }) => order).filter(({ isEdited }) => !isEdited);
}
