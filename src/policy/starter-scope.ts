/** What `reeve init` writes. */
export const STARTER_SCOPE = `# Scope

Nothing is out of scope for this project yet. Every change and every issue is judged on its merits.

<!--
Reeve reads this file from the default branch. To narrow the scope, replace the paragraph above with
what belongs here, what needs a closer look, and what does not belong. Be plain about the last:
in autonomous mode, Reeve closes what this file clearly excludes.
-->
`;

/** Until someone edits it, the starter counts as no scope file, so no model can close anything by it. */
export function scopeIn(text: string | undefined): string | undefined {
  const scope = text?.replace(/\r\n?/g, "\n").trim();
  return scope && scope !== STARTER_SCOPE.trim() ? scope : undefined;
}
