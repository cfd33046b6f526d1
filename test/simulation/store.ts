import { StaleWrite, type Store, type Stored } from "../../src/adapters/store/port.ts";

const PAGE = 100;
const inByteOrder = (one: string, other: string) => Buffer.compare(Buffer.from(one), Buffer.from(other));

/** What the workers share. Each operation is one indivisible step. */
export class Documents {
  readonly #stored = new Map<string, Stored>();
  #version = 0;

  get(key: string): Stored | undefined {
    return this.#stored.get(key);
  }

  put(key: string, value: unknown, expected: number | undefined): number {
    if (this.#stored.get(key)?.version !== expected) throw new StaleWrite(key);
    this.#stored.set(key, { key, version: ++this.#version, value: JSON.parse(JSON.stringify(value)) });
    return this.#version;
  }

  delete(key: string, expected: number): void {
    if (this.#stored.get(key)?.version !== expected) throw new StaleWrite(key);
    this.#stored.delete(key);
  }

  clear(): void {
    this.#stored.clear();
  }

  list(prefix: string, { after = "", limit = PAGE }: { after?: string; limit?: number } = {}) {
    const all = [...this.#stored.values()]
      .filter(({ key }) => key.startsWith(prefix) && inByteOrder(key, after) > 0)
      .sort((one, other) => inByteOrder(one.key, other.key));
    return { entries: all.slice(0, limit), next: all.length > limit ? all[limit - 1].key : undefined };
  }
}

type Carry = <T>(kind: "store read" | "store write", key: string, operation: () => T) => Promise<T>;

export function storeOn(documents: Documents, carry: Carry): Store {
  return {
    description: "in memory",
    get: (key) => carry("store read", key, () => documents.get(key)),
    put: (key, value, expected) => carry("store write", key, () => documents.put(key, value, expected)),
    delete: (key, expected) => carry("store write", key, () => documents.delete(key, expected)),
    list: (prefix, page) => carry("store read", prefix, () => documents.list(prefix, page)),
    close: async () => {},
  };
}

export const aMemoryStore = () => storeOn(new Documents(), async (_kind, _key, operation) => operation());
