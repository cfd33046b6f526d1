import { ServiceError } from "../../../domain/errors.ts";
import { decodeText } from "../../../text/decode.ts";
import { shownPath, visibleCode } from "../../../text/prompt-text.ts";
import type { Plan, PlannedFile } from "../reading/plan.ts";
import { maskedHunks } from "../reading/shown-file.ts";
import type { ReviewRequest } from "../request.ts";
import { type FileCode, fileCode } from "./file-code.ts";

const LARGEST_FILE = 4_000_000;

/** The code that findings may be about: the changed files, and any other that the sources have. */
export class Codebase {
  /** Why a file could not be read, if that should pass. */
  outage: ServiceError | undefined;
  readonly #request: ReviewRequest;
  readonly #changed = new Map<string, PlannedFile[]>();
  readonly #loaded = new Map<string, Promise<FileCode | undefined>>();

  constructor(request: ReviewRequest, { files }: Plan) {
    this.#request = request;
    for (const planned of files) {
      const { path } = planned.shown;
      for (const name of new Set([path, shownPath(path)])) {
        this.#changed.set(name, [...(this.#changed.get(name) ?? []), planned]);
      }
    }
  }

  isChanged(path: string): boolean {
    return this.#changed.has(path);
  }

  /** By its masked path, or by that path as the model was shown it. */
  file(path: string): Promise<FileCode | undefined> {
    const code = this.#loaded.get(path) ?? this.#load(path);
    this.#loaded.set(path, code);
    return code;
  }

  async #load(path: string): Promise<FileCode | undefined> {
    const { change, mask } = this.#request;
    // A series of patches can list one path twice.
    const entries = this.#changed.get(path) ?? [];
    const last = entries.at(-1);
    if (!last) return this.#loadUnchanged(path);
    const hunks = (await Promise.all(entries.map(({ file }) => maskedHunks(file, mask)))).flat();
    const { original, file, shown } = last;
    const hasText = file.kind === "text" && file.status !== "deleted";
    const whole = hasText ? await this.#linesOf(change.readAfter(file.path)) : undefined;
    const oldPath = file.oldPath && (await mask(file.oldPath));
    return fileCode({ path: shown.path, oldPath, original, hunks, whole });
  }

  async #loadUnchanged(path: string): Promise<FileCode | undefined> {
    const { sources, mask } = this.#request;
    if (!sources || path === "") return undefined;
    // A working tree also holds files that git ignores, such as `.env`. They are not listed.
    const read = async () => ((await sources.paths()).includes(path) ? sources.read(path) : undefined);
    const whole = await this.#linesOf(read());
    return whole && fileCode({ path: await mask(path), original: undefined, hunks: [], whole });
  }

  /** The answers may be paid for by now, and a failing forge must not lose them. */
  async #linesOf(reading: Promise<Uint8Array | undefined>): Promise<string[] | "failed" | undefined> {
    const bytes = await reading.catch((error: unknown) => {
      if (error instanceof ServiceError && error.transient) this.outage = error;
      return "failed" as const;
    });
    if (bytes === "failed") return bytes;
    if (!bytes || bytes.length > LARGEST_FILE) return undefined;
    return (await this.#request.mask(decodeText(bytes))).split(/\r?\n/).map(visibleCode);
  }
}
