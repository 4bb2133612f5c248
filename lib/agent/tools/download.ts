// One page from the web, with every hop held to the address rule.
import { lookup } from "node:dns/promises";
import { UserError } from "../../base/errors.ts";
import { fetchFailure } from "../../base/fetch_failure.ts";
import { MAX_FETCH_BYTES } from "../../base/limits.ts";
import { readAll } from "../../base/streams.ts";
import { VERSION } from "../../base/version.ts";
import { isPublicAddress } from "./public_address.ts";

export interface Download {
  url: URL;
  status: number;
  contentType: string;
  bytes: Uint8Array;
}

const MOST_REDIRECTS = 5;
const HEADERS = { "user-agent": `mm/${VERSION}`, accept: "text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5" };

/** `mayBePrivate` is asked about `host:port`. */
export async function download(
  url: URL,
  mayBePrivate: (host: string) => boolean,
  signal: AbortSignal,
): Promise<Download> {
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const ip = mayBePrivate(hostAndPort(url)) ? undefined : await publicAddressOf(url);
    const response = await request(url, ip, signal)
      .catch((error) => Promise.reject(new UserError(`could not reach ${url.host}: ${fetchFailure(error)}`)));
    const { status, headers, body } = response;
    const location = status >= 300 && status < 400 && headers.get("location");
    if (!location) {
      const bytes = body ? await readAll(body, MAX_FETCH_BYTES, "the page") : new Uint8Array();
      return { url, status, contentType: headers.get("content-type") ?? "", bytes };
    }
    await body?.cancel();
    url = webUrl(location, url);
  }
  throw new UserError(`more than ${MOST_REDIRECTS} redirects`);
}

export function hostAndPort({ hostname, port, protocol }: URL): string {
  return `${hostname}:${port || (protocol === "https:" ? "443" : "80")}`;
}

/** Whether a host is private by its very name. Looking a name up would already tell it to a server. */
export function isPlainlyPrivate({ hostname }: URL): boolean {
  return hostname === "localhost" ||
    /^(\[|[\d.]+$)/.test(hostname) && !isPublicAddress(hostname.replace(/^\[|\]$/g, ""));
}

export function webUrl(address: string, base?: URL): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new UserError(base ? "the page redirects to something that is no web address" : "give an http or https URL");
}

async function publicAddressOf({ hostname, host }: URL): Promise<string> {
  const name = hostname.replace(/^\[|\]$/g, "");
  const found = await lookup(name, { all: true }).catch(() => []);
  if (found.length === 0) throw new UserError(`could not find the host ${hostname}`);
  if (!found.every(({ address }) => isPublicAddress(address))) {
    throw new UserError(
      `refused: ${host} is a private or local address. The user can add fetch_content(${host}) to allow in the agent file.`,
    );
  }
  return (found.find(({ family }) => family === 4) ?? found[0]).address;
}

let hostSettingClient: Deno.HttpClient | undefined;

/** Plain HTTP goes to the very address that was checked, since a name may resolve differently a second time. */
export function request(url: URL, ip: string | undefined, signal: AbortSignal): Promise<Response> {
  const options = { headers: HEADERS, redirect: "manual", signal } as const;
  // With HTTPS the certificate does that job. Deno 1 cannot set the Host header.
  if (!ip || url.protocol === "https:" || !Deno.createHttpClient) return fetch(url, options);
  const pinned = Object.assign(new URL(url), { hostname: ip.includes(":") ? `[${ip}]` : ip });
  hostSettingClient ??= Deno.createHttpClient({ allowHost: true });
  return fetch(pinned, { ...options, headers: { ...HEADERS, host: url.host }, client: hostSettingClient });
}
