import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { messageOf, UsageError } from "../domain/errors.ts";
import { decodeText } from "../text/decode.ts";
import { policyJsonSchema } from "./json-schema.ts";
import { type KeyPath, normalize } from "./normalize.ts";
import { Policy } from "./schema.ts";

export const MAX_POLICY_BYTES = 256 * 1024;

const SEE_REFERENCE = "The policy reference, docs/policy.md, lists every key.";

export function parsePolicy(bytes: Uint8Array, file: string): Policy {
  if (bytes.length > MAX_POLICY_BYTES) {
    throw new UsageError({ place: file, problem: "the policy is over 256 KiB", cure: "Shorten it." });
  }
  const lines = new LineCounter();
  const text = decodeText(bytes).replace(/\r\n?/g, "\n");
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, logLevel: "error" });
  const refuse = (offset: number, problem: string, cure: string): never => {
    throw new UsageError({ place: `${file}:${Math.max(1, lines.linePos(offset).line)}`, problem, cure });
  };

  const written = readYaml(document, refuse);
  const normal = normalize(written ?? {}, policyJsonSchema(), (path, problem, cure) =>
    refuse(offsetOf(document, path), problem, cure),
  );
  const parsed = Policy.safeParse(normal);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0] ?? { path: [], message: "not a policy" };
  return refuse(offsetOf(document, path), `${path.join(".") || "the policy"}: ${message}`, SEE_REFERENCE);
}

type Refuse = (offset: number, problem: string, cure: string) => never;

function readYaml(document: Document, refuse: Refuse): unknown {
  const cure = 'Indent with spaces, and put quotes round a value that starts with "*".';
  const [error] = document.errors;
  if (error) refuse(error.pos[0], `not valid YAML (${error.message})`, cure);
  try {
    return document.toJS();
  } catch (thrown) {
    return refuse(0, `not valid YAML (${messageOf(thrown)})`, cure);
  }
}

/** Where the deepest part of `path` that the file spells out begins. */
function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const [anchor, next] = childOf(node, String(step).toLowerCase());
    if (isNode(anchor)) offset = anchor.range?.[0] ?? offset;
    node = next;
  }
  return offset;
}

function childOf(node: unknown, step: string): [anchor: unknown, value: unknown] {
  if (isSeq(node)) return [node.items[Number(step)], node.items[Number(step)]];
  if (!isMap(node)) return [undefined, undefined];
  const pair = node.items.findLast(({ key }) => isScalar(key) && String(key.value).toLowerCase() === step);
  return [pair?.key, pair?.value];
}
