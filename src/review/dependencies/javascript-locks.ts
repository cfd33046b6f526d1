import { parse } from "yaml";
import { z } from "zod";

/** For an entry with no address, which comes from whichever registry is configured. */
export const CONFIGURED = "the configured registry";
/** A name goes into a path and an address, so `..`, `?` or `#` in it would lead elsewhere. */
export const PACKAGE_NAME = /^(@\w[\w.-]*\/)?[\w-][\w.-]*$/;

export const mapOf = <T extends z.ZodType>(value: T) => z.record(z.string(), value).default({});
// Every value stays a string. Looking for repeated keys takes quadratic time, and the tools refuse them.
export const parseYaml = (text: string): unknown =>
  parse(text, { schema: "failsafe", uniqueKeys: false, logLevel: "error" });

/** `@scope/name@1.2.3` as its name and the rest. */
export function splitAtVersion(text: string): [name: string, rest: string] {
  const at = text.indexOf("@", 1);
  if (at < 0) throw new SyntaxError("no version");
  return [text.slice(0, at), text.slice(at + 1)];
}

/** Anyone can publish on a registry, so the address must be that of this package at this version. */
export function registryOf(name: string, version: string, resolved: string | undefined): string | undefined {
  if (!PACKAGE_NAME.test(name)) return undefined;
  if (resolved === undefined) return CONFIGURED;
  const address = resolved.replace(/#[\da-f]{40}$/, "");
  const tail = `/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
  return address.endsWith(tail) ? address.slice(0, -tail.length) : undefined;
}

/** A range or an alias. With an address or a path, an install fetches code that the lock file need not list. */
export const asksRegistry = (range: unknown) =>
  typeof range === "string" && !/[:/\\]/.test(range.replace(/^npm:(@[\w.-]+\/)?/, ""));
