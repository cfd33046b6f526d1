import { isPlaceholder, type SecretSpan } from "./secret-formats.ts";

type Report = { range: [number, number]; message: { data?: { KEY?: unknown } } };

/** As much of secretlint's rule interface as its scanners use. */
type Scanner = {
  meta: { id: string };
  create(context: object, options: object): { file?(source: object): void | Promise<void> };
};

/**
 * Reeve judges URLs and private keys itself: these three take sample URLs for real ones, and need the
 * whole of a key with no diff around it.
 */
const SUPERSEDED = /-(?:basicauth|database-connection-string|privatekey)$/;

/** Kept, because each `import` goes through the module loader again. */
let loading: Promise<{ rules: Scanner[] }> | undefined;

/**
 * Runs the recommended preset's scanners, and not its filter, which obeys `secretlint-disable` comments.
 * They are called directly because secretlint's own runner keeps profiling marks for ever, and searches
 * them all on every call.
 */
export async function secretlintSecrets(text: string): Promise<SecretSpan[]> {
  if (!mayHoldToken(text)) return [];
  loading ??= import("@secretlint/secretlint-rule-preset-recommend");
  const preset = await loading;
  const spans: SecretSpan[] = [];
  for (const scanner of preset.rules) {
    if (scanner.meta.id.endsWith("filter-comments") || SUPERSEDED.test(scanner.meta.id)) continue;
    const kind = `a credential for ${scanner.meta.id.replace(/.*-rule-/, "")}`;
    const context = contextFor((report) => spans.push({ ...placeOf(report, text), kind }));
    await scanner.create(context, {}).file?.(sourceOf(text));
  }
  return spans.filter(({ start, end }) => isCredible(text.slice(start, end)));
}

/**
 * The scanners are slow to load, and all that they find has a long word of mixed characters in it.
 * Only an AWS secret may be broken up by slashes, and that one is found by the name before it.
 */
function mayHoldToken(text: string): boolean {
  const words = text.match(/(?<![\w+=-])[\w+=-]{16,}/g) ?? [];
  return /secret/i.test(text) || words.some((word) => /[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]|[A-Z]{8}/.test(word));
}

/** Some patterns fit any words after the prefix, as in a Slack prefix followed by `bot-token`. */
function isCredible(value: string): boolean {
  const body = value.replace(/^(?:github_pat|lin_api|sk-ant-api\d\d|[A-Za-z]{2,5})[_.-]|^A[A-Z]{3}/, "");
  return body.length >= 16 && /[A-Z\d]/.test(body) && !isPlaceholder(body);
}

/** The AWS scanner's range starts at the variable's name, so the reported value is the better guide. */
function placeOf({ range: [start, end], message }: Report, text: string): { start: number; end: number } {
  const value = message.data?.KEY;
  const offset = typeof value === "string" ? text.slice(start, end + 200).indexOf(value) : -1;
  return offset < 0 ? { start, end } : { start: start + offset, end: end + offset };
}

function contextFor(report: (report: Report) => void) {
  return {
    sharedOptions: {},
    createTranslator: () => (messageId: string, data: unknown) => ({ message: "", messageId, data }),
    report,
    ignore: () => undefined,
  };
}

/** With no path, no scanner opens a file. */
function sourceOf(content: string) {
  return {
    content,
    contentType: "text",
    hasBOM: false,
    ext: "",
    filePath: undefined,
    physicalFilePath: undefined,
    getFilePath: () => undefined,
    getPhysicalFilePath: () => undefined,
  };
}
