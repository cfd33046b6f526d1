import type { Health } from "../read/health.ts";
import type { KnownRepository, Records } from "../read/records.ts";
import type { Search } from "../read/search.ts";
import type { Content, Frame } from "./layout.ts";

export type PageRequest = {
  records: Records;
  /** The one that was chosen, or else all that are served. */
  repositories: KnownRepository[];
  health: Health;
  now: Date;
  page: string | undefined;
  /** The parameters of the address, as a stranger may have typed them. */
  query: Record<string, string | undefined>;
  number: number;
  search: Search;
};

/** Reading and rendering are apart, so that every text is cleaned in between. */
export type Page<Data extends object> = {
  section: Frame["section"];
  /** It shows findings and comments, which are cut short nowhere. */
  showsWholeTexts?: true;
  /** Plain data, and no more than is shown. Undefined: there is no such page. */
  read(request: PageRequest): Promise<Data | undefined>;
  render(data: Data, frame: Frame): Content;
};

/** Thrown by a page's `read`, to send the browser to another page. */
export class Redirect extends Error {
  readonly address: string;

  constructor(address: string) {
    super(`See ${address}`);
    this.address = address;
  }
}
