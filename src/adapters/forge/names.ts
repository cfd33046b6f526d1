// A name goes into a request's path, where one such as `..` would ask for something else.
const NAME = /^\w[\w.-]*$/;

export const isLogin = (text: string) => NAME.test(text.replace(/\[bot\]$/i, ""));

export const isVariableName = (text: string) => /^\w+$/.test(text);

/** Of `org/team`. */
export function splitTeam(text: string): { org: string; team: string } | undefined {
  const [org = "", team = "", ...rest] = text.split("/");
  return NAME.test(org) && NAME.test(team) && rest.length === 0 ? { org, team } : undefined;
}

/** Rules out no name that git allows. */
export const mayBeBranch = (text: string) => text.split("/").every((part) => /^[^.]/.test(part));
