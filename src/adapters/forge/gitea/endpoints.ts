import { badSetting } from "../../../domain/env.ts";

/** From the address of Gitea's home page, or of its API. */
export function endpointsOf(address: string) {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    const cure = "Give the address of Gitea's home page, such as https://gitea.example.com.";
    throw badSetting("GITEA_URL", "not an http or https address", cure);
  }
  const { origin, host, pathname } = new URL(address);
  const pathPrefix = pathname.replace(/\/+/g, "/").replace(/(\/api\/v1)?\/?$/, "");
  return { host, pathPrefix, home: origin + pathPrefix, api: `${origin}${pathPrefix}/api/v1` };
}
