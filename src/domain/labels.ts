/** Forges ignore letter case in a label's name. */
export function hasLabel(labels: readonly string[], name: string): boolean {
  return labels.some((label) => label.toLowerCase() === name.toLowerCase());
}

/** A policy's list of labels, in which a name after `!` is an exception. */
export function splitLabelList(list: readonly string[]): { wanted: string[]; excepted: string[] } {
  return {
    wanted: list.filter((name) => !name.startsWith("!")),
    excepted: list.filter((name) => name.startsWith("!")).map((name) => name.slice(1)),
  };
}
