import { type Context, Hono } from "hono";
import type { Store } from "../../../adapters/store/port.ts";
import { messageOf } from "../../../domain/errors.ts";
import { withEveryText } from "../../../text/every-text.ts";
import { codePointName, revealInvisible } from "../../../text/invisible.ts";
import type { Mask } from "../../../text/secrets.ts";
import { clip } from "../../../text/words.ts";
import { type Frame, ICON, layout, notice } from "./pages/layout.ts";
import { type Page, Redirect } from "./pages/page.ts";
import { SECTIONS } from "./pages/sections.ts";
import { readHealth, UNKNOWN_HEALTH } from "./read/health.ts";
import { nameOf, Records } from "./read/records.ts";
import { createSearch, type Search } from "./read/search.ts";
import { ROUTES } from "./routes.ts";
import { STYLE } from "./style.ts";

type Sources = { store: Store; now: () => Date; mask: Mask };

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
  "X-Robots-Tag": "noindex",
};
const LONGEST_TEXT = 1_000;
/** More than a forge takes in a comment. */
const LONGEST_WHOLE_TEXT = 100_000;
const CONTROL = /(?![\t\n\r])\p{Cc}/gu;

/** The pages, to be mounted at the root behind `guard`. They read the store, and never the forge. */
export function dashboard(sources: Sources): Hono {
  const app = new Hono();
  const search = createSearch(sources.mask);
  for (const [path, page] of Object.entries(ROUTES)) app.get(path, (c) => respond(c, page, sources, search));
  const asset = (type: string, body: string) => (c: Context) =>
    c.body(body, 200, { ...HEADERS, "Content-Type": type });
  return app
    .get("/dashboard.css", asset("text/css; charset=utf-8", STYLE))
    .get("/dashboard.svg", asset("image/svg+xml", ICON));
}

/** Reads what the lists keep in memory, so that the first view after a start need not. A fault is left for that view to show. */
export async function warmUp(pages: Hono): Promise<void> {
  for (const address of [...Object.keys(SECTIONS), "/pulls?state=all"]) await pages.request(address);
}

async function respond(c: Context, page: Page<object>, { store, mask, now: clock }: Sources, search: Search) {
  const shown = async (text: string) =>
    clip(
      revealInvisible(await mask(text)).replace(CONTROL, (char) => `<${codePointName(char)}>`),
      page.showsWholeTexts ? LONGEST_WHOLE_TEXT : LONGEST_TEXT,
    );
  const now = clock();
  const bare: Frame = {
    section: page.section,
    repositories: [],
    chosen: undefined,
    unreadable: [],
    health: UNKNOWN_HEALTH,
    now,
  };
  try {
    const records = new Records(store);
    const all = await records.repositories();
    const scope = c.req.query("repo");
    const chosen = all.find((one) => one.scope === scope);
    const health = await readHealth(records, all, chosen, now);
    const left = new Set(health.left.map((one) => one.scope));
    const request = {
      health,
      records,
      repositories: chosen ? [chosen] : all.filter((one) => !left.has(one.scope)),
      now,
      page: c.req.query("page"),
      query: c.req.query(),
      search,
      number: Number(c.req.param("number")),
    };
    const found = scope === undefined || chosen ? await page.read(request) : undefined;
    const about = {
      ...bare,
      health,
      repositories: all.map(nameOf),
      chosen: chosen && nameOf(chosen),
      unreadable: [...records.unreadable],
    };
    // All that a page shows passes through here.
    const { frame, data } = await withEveryText({ frame: about, data: found }, shown);
    if (data) return c.html(layout(frame, page.render(data, frame)), 200, HEADERS);
    return c.html(
      layout(frame, notice("Not found", "The store holds no readable record of that.")),
      404,
      HEADERS,
    );
  } catch (error) {
    if (error instanceof Redirect) return c.body(null, 303, { ...HEADERS, Location: error.address });
    return c.html(
      layout(bare, notice("The store could not be read", await shown(messageOf(error)))),
      503,
      HEADERS,
    );
  }
}
