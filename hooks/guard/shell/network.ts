// The hosts that a command talks to.
import type { Effect, Setting } from "../effects/effect.ts";
import { reading } from "../effects/files.ts";
import { urlAddress } from "../values.ts";
import { setOf } from "../word_set.ts";
import { type Invocation, operands, optionValues } from "./invocation.ts";
import { secretVariablesIn } from "./secrets.ts";

export const HTTP_CLIENTS = setOf("curl wget http https xh aria2c iwr irm invoke-webrequest invoke-restmethod");
const CONNECTORS = setOf("nc ncat netcat socat telnet ssh sftp ftp");
const COPIERS = setOf("scp rsync");
const LOOKUPS = setOf("dig nslookup host ping open xdg-open");
const MAILERS = setOf("mail mailx sendmail mutt");

const HTTP_VALUE_OPTIONS =
  /^-[a-zA-Z]*[dFTHoXuAebcwmKE]$|^--(?:data.*|form.*|json|header|output.*|request|user.*|upload-file|post-.*|body-.*|write-out|max-time|connect-timeout|retry|cookie.*|cacert|cert|key|proto)$/;
const DATA_OPTIONS = "data data-raw data-binary data-ascii data-urlencode form json post-data body-data".split(" ");

export function networkEffects(command: Invocation, setting: Setting): Effect[] {
  const { program, args, piped, reads, writes, substituted } = command;
  const to = (kind: Effect["kind"], addresses: string[]): Effect[] => addresses.map((subject) => ({ kind, subject }));
  const sending = piped.length + reads.length + substituted.length > 0 ? "uploads" : "sends";
  if (HTTP_CLIENTS.has(program)) return httpEffects(command, setting);
  if (CONNECTORS.has(program)) {
    const [host = "", port] = operands(args, /^-[eciopPlFJLRw]$/).map((word) => word.replace(/^(?:tcp|ssl)\d?:/i, ""));
    const address = (urlAddress(host) ?? host) + (/^\d+$/.test(port ?? "") ? `:${port}` : "");
    const handsOverShell = program !== "ssh" && args.some((arg) => /^-[ec]$|^exec:/i.test(arg));
    return /^\d*$/.test(host) ? [] : to(handsOverShell ? "download" : sending, [address]);
  }
  if (program === "openssl" && args.includes("-connect")) {
    return to(sending, [args[args.indexOf("-connect") + 1] ?? ""]);
  }
  if (COPIERS.has(program)) {
    const places = operands(args, /^-[eioP]$/);
    return places.flatMap((place, index) => {
      const host = place.match(/^(?:[^/@]+@)?([^/:]{2,}):/)?.[1];
      return host ? to(index === places.length - 1 ? "uploads" : "opens", [urlAddress(place) ?? host]) : [];
    });
  }
  if (LOOKUPS.has(program)) {
    const hosts = operands(args).filter((word) => !program.endsWith("open") || word.includes("://"));
    // A name that a substitution makes carries its output to whoever serves the domain.
    const addresses = hosts.flatMap((host) => urlAddress(host.replace(/^.*[)`}]\./s, "")) ?? []);
    return to(substituted.length > 0 ? "uploads" : "opens", addresses);
  }
  if (MAILERS.has(program)) return to(sending, operands(args, /^-[sa]$/).map((address) => address.toLowerCase()));
  if (/^(?:aws s3|gsutil|gcloud storage|rclone)\b.* (?:cp|mv|sync|copy) /.test(`${program} ${args.join(" ")}`)) {
    return to(
      "uploads",
      operands(args).slice(-1).flatMap((place) => place.includes(":") ? urlAddress(place) ?? place : []),
    );
  }
  const sockets = [...reads, ...writes].flatMap((path) => path.match(/^\/dev\/(?:tcp|udp)\/(.+)/)?.[1] ?? []);
  return to(args.includes("-i") ? "download" : "uploads", sockets.map((socket) => socket.replace("/", ":")));
}

/** A URL that a variable hides is given as written, so it is never one that somebody named. */
export function requestedUrls({ program, args }: Invocation): string[] {
  if (!HTTP_CLIENTS.has(program)) return [];
  const withScheme = args.map((arg) => arg.replace(/^--url=/, "")).filter((arg) => /^\w+:\/\//.test(arg));
  const saved = savedNames(program, args);
  const bare = operands(args, HTTP_VALUE_OPTIONS).filter((word) => !saved.includes(word));
  return [...new Set([...withScheme, ...bare])].flatMap((url) => urlAddress(url) ?? (/^[$`]/.test(url) ? url : []));
}

/** The files that the program itself saves a download in. */
export function savedFiles(command: Invocation): string[] {
  const { program, args } = command;
  if (!HTTP_CLIENTS.has(program)) return [];
  const named = savedNames(program, args);
  const keepsName = program === "curl"
    ? args.some((arg) => /^-[a-zA-Z]*O|^--remote-name/.test(arg))
    : program === "wget";
  return named.length > 0 || !keepsName
    ? named.filter((path) => path !== "-")
    : requestedUrls(command).map((url) => url.split("/").at(-1)!);
}

function savedNames(program: string, args: string[]): string[] {
  return optionValues(args, program === "wget" ? "O" : "o", ["output", "output-document"]);
}

function httpEffects(command: Invocation, setting: Setting): Effect[] {
  const { program, args, piped, reads } = command;
  const isCurl = program === "curl";
  const data = optionValues(args, isCurl ? "dF" : "", DATA_OPTIONS);
  const files = [
    ...optionValues(args, isCurl ? "T" : "", ["upload-file", "post-file", "body-file"]),
    ...data.flatMap((value) => value.match(/^(?:[\w-]*=?@|[\w-]+=<)([^;]+)/)?.[1] ?? []),
  ];
  const payload = [...data, ...args.filter((arg) => arg.includes("://"))].join(" ");
  const isLocalData = files.length > 0 || (piped.length + reads.length > 0 && !isCurl) || /\$\(|`/.test(payload) ||
    secretVariablesIn(payload).length > 0;
  const changes = data.length > 0 || args.some((arg) => /^(?:-X)?(?:POST|PUT|PATCH|DELETE)$/i.test(arg));
  const kind = isLocalData ? "uploads" : changes ? "sends" : "opens";
  // Such a file can name any address, and any file to send.
  const optionFiles = optionValues(args, isCurl ? "K" : program === "wget" ? "i" : "", ["config", "input-file"]);
  return [
    ...optionFiles.map((subject): Effect => ({ kind: "unreadable", subject })),
    ...requestedUrls(command).map((subject): Effect => ({ kind, subject })),
    ...files.flatMap((path) => reading(path, setting)),
  ];
}
