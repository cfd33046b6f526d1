import { StaleWrite, type Store, type Stored } from "../adapters/store/port.ts";

/** Takes what the loop's steps write during a replay, such as trust and spend, and is then forgotten. */
export function scratchStore(): Store {
  const documents = new Map<string, Stored>();
  const expect = (key: string, version: number | undefined) => {
    if (documents.get(key)?.version !== version) throw new StaleWrite(key);
  };
  return {
    description: "a replay's own, in memory",
    get: async (key) => documents.get(key),
    async put(key, value, expected) {
      expect(key, expected);
      const version = (expected ?? 0) + 1;
      documents.set(key, { key, version, value });
      return version;
    },
    async delete(key, expected) {
      expect(key, expected);
      documents.delete(key);
    },
    async list(prefix, { after = "" } = {}) {
      const entries = [...documents.values()].filter(({ key }) => key.startsWith(prefix) && key > after);
      return { entries: entries.sort((one, other) => (one.key < other.key ? -1 : 1)), next: undefined };
    },
    close: async () => {},
  };
}
