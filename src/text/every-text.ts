/** A copy with every text changed, at any depth, so that no field added later can be forgotten. */
export async function withEveryText<T extends object>(
  data: T,
  change: (text: string) => Promise<string>,
): Promise<T> {
  const copy = structuredClone(data);
  const done = new Map<string, string>();
  const objects = new Set<object>([copy]);
  for (const object of objects) {
    for (const [key, value] of Object.entries(object)) {
      if (typeof value === "object" && value !== null) objects.add(value);
      if (typeof value !== "string") continue;
      if (!done.has(value)) done.set(value, await change(value));
      Reflect.set(object, key, done.get(value));
    }
  }
  return copy;
}
