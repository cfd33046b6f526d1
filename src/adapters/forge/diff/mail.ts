import { Cursor } from "./cursor.ts";
import { hunkLength } from "./hunks.ts";
import type { CommitMessage } from "./messages.ts";

const MAILBOX_LINE = /^From \S+ +\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d /;
const FIRST_HEADER = /^(From|Subject|Date|Return-Path|Received|Delivered-To|Message-Id|MIME-Version): /i;
const DIFFSTAT = /^ \S.* \| +(\d|Bin)/s;
const NOTES = /^(Notes( \(.+\))?|Range-diff.*|Interdiff.*):$/;
const PATCH_START = /^(--- *$|diff -|--- \S|Index: )/;
const ENCODED_WORD = /=\?([\w-]+)\?([bq])\?([^?\s]*)\?=/gi;
const ENCODED_RUN = /=\?[\w-]+\?[bq]\?[^?\s]*\?=(?:\s+=\?[\w-]+\?[bq]\?[^?\s]*\?=){0,100}/gi;

type Mail = CommitMessage & { transferEncoding: string };

export function atMail(cursor: Cursor): boolean {
  const line = cursor.peek() ?? "";
  return MAILBOX_LINE.test(line) || (cursor.lineNumber === 1 && FIRST_HEADER.test(line));
}

/**
 * Takes a mail's headers, and its message too where a `---` and a diffstat show where that ends.
 * Without them, the first line that looks like a diff is one.
 */
export function takeMessage(cursor: Cursor): string[] {
  const lines = [cursor.take()];
  // Hunks are stepped over: a removed `--` above a table's row looks just like the separator.
  for (let ahead = 0; !endsMail(cursor.peek(ahead)); ahead += 1 + hunkLength(cursor, ahead)) {
    if (!atSeparator(cursor, ahead)) continue;
    for (let taken = 0; taken < ahead; taken++) lines.push(cursor.take());
    break;
  }
  return lines;
}

function endsMail(line: string | undefined): boolean {
  return line === undefined || MAILBOX_LINE.test(line);
}

function atSeparator(cursor: Cursor, ahead: number): boolean {
  if (cursor.peek(ahead)?.trimEnd() !== "---") return false;
  return DIFFSTAT.test(cursor.peek(ahead + 1) ?? "") || NOTES.test(cursor.peek(ahead + 2) ?? "");
}

/** The mails of a `git format-patch` file, in order. None if it is a bare diff. */
export function readMails(lines: string[]): Mail[] {
  const cursor = new Cursor(lines, "");
  const mails: Mail[] = [];
  while (!cursor.done) {
    if (atMail(cursor)) mails.push(readMail(cursor));
    else cursor.skip();
  }
  return mails;
}

function readMail(cursor: Cursor): Mail {
  const lines = takeMessage(cursor);
  const endIsMarked = lines.length > 1;
  while (!endIsMarked && !endsMail(cursor.peek()) && !PATCH_START.test(cursor.peek() ?? "")) {
    lines.push(cursor.take());
  }
  const blank = lines.includes("") ? lines.indexOf("") : lines.length;
  const headers = lines
    .slice(0, blank)
    .join("\n")
    .replace(/\n(?=[ \t])/g, "")
    .split("\n");
  const header = (name: string) =>
    headers.find((line) => line.toLowerCase().startsWith(`${name}:`))?.slice(name.length + 1) ?? "";
  const signature = lines.lastIndexOf("-- ");
  return {
    subject: decodeWords(header("subject")).trim(),
    body: lines
      .slice(blank, !endIsMarked && signature > blank ? signature : undefined)
      .join("\n")
      .trim(),
    transferEncoding: header("content-transfer-encoding").trim().toLowerCase(),
  };
}

/** RFC 2047. Neighbouring words are decoded as one, since a character may be split between them. */
function decodeWords(text: string): string {
  return text.replace(ENCODED_RUN, (run) => {
    const words = [...run.matchAll(ENCODED_WORD)];
    const bytes = Buffer.concat(words.map(([, , method = "", data = ""]) => wordBytes(method, data)));
    try {
      return new TextDecoder(words[0]?.[1]).decode(bytes);
    } catch {
      // The character set is unknown, and the encoded form still says more than nothing.
      return run;
    }
  });
}

function wordBytes(method: string, data: string): Uint8Array {
  if (method.toLowerCase() === "b") return Buffer.from(data, "base64");
  const toByte = (_escape: string, hex: string) => String.fromCharCode(Number.parseInt(hex, 16));
  return Buffer.from(data.replaceAll("_", " ").replace(/=([\da-f]{2})/gi, toByte), "latin1");
}
