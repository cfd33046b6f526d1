import type { PullBranches } from "../../src/adapters/forge/port.ts";
import type { Link } from "./link.ts";
import { type Commit, commitsBeyond, withEdits } from "./world/git.ts";
import { MAINTAINER, type Pull, REEVE } from "./world/items.ts";
import type { World } from "./world/world.ts";

const ASKED_FOR = "a suggestion is committed only on the head that someone who may push to it asked for";

export function pullBranchesOn(world: World, link: Link): PullBranches {
  const at = (number: number) => world.items[number - 1] as Pull;
  return {
    commits: ({ number, head, base }) =>
      link.call({ kind: "read", name: "commits", item: at(number) }, () =>
        commitsBeyond(world.tips[base], world.commits.get(head) as Commit).map(({ id, message = "" }) => ({
          commit: id,
          message,
        })),
      ),
    commit: ({ number, head }, { message, edits }) =>
      link.call({ kind: "write", name: `commit on ${head.slice(0, 7)}`, item: at(number) }, () => {
        const pull = at(number);
        if (pull.state !== "open") return { result: "refused", refusal: "It is no longer open." };
        if (pull.head.id !== head) return { result: "moved" };
        const isAskedFor = pull.said.some(
          ({ by, means, about }) => by === MAINTAINER && means === "apply" && about?.head === pull.head,
        );
        world.journal.require(isAskedFor, ASKED_FOR, `#${number}`);
        const changes = edits.map(({ path, text }) => ({ path, after: text ?? undefined }));
        const commit = Object.assign(world.commit([pull.head], withEdits(pull.head.tree, changes)), {
          message,
        });
        pull.appliedAt = world.clock.now;
        // For an earlier approval, new code is new code, whoever pushes it.
        world.push(pull, commit, REEVE);
        pull.changed.headByPerson = pull.changed.head;
        world.journal.count("suggestion applied");
        world.announce(pull);
        return { result: "pushed", commit: commit.id };
      }),
  };
}
