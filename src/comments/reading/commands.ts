const COMMAND = /^\/reeve[ \t]+([a-z-]{1,30})(?:[ \t]|[.!]?$)/i;

/** The name of the command to Reeve that a line is. */
export function commandName(line: string): string | undefined {
  return COMMAND.exec(line)?.[1]?.toLowerCase();
}
