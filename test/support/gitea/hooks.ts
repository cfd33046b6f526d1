import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const UNLESS_INTERNAL = '[ "$GITEA_INTERNAL_PUSH" != true ] || exit 0';

/** Gitea's hooks pass its own pushes to `refs/pull/`, and `update` guards nothing but those refs. */
const WAYS_OUT = {
  "pre-receive": [UNLESS_INTERNAL],
  update: [UNLESS_INTERNAL, "case $1 in refs/pull/*) ;; *) exit 0 ;; esac"],
  "post-receive": [UNLESS_INTERNAL],
  "proc-receive": [],
};

/** Each hook starts Gitea again, which costs more than the push. These call Gitea's own only where it has work. */
export function writeSparingHooks(folder: string): void {
  mkdirSync(folder);
  for (const [name, waysOut] of Object.entries(WAYS_OUT)) {
    const lines = ["#!/bin/sh", ...waysOut, `exec "$GIT_DIR/hooks/${name}.d/gitea" "$@"`, ""];
    writeFileSync(join(folder, name), lines.join("\n"), { mode: 0o755 });
  }
}
