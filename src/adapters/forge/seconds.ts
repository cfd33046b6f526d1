const secondOf = (time: string) => Math.floor(Date.parse(time) / 1000);

/** Forges keep whole seconds. True also when either time cannot be read. */
export const isInOrAfterSecond = (time: string, other: string) => !(secondOf(time) < secondOf(other));
