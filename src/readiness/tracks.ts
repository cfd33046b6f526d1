import { type Account, isSameAccount } from "../domain/account.ts";
import { bySpeaker, type Heard, hear, type Reader, type Remark, timeOf } from "./remarks.ts";

/** The newest of some bots' remarks that judges anything and is `wanted`. Older ones are never read. */
export function lastWord(
  remarks: Remark[],
  read: Reader,
  wanted: (heard: Heard) => boolean = () => true,
): Heard | undefined {
  for (const remark of remarks.toReversed()) {
    const heard = hear(remark, "ci", read);
    if (!heard.reading.isNotice && wanted(heard)) return heard;
  }
  return undefined;
}

/**
 * People's blocking and unsure remarks that their writers have not since taken back. The pull request's
 * author describes problems in order to fix them, so from the author only a plain hold counts.
 */
export function standingConcerns(remarks: Heard[], pullAuthor: Account | null): Heard[] {
  return bySpeaker(remarks).flatMap((own) => {
    const standing: Heard[] = [];
    let releasedAt = Number.NEGATIVE_INFINITY;
    for (const heard of own.toReversed()) {
      const { verdict, isHold, isRelease } = heard.reading;
      const isConcern = isHold || (verdict !== "clear" && !isSameAccount(heard.author, pullAuthor));
      if (isConcern && timeOf(heard.at) > releasedAt) standing.push(isHold ? asBlocking(heard) : heard);
      // Mending a typo in an old approval takes back nothing that was said since.
      if (isRelease) releasedAt = Math.max(releasedAt, timeOf(heard.writtenAt));
    }
    return standing.reverse();
  });
}

function asBlocking(heard: Heard): Heard {
  return { ...heard, reading: { ...heard.reading, verdict: "blocking" } };
}
