import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const UNLESS_INTERNAL = '[ "$GITEA_INTERNAL_PUSH" != true ] || exit 0';

/** A commit that a test stages. Reeve's pushes and all merges are left to Gitea's own hooks. */
const IS_STAGED = "[[ $GITEA_PUSHER_NAME =~ ^(maintainer|writer|stranger)$ && $GITEA_PR_ID == 0 ]]";

/** Makes the call that Gitea's hook would make, and fails unless the server accepts it. */
const tellServer = (hook: string, port: number, token: string) => String.raw`
if ${IS_STAGED}; then
  while read -r old new ref; do
    body='{"OldCommitIDs":["'$old'"],"NewCommitIDs":["'$new'"],"RefFullNames":["'$ref'"],'
    body+='"UserID":'$GITEA_PUSHER_ID',"UserName":"'$GITEA_PUSHER_NAME'",'
    body+='"GitObjectDirectory":"'$GIT_OBJECT_DIRECTORY'","GitQuarantinePath":"'$GIT_QUARANTINE_PATH'",'
    body+='"GitAlternativeObjectDirectories":"'$GIT_ALTERNATE_OBJECT_DIRECTORIES'"}'
    exec 3<>/dev/tcp/127.0.0.1/${port}
    printf '%s\r\n' "POST /api/internal/hook/${hook}/$GITEA_REPO_USER_NAME/$GITEA_REPO_NAME HTTP/1.0" \
      "X-Gitea-Internal-Auth: Bearer ${token}" "Content-Type: application/json" \
      "Content-Length: $(LC_ALL=C; echo ${"$"}{#body})" "" >&3
    printf %s "$body" >&3
    read -r _ status _ <&3
    [[ $status == 200 ]] || { cat <&3 >&2; exit 1; }
  done
  exit 0
fi`;

/** Each of Gitea's hooks starts Gitea again, which costs more than the push. These start it only where they must. */
export function writeSparingHooks(folder: string, port: number, internalToken: string): void {
  // Gitea's hooks pass its own pushes to `refs/pull/`, and `update` guards nothing but those refs.
  const shortcuts = {
    "pre-receive": [UNLESS_INTERNAL, tellServer("pre-receive", port, internalToken)],
    update: [UNLESS_INTERNAL, "case $1 in refs/pull/*) ;; *) exit 0 ;; esac"],
    "post-receive": [UNLESS_INTERNAL, tellServer("post-receive", port, internalToken)],
    "proc-receive": [],
  };
  mkdirSync(folder);
  for (const [name, lines] of Object.entries(shortcuts)) {
    const own = `GOGC=off GOMAXPROCS=1 exec "$GIT_DIR/hooks/${name}.d/gitea" "$@"`;
    writeFileSync(join(folder, name), ["#!/usr/bin/env bash", ...lines, own, ""].join("\n"), { mode: 0o755 });
  }
}
