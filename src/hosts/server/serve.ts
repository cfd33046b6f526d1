import { once } from "node:events";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import type { Address } from "../../adapters/forge/address.ts";
import { forgeFromEnv, sitesOf } from "../../adapters/forge/from-env.ts";
import { installationsOf } from "../../adapters/forge/github/app.ts";
import { appFromEnv } from "../../adapters/forge/github/driver.ts";
import { InProcessQueue } from "../../adapters/queue/in-process.ts";
import type { Queue } from "../../adapters/queue/port.ts";
import { isPostgres } from "../../adapters/store/from-env.ts";
import type { Store } from "../../adapters/store/port.ts";
import type { ConfigOption } from "../../app/config.ts";
import { HANDLERS } from "../../app/handlers.ts";
import { EXIT, type ExitCode, type Host } from "../../app/host.ts";
import { nameOf } from "../../app/local-run.ts";
import { maskFor, progress } from "../../app/output.ts";
import { withStore } from "../../app/stores.ts";
import { repositoryAddress } from "../../app/target.ts";
import { HOW_TO_ADD_A_MODEL } from "../../app/views/review.ts";
import { settingsOf } from "../../app/wiring.ts";
import { RateLimits } from "../../engine/rate-limits.ts";
import { Scheduler } from "../../engine/scheduler.ts";
import { dashboard, warmUp } from "./dashboard/app.ts";
import { guard, isReachable } from "./dashboard/guard.ts";
import { Dispatcher, freshFor } from "./dispatcher.ts";
import { Journal } from "./health/journal.ts";
import { Presence } from "./health/presence.ts";
import { listen } from "./listen.ts";
import { manifestFlow } from "./manifest.ts";
import { Repositories } from "./repositories.ts";
import { Telemetry } from "./telemetry.ts";
import { isDelivery, webhook } from "./webhook.ts";
import { worker } from "./worker.ts";

type Options = ConfigOption & { host: string; port: number; interval: number; workers: number };

type Started = {
  host: Host;
  listed: Address[];
  settings: Awaited<ReturnType<typeof settingsOf>>;
  store: Store;
  queue: Queue;
  telemetry: Telemetry;
};

/** Serves until the host asks it to stop, and then lets the running jobs end. */
export async function serve(host: Host, repositories: string[], options: Options): Promise<ExitCode> {
  const listed = await Promise.all(repositories.map((repository) => repositoryAddress(host, repository)));
  const settings = await settingsOf(host, { ...options, watch: true });
  // All repositories share one store, so a git ref is never used.
  return withStore(host, async (store) => {
    if (!settings.models) progress(host, HOW_TO_ADD_A_MODEL);
    const stop = host.stopSignal();
    const telemetry = new Telemetry(host);
    const queue = await openQueue(host.env.REEVE_STORE?.trim() ?? "");
    const started = { host, listed, settings, store, queue, telemetry };
    let server: Awaited<ReturnType<typeof listen>> | undefined;
    let presence: Presence | undefined;
    try {
      const parts = await assemble(started, options);
      presence = parts.presence;
      await presence.start();
      server = await listen(options);
      const { fetch } = routes(started, parts, server.isLoopback);
      const onOther = getRequestListener(fetch, { overrideGlobalObjects: false });
      server.answerWith((request, response) =>
        (isDelivery(request) ? parts.onDelivery : onOther)(request, response),
      );
      const onFault = (error: unknown) => void telemetry.fault("The queue failed", error);
      await queue.work(worker(parts, telemetry), { workers: options.workers, onFault });
      const fields = { url: server.url, store: store.description, queue: queue.description };
      telemetry.log.info({ ...fields, takesWebhooks: parts.secret !== undefined }, "Listening");
      // The dispatcher may be waiting for a forge, and no job should start meanwhile.
      await Promise.race([parts.dispatcher.run(stop), once(stop, "abort")]);
      telemetry.log.info("Stopping once the running jobs have ended");
      return EXIT.clear;
    } finally {
      await Promise.all([server?.close(), queue.stop(), presence?.stop()]);
    }
  });
}

/** Replicas that share a PostgreSQL store share their queue too. */
async function openQueue(store: string): Promise<Queue> {
  if (!isPostgres(store)) return new InProcessQueue();
  return (await import("../../adapters/queue/pg-boss.ts")).openPgBossQueue(store);
}

async function assemble({ host, listed, settings, store, queue, telemetry }: Started, { interval }: Options) {
  const { env, now } = host;
  const sites = sitesOf(env);
  const github = sites.find(({ hasApps }) => hasApps);
  const app = appFromEnv(env);
  const installations = app && github && installationsOf(github.url, app, env);
  const isApp = app !== undefined;
  // A token has one rate limit, and an App has one for each installation.
  const appSite = isApp && github && nameOf({ site: github, owner: "", name: "" }).site;
  const limits = new RateLimits(now, ({ site, owner }) => (site === appSite ? owner.toLowerCase() : site));
  const repositories = new Repositories({ sites, listed, installations, limits, telemetry });
  const pollMs = interval * 1000;
  const secret = env.REEVE_WEBHOOK_SECRET?.trim() || undefined;
  const freshMs = freshFor(pollMs, secret !== undefined);
  const journal = new Journal({ store, queue, telemetry, mask: settings.mask, now, freshMs });
  const presence = new Presence({
    store,
    now,
    served: () => ({ ...repositories.listing(), hasModel: settings.models !== undefined }),
    onFault: (error) => telemetry.fault("The server's list could not be stored", error),
  });
  const scheduler = new Scheduler({
    handlers: HANDLERS,
    queue: journal,
    limits,
    isServer: true,
    now,
    wire: async (repository) => ({
      ...settings,
      store,
      forge: await forgeFromEnv(repositories.addressOf(repository), env),
    }),
    onOpened({ setup }, repository) {
      repositories.adopt(repositories.addressOf(repository));
      const fields = { repository: `${repository.owner}/${repository.name}`, mode: setup.policy.mode };
      telemetry.log.info(fields, "Opened");
    },
  });
  const dispatcher = new Dispatcher({
    host,
    queue: journal,
    repositories,
    scheduler,
    telemetry,
    isApp,
    pollMs,
  });
  telemetry.watch(queue, () => repositories.all().length);
  const onDelivery = await webhook({ secret, sites, receive: dispatcher.receive, telemetry });
  return {
    onDelivery,
    scheduler,
    journal,
    presence,
    repositories,
    dispatcher,
    secret,
    siteWithoutApp: app ? undefined : github,
  };
}

function routes(
  { host, store, telemetry }: Started,
  { secret, siteWithoutApp }: Awaited<ReturnType<typeof assemble>>,
  isLoopback: boolean,
) {
  const { registry } = telemetry;
  const exposure = {
    token: host.env.REEVE_DASHBOARD_TOKEN,
    isLoopback,
    hasWebhookSecret: secret !== undefined,
  };
  const app = new Hono()
    .get("/healthz", (c) => c.json({ status: "ok" }))
    .get("/metrics", async (c) =>
      c.body(await registry.metrics(), 200, { "Content-Type": registry.contentType }),
    )
    .use(guard(exposure))
    .onError(async (error, c) => {
      await telemetry.fault("A request failed", error);
      return c.text("That failed. The server's log says why.", 500);
    });
  if (siteWithoutApp) app.route("/setup", manifestFlow({ host, site: siteWithoutApp, telemetry }));
  const pages = dashboard({ store, now: host.now, mask: maskFor(host) });
  if (isReachable(exposure)) void warmUp(pages);
  return app.route("/", pages);
}
