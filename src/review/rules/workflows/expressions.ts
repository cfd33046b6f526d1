import type { Setting } from "./settings.ts";

/** A context that an expression yields, in dotted lower case, with `*` for any index. */
type Reference = { context: string; line: number };

const INDEX = /\[\s*(?:'([\w-]+)'|[\d*]+)\s*\]/g;
// What is only tested yields true or false, never its text.
const TEST = /\b(contains|startswith|endswith)\s?\((?:[^()]|\([^()]*\)){0,400}\)/g;
const CONTEXT = /([=!]=\s*|!\s*)?(?<![\w.-])((?:github|gitea|env)(?![\w-])[\w.*-]*)(\s*[=!]=)?/g;

export function referencesIn({ source, line: first }: Setting): Reference[] {
  const [lead = "", ...pieces] = source.split("${{");
  let next = first + breaksIn(lead);
  return pieces.flatMap((piece) => {
    const line = next;
    next += breaksIn(piece);
    const [expression = ""] = piece
      .toLowerCase()
      .replace(INDEX, (_index, name = "*") => `.${name}`)
      .replace(/'[^']*'/g, "''")
      .split("}}");
    return [...expression.replace(TEST, "").matchAll(CONTEXT)].flatMap(([, left, context, right]) =>
      context && !left && !right ? [{ context: context.replace(/^gitea/, "github"), line }] : [],
    );
  });
}

const breaksIn = (text: string) => text.split("\n").length - 1;

/** The environment variables, as `env.name` in lower case, that are set from a context which passes the test. */
export function variablesFrom(settings: Setting[], test: (context: string) => boolean): Set<string> {
  const names = new Set<string>();
  for (const setting of settings.filter(({ path }) => path.at(-2) === "env")) {
    const contexts = referencesIn(setting).map(({ context }) => context);
    if (contexts.some((context) => test(context) || names.has(context))) {
      names.add(`env.${setting.path.at(-1)?.toLowerCase()}`);
    }
  }
  return names;
}
