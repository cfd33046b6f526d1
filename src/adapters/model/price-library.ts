import { createRequire } from "node:module";
import type * as Library from "@pydantic/genai-prices";
import type { Price, Rates } from "./port.ts";

/** The library's names for Reeve's providers. */
const SELLERS = new Map([
  ["anthropic", "anthropic"],
  ["openai", "openai"],
  ["google", "google"],
  ["vertex", "google"],
  ["bedrock", "aws"],
  ["azure", "azure"],
]);

/** The library lists what Vertex asks at its global endpoint. A region costs up to a tenth more. */
const VERTEX = { global: "https://aiplatform.googleapis.com", regionalMarkup: 1.1 };

const SNAPSHOT_DATE = /[-@]\d{4}-?\d\d-?\d\d$/;
/** What tells one model's snapshots apart, and Bedrock's region. */
const EDITION =
  /[-@](\d{4}-\d\d-\d\d|\d\d-\d\d(\d\d)?|\d{3,8}|latest|preview|v\d+:\d+|v1)(?=$|[-@])|[-@]$|^[a-z-]+\.(?=[a-z]+\.)/g;

/** Its prices are in the package, and it asks for no others. It is large, so it is loaded on first use. */
const library = (): typeof Library => createRequire(import.meta.url)("@pydantic/genai-prices");

/** What `provider`, or else the service at `baseUrl`, lists for the model. */
export function lookUpPrice(provider: string, model: string, baseUrl?: string) {
  const isRegional = provider === "vertex" && !baseUrl?.startsWith(VERTEX.global);
  const listedBy = (seller: string | undefined) => {
    const entry = seller && (entryOf(seller, model) ?? entryOf(seller, model.replace(SNAPSHOT_DATE, "")));
    const price = entry && priceOf(entry, new Date(), isRegional ? VERTEX.regionalMarkup : 1);
    return entry && price ? { seller, price, contextWindow: entry.context_window } : undefined;
  };
  return listedBy(SELLERS.get(provider)) ?? listedBy(sellerAt(baseUrl));
}

function sellerAt(baseUrl = ""): string | undefined {
  if (!baseUrl.startsWith("https://") || !URL.canParse(baseUrl)) return undefined;
  const { href, origin } = new URL(baseUrl);
  const seller = library().findProvider({ providerApiUrl: href });
  // The library takes api.groq.com.example.net for Groq.
  const matched = seller && new RegExp(seller.api_pattern).exec(href)?.[0];
  return matched && !origin.slice(matched.length).includes(".") ? seller.id : undefined;
}

/** The library also matches by a name's start, which would give a new `-pro` the price of its cheaper relative. */
function entryOf(providerId: string, model: string): Library.ModelInfo | undefined {
  const entry = library().calcPrice({}, model, { providerId })?.model;
  const stem = (name: string) => name.toLowerCase().replace(EDITION, "");
  return entry && [entry.id, ...namesIn(entry.match)].map(stem).includes(stem(model)) ? entry : undefined;
}

function namesIn(match: Library.MatchLogic): string[] {
  return Object.values(match).flatMap((part) => (Array.isArray(part) ? part.flatMap(namesIn) : part));
}

/** The dearest that holds at any hour from `now` on, since a server keeps a price for as long as it runs. */
export function priceOf(
  { prices }: Pick<Library.ModelInfo, "prices">,
  now: Date,
  markup = 1,
): Price | undefined {
  const all = Array.isArray(prices) ? prices : [{ prices }];
  const current = all.findLastIndex(
    ({ constraint }) =>
      !constraint || (constraint.type === "start_date" && new Date(constraint.start_date) <= now),
  );
  const lists = all.slice(Math.max(current, 0)).map((each) => each.prices);
  // A fee for each request is no price by the token.
  if (lists.some((list) => !list.input_mtok || !list.output_mtok || list.requests_kcount)) return undefined;

  const starts = lists
    .flatMap((list) => Object.values(list))
    .flatMap((rate) => (typeof rate === "object" ? rate.tiers.map(({ start }) => start) : []));
  const long = starts.length > 0 && {
    above: Math.min(...starts),
    ...dearestOf(lists, { isLong: true, markup }),
  };
  return { ...dearestOf(lists, { isLong: false, markup }), ...(long && { long }) };
}

function dearestOf(
  lists: Library.ModelPrice[],
  { isLong, markup }: { isLong: boolean; markup: number },
): Rates {
  const dearest = (pick: (list: Library.ModelPrice) => Library.ModelPrice[string]) =>
    markup *
    Math.max(
      ...lists.flatMap((list) => {
        const rate = pick(list) ?? 0;
        return typeof rate === "number"
          ? rate
          : [rate.base, ...(isLong ? rate.tiers.map(({ price }) => price) : [])];
      }),
    );
  const cacheWrite = dearest((list) => list.cache_write_mtok);
  return {
    input: dearest((list) => list.input_mtok),
    output: Math.max(
      dearest((list) => list.output_mtok),
      dearest((list) => list.output_reasoning_mtok),
    ),
    cachedInput: dearest((list) => list.cache_read_mtok ?? list.input_mtok),
    ...(cacheWrite > 0 && { cacheWrite }),
  };
}
