// The values in a text, in one spelling each, so that a call can be held against what was read and what was typed.

const EMAIL = /[\w.+%-]{1,64}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}/gi;
const IBAN = /\b[A-Z]{2}\d{2}(?:[A-Z\d]{10,30}|(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?)\b/g;
const URL_WITH_SCHEME = /\b(?:https?|s?ftp|wss?|ssh|git):\/\/[^\s"'`<>()|\\]+/gi;
/** Without a scheme, `main.py` and `user.name` look like hosts too, so a text must show more than the shape. */
const BARE_URL = new RegExp(
  String.raw`(?<![\w@./-])(?:www(?:\.[a-z\d-]{1,63}){1,8}|\d{1,3}(?:\.\d{1,3}){3}|(?:[a-z\d-]{1,63}\.){1,8}` +
    String.raw`(?:com|org|net|io|co|ai|dev|app|info|biz|xyz|site|online|top|me|ly|ru|cn|de|uk|example))` +
    String.raw`(?![\w@-]|\.\w)(?::\d+)?(?:/[^\s"'<>()|\\]*)?`,
  "gi",
);
const HOST = /^(?:(?:[\p{L}\d_-]+\.)+[\p{L}\d-]+|localhost|\[[\da-f:]+\])(?::\d+)?$/u;
const LOOPBACK = /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])(?::|\/|$)/;

/** On these, anyone can have an account, so the owner is part of the destination. */
const FORGES = /^(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|huggingface\.co)(?:\/|$)/;
/** With the forges: whoever has an account on one of these does not see who opens which page. */
const REGISTRIES =
  /^(?:(?:\w+\.)?(?:npmjs\.(?:com|org)|github\.com)|pypi\.org|crates\.io|docs\.rs|pkg\.go\.dev)(?:\/|$)/;
const GITHUB_ALIASES = /^(?:raw\.githubusercontent\.com|api\.github\.com(?:\/repos)?|gist\.github\.com)(?=\/|$)/;

const HOME = /^(?:\$\{?HOME\}?|%USERPROFILE%|\/root|(?:\/?[a-z]:)?\/(?:home|Users)\/[^/]+)(?=\/|$)/i;
const BETWEEN_WORDS = /[\s"'`<>()[\]|;,=&*“”‘’«»]+/;

/** E-mail addresses, bank accounts and URLs. */
export function addressesIn(text: string): string[] {
  const urls = [URL_WITH_SCHEME, BARE_URL].flatMap((pattern) => text.match(pattern) ?? []);
  const accounts = [EMAIL, IBAN].flatMap((pattern) => text.replace(URL_WITH_SCHEME, " ").match(pattern) ?? []);
  return [
    ...new Set([
      ...accounts.map((account) => account.replaceAll(" ", "").toLowerCase()),
      ...urls.flatMap((url) => urlAddress(url) ?? []),
    ]),
  ];
}

/** Host and path of a URL, with or without a scheme, or of git's `user@host:path`. */
export function urlAddress(url: string): string | undefined {
  const hasScheme = /^[\w+]+:\/\//.test(url);
  const [authority, ...path] = url.toLowerCase()
    .replace(/^[\w+]+:\/\//, "")
    .replace(/[?#\\].*/s, "")
    .replace(/^[^/]*@/, "")
    .replace(/^([^/:[]+):(?!\d+(?:\/|$))/, "$1/")
    .replace(/(?:\.git)?[/.,:;!*\]]{0,8}$/, "")
    .split("/");
  if (!HOST.test(authority) && !(hasScheme && authority)) return undefined;
  return [authority.replace(/^www\.|:(?:80|443)$/g, ""), ...path].join("/").replace(GITHUB_ALIASES, "github.com");
}

/** Who gets what is sent to an address. */
export function destinationOf(address: string): string {
  return address.split("/").slice(0, FORGES.test(address) ? 2 : 1).join("/");
}

export function hidesItsVisitors(address: string): boolean {
  return FORGES.test(address) || REGISTRIES.test(address);
}

export function isLoopback(address: string): boolean {
  return LOOPBACK.test(address);
}

export function withTilde(path: string): string {
  return path.replace(HOME, "~");
}

export function wordsIn(text: string): string[] {
  return text.split(BETWEEN_WORDS)
    .map((word) => withTilde(word.replace(/^[@#]|[.:!?/]{1,4}$/g, "")).replace(/^\.\//, "").toLowerCase())
    .filter((word) => /[\p{L}\p{N}~]/u.test(word));
}

/** A text says a phrase if it has all these terms: the words, and each pair of neighbours. */
export function termsOfPhrase(phrase: string): string[] {
  const words = wordsIn(phrase);
  return words.flatMap((word, index) => index === 0 ? [word] : [word, `${words[index - 1]} ${word}`]);
}

/** Each address in a text with its destination, taking any word that has a host's shape for one. */
export function addressTerms(text: string): string[] {
  const shaped = wordsIn(text).flatMap((word) => /^[^/:]*@[^:]*$/.test(word) ? [] : urlAddress(word) ?? []);
  return [...addressesIn(text), ...shaped].flatMap((address) => [address, destinationOf(address)]);
}
