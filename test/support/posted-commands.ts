import { expect } from "vitest";
import { commandIn } from "../../src/engine/commands.ts";
import { ISSUE_COMMANDS } from "../../src/issues/commands.ts";
import { COMMANDS } from "../../src/pulls/commands/list.ts";
import type { Tapped } from "./tap.ts";

/** Every command that Reeve has named in a comment, a review or a check is one that it knows, pasted as it stands. */
export function expectCommandsToWork(writes: Tapped[]): void {
  for (const { path, body } of writes.filter(({ path }) =>
    /comments|notes|discussions|reviews|statuses|check-runs/.test(path),
  )) {
    // A reply may quote a command as someone mistyped it.
    const own = body.replace(/\\n> \[.*?\\n/g, " ");
    for (const [named] of own.matchAll(/(?<![\w./-])[/／]reeve [^`"\\]*/g))
      expect([...COMMANDS.keys(), ...Object.keys(ISSUE_COMMANDS)], `${named} in ${path}`).toContain(
        commandIn({ body: named })?.name,
      );
  }
}
