import { inWords } from "../../../../domain/condition.ts";
import { waiting, whyAside } from "../../../../pulls/train/place.ts";
import { type Line, TRAINS, Trains } from "../../../../pulls/train/record.ts";
import { type Item, pullAt } from "./items.ts";
import { nameOf, type Records, type Repository } from "./records.ts";

/** `aboard` has not merged yet, and `landed` has. */
export type Place = "aboard" | "landed" | "waiting" | "aside";
export type Rider = {
  repository: Repository;
  target: string;
  number: number;
  place: Place;
  position: number;
  why?: string;
  url?: string | undefined;
};
export type Named = Pick<Item, "title" | "url">;

export async function linesIn(records: Records, repositories: Repository[]) {
  const all: { repository: Repository; line: Line }[] = [];
  for (const repository of repositories.map(nameOf)) {
    const record = await records.get(`${repository.scope}/${TRAINS}`, Trains);
    for (const line of record?.lines ?? []) all.push({ repository, line });
  }
  return all;
}

/** The train's cars, then those set aside, then those in line. */
export function ridersOf(repository: Repository, line: Line): Rider[] {
  const { target, train, aside } = line;
  const rider = (place: Place, { number }: { number: number }, index: number) => ({
    repository,
    target,
    number,
    place,
    position: index + 1,
  });
  return [
    ...(train?.cars ?? []).map((car, index) =>
      rider(index < (train?.landed ?? 0) ? "landed" : "aboard", car, index),
    ),
    ...aside.map((one, index) => {
      const condition = whyAside(one, target);
      return { ...rider("aside", one, index), why: inWords(condition), url: condition.url };
    }),
    ...waiting(line).map((ticket, index) => rider("waiting", ticket, index)),
  ];
}

/** Undefined if its record cannot be read. */
export async function named(
  records: Records,
  repository: Repository,
  number: number,
): Promise<Named | undefined> {
  const pull = await pullAt({ records, repositories: [repository], number });
  return pull && { title: pull.title, url: pull.url };
}
