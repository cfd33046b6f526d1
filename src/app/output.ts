import { proxySecrets } from "../adapters/network/proxy-address.ts";
import { createMask, type Mask } from "../text/secrets.ts";
import { forTerminal } from "../text/terminal.ts";
import type { Host } from "./host.ts";

/** Another program's `_KEY` or `_SECRET` may hold a plain word, which would then be masked all through the code. */
const CREDENTIAL =
  /_(TOKEN|API_KEY)$|^AWS_BEARER_TOKEN_|^(GITHUB|GH|GITEA|GITLAB|REEVE|ANTHROPIC|OPENAI|GOOGLE|AWS|AZURE)_\w*(KEY|SECRET|PASSWORD)$/;

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 } as const;
export type Colour = keyof typeof COLOURS;

/** Makes text safe for a terminal, and colours it where colour is wanted. */
export type Paint = (text: string, colour?: Colour) => string;

export function painter({ stdout, env }: Host): Paint {
  const isWanted = stdout.isTTY && !env.NO_COLOR && env.TERM !== "dumb";
  return (text, colour) => {
    // A line break would let a stranger's text pose as a line of Reeve's.
    const safe = forTerminal(text).replace(/\s*\n\s*/g, " ");
    return isWanted && colour ? `\u001b[${COLOURS[colour]}m${safe}\u001b[0m` : safe;
  };
}

/** Those that have any lines, with an empty line between them. */
export const paragraphs = (...all: string[][]) =>
  all.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));

/** Lines that have been painted, under a heading. With no lines there is no heading. */
export const section = (paint: Paint, heading: string, lines: string[]) =>
  lines.length > 0 ? [paint(heading, "bold"), ...lines.map((line) => `  ${line}`)] : [];

export function printLines(host: Host, lines: string[]): void {
  host.stdout.write(`${lines.join("\n")}\n`);
}

/** Characters that a terminal would act on are written as escapes, which read back the same. */
export function printJson(host: Host, value: unknown, { oneLine = false } = {}): void {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  printLines(host, [
    JSON.stringify(value, null, oneLine ? 0 : 2).replace(
      /[\u007f-\u009f\u2028\u2029\p{Bidi_Control}]/gu,
      escaped,
    ),
  ]);
}

export function progress(host: Host, text: string): void {
  host.stderr.write(`${forTerminal(text)}\n`);
}

/** Masks any secret, and the operator's own credentials whatever they look like. */
export function maskFor({ env }: Pick<Host, "env">): Mask {
  const credentials = Object.entries(env).flatMap(([name, value]) =>
    CREDENTIAL.test(name) && value ? [value] : [],
  );
  return createMask([...credentials, ...proxySecrets(env)]);
}
