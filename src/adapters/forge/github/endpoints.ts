import { UsageError } from "../../../domain/errors.ts";

export type Endpoints = {
  rest: string;
  graphql: string;
  /** Host and port of the web interface. */
  host: string;
  /** Whether the host limits how fast content may be created. Enterprise Server does not. */
  pacesWrites: boolean;
};

export function endpointsOf(apiUrl: string): Endpoints {
  const url = URL.canParse(apiUrl) ? new URL(apiUrl) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") {
    throw new UsageError({
      place: "GITHUB_API_URL",
      problem: "this is not an http or https address",
      cure: "Use https://api.github.com, or https://HOST/api/v3 for Enterprise Server.",
    });
  }
  const rest = [url.origin, ...url.pathname.split("/").filter(Boolean)].join("/");
  const isServer = rest.endsWith("/api/v3");
  return {
    rest,
    graphql: isServer ? rest.replace(/v3$/, "graphql") : `${rest}/graphql`,
    host: isServer ? url.host : url.host.replace(/^api\./, ""),
    pacesWrites: url.hostname === "api.github.com" || url.hostname.endsWith(".ghe.com"),
  };
}
