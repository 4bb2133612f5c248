// Who may ask. Without a token that is any program on this machine, but no web page that its user has open.
import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { refusal } from "./refusal.ts";

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

export function guard(token: string | undefined): MiddlewareHandler {
  const digest = (text: string): Uint8Array => createHash("sha256").update(text).digest();
  const expected = token === undefined ? undefined : digest(token);
  return async ({ req }, next) => {
    const { host = "", origin, authorization = "" } = req.header();
    if (origin !== undefined && origin.replace(/^https?:\/\//, "") !== host) {
      throw refusal(403, "requests from web pages are refused");
    }
    // A page can point its own name at 127.0.0.1, but it cannot know the token. With one, any name will do.
    if (!expected && !isLoopback(host.replace(/:\d+$/, ""))) {
      throw refusal(403, "the Host is not this machine; to serve under another name, set MM_SERVE_TOKEN");
    }
    const given = /^bearer +(.*)$/i.exec(authorization)?.[1] ?? "";
    if (expected && req.path !== "/health" && !timingSafeEqual(digest(given), expected)) {
      throw refusal(401, "this server needs its token, as Authorization: Bearer TOKEN");
    }
    await next();
  };
}
