import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { TLSSocket } from "node:tls";
import { onTestFinished } from "vitest";
import { aFolder } from "./git.ts";

export const PROXY_PASSWORD = "dummy/word#1";

/** An authority of one certificate, which vouches for itself under every name in corp.test. */
function anAuthority() {
  const cwd = aFolder();
  const command =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -pkeyopt ec_param_enc:named_curve -nodes -keyout key.pem -out cert.pem -subj /CN=corp.test -addext subjectAltName=DNS:*.corp.test";
  execFileSync("openssl", command.split(" "), { cwd, stdio: "pipe" });
  const file = join(cwd, "cert.pem");
  return { file, cert: readFileSync(file), key: readFileSync(join(cwd, "key.pem")) };
}

/**
 * A company's proxy. It wants a login, opens tunnels only to port 443, and ends their TLS itself. It reaches
 * only `hosts`, made-up names for servers on loopback. A name with no server makes it hang up.
 */
export async function aProxy(hosts: Record<string, string | null>) {
  const { file, ...identity } = anAuthority();
  const asked: string[] = [];
  const refusalOf = ({ headers, method, url }: IncomingMessage, host: string) => {
    asked.push(`${method} ${url}`);
    if (headers["proxy-authorization"] !== `Basic ${btoa(`reeve:${PROXY_PASSWORD}`)}`) return 407;
    return host in hosts ? undefined : 403;
  };
  const server = createServer((incoming, outgoing) => {
    const { hostname, pathname, search } = new URL(incoming.url ?? "");
    const refusal = refusalOf(incoming, hostname);
    if (refusal)
      return outgoing.writeHead(refusal, { "content-type": "text/html" }).end("<html>Refused</html>");
    const { method, headers } = incoming;
    const onward = request(hosts[hostname] + pathname + search, { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    return incoming.pipe(onward);
  }).on("connect", (incoming, socket) => {
    const host = incoming.url?.replace(/:443$/, "") ?? "";
    const [refusal, target] = [refusalOf(incoming, host), hosts[host]];
    socket.on("error", () => {});
    if (refusal || !target) return socket.end(refusal ? `HTTP/1.1 ${refusal} Refused\r\n\r\n` : "");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const inside = new TLSSocket(socket, { isServer: true, ...identity });
    return pipeline(inside, connect(Number(new URL(target).port), "127.0.0.1"), inside, () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const place = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `http://reeve:${encodeURIComponent(PROXY_PASSWORD)}@${place}`;
  return { place, asked, env: { HTTPS_PROXY: url, HTTP_PROXY: url, NODE_EXTRA_CA_CERTS: file } };
}
