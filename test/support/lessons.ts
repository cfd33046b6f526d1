import type { Lesson } from "../../src/lessons/record.ts";

type Differences = Partial<Omit<Lesson, "source"> & Pick<Lesson["source"], "how">>;

export function aLesson({ how = "remember", ...rest }: Differences = {}): Lesson {
  return {
    id: "0a1b2c3d",
    text: "We never want comments about missing docstrings.",
    paths: [],
    about: [],
    source: {
      by: "maintainer",
      at: "2027-01-04T10:00:00Z",
      url: "https://forge.test/acme/widgets/pull/7#c1",
      how,
    },
    ...rest,
  };
}
