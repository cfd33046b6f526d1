/** A stretch of encoded text. `from` and `to` are offsets in the text that it was found in. */
export type Run = {
  encoding: "base64" | "hex" | "escape sequences";
  body: string;
  from: number;
  to: number;
  rows: number[];
};

const ALPHABET_RUN = /[\w+/-]{16,}={0,2}/g;
const ESCAPE = /\\x([\da-f]{2})|\\u00([2-7][\da-f])|\\([0-3][0-7]{2})/gi;
// Between two rows of a wrapped literal there is a line break, and nothing but quotes and joiners.
const ROW_BREAK = /^(\\n)?["'`]?[ ,+.\\]{0,4}\n[\s+.#*]*(\/\/ )?b?["'`]?$/;
const ESCAPE_BREAK = /^(["'`][\s,+.\\]*b?["'`])?$/;
const NARROWEST_ROW = 48;
const LONGEST_BREAK = 80;

/** Every stretch of base64, hex or escapes, with the rows of a wrapped one joined. */
export function encodedRuns(text: string): Run[] {
  return [...alphabetRuns(text), ...escapeRuns(text)];
}

function alphabetRuns(text: string): Run[] {
  const runs: Run[] = [];
  let isOpen = false;
  for (const { 0: row, index } of text.matchAll(ALPHABET_RUN)) {
    const last = runs.at(-1);
    const to = index + row.length;
    const encoding = /^(0x)?[\da-f]+$/i.test(row) ? "hex" : "base64";
    // Rows have one width, but for the first and the last.
    const width = last?.rows[1] ?? row.length;
    if (isOpen && last?.encoding === encoding && row.length <= width && joins(text, last, index, ROW_BREAK)) {
      last.body += row;
      last.to = to;
      last.rows.push(row.length);
      isOpen = row.length === width;
    } else {
      runs.push({ encoding, body: row, from: index, to, rows: [row.length] });
      isOpen = true;
    }
    isOpen &&= row.length >= NARROWEST_ROW && !row.endsWith("=");
  }
  return runs;
}

/** The body of such a run is its bytes in hex. */
function escapeRuns(text: string): Run[] {
  const runs: Run[] = [];
  for (const { 0: sequence, 1: hex, 2: unicode, 3: octal = "", index } of text.matchAll(ESCAPE)) {
    const byte = hex ?? unicode ?? Number.parseInt(octal, 8).toString(16).padStart(2, "0");
    const last = runs.at(-1);
    const to = index + sequence.length;
    if (last && joins(text, last, index, ESCAPE_BREAK)) {
      last.body += byte;
      last.to = to;
    } else runs.push({ encoding: "escape sequences", body: byte, from: index, to, rows: [] });
  }
  return runs;
}

function joins(text: string, run: Run, next: number, gap: RegExp): boolean {
  return next - run.to <= LONGEST_BREAK && gap.test(text.slice(run.to, next));
}

export function decoded({ encoding, body }: Run): Buffer {
  return encoding === "base64" ? Buffer.from(body, "base64") : Buffer.from(body.replace(/^0x/, ""), "hex");
}
