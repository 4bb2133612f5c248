import assert from "node:assert/strict";
import { MAX_FETCH_BYTES } from "../../lib/base/limits.ts";
import { request } from "../../lib/agent/tools/download.ts";
import { isPublicAddress } from "../../lib/agent/tools/public_address.ts";
import { NEVER, toolbox } from "./toolbox.ts";

function site(respond: (url: URL, request: Request) => Response) {
  const paths: string[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    paths.push(new URL(request.url).pathname);
    return respond(new URL(request.url), request);
  });
  const { port } = server.addr;
  const host = `127.0.0.1:${port}`;
  const allow = [`fetch_content(${host})`];
  return { port, url: `http://${host}`, allow, paths, [Symbol.asyncDispose]: () => server.shutdown() };
}

const typed = (body: BodyInit, type: string, status = 200) =>
  new Response(body, { status, headers: { "content-type": type } });

Deno.test("the address rule, as a pure function", () => {
  const refused =
    "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.16.0.1 172.31.255.255 192.168.1.1 198.18.0.1 " +
    "224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fd12::1 ff02::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::a00:1 " +
    "64:ff9b::a00:1 2002:a00:1:: 2130706433 0x7f.1 nonsense";
  for (const address of refused.split(" ")) assert.equal(isPublicAddress(address), false, address);
  for (const address of ["1.1.1.1", "172.32.0.1", "2606:4700::1", "::ffff:1.1.1.1", "64:ff9b::101:101"]) {
    assert.equal(isPublicAddress(address), true, address);
  }
});

Deno.test("a local server is refused, under any spelling, unless a rule names it", async () => {
  await using web = site(() => new Response("hello"));
  await using box = await toolbox({ allow: ["*", "fetch_content"], answer: true });
  for (const host of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]) {
    assert.match(await box.output("fetch_content", { url: `http://${host}:${web.port}/` }), /private or local/, host);
  }
  assert.match(await box.output("fetch_content", { url: `file://${box.scratch.dir}` }), /http or https/);
  assert.deepEqual(web.paths, []);
  await using allowed = await toolbox({ allow: ["fetch_content(127.0.0.1)"] });
  assert.equal(await allowed.output("fetch_content", { url: web.url }), "hello");
});

Deno.test("every redirect is held to the rule, and their number is capped", async () => {
  await using other = site(() => new Response("private"));
  const targets: Record<string, string> = { "/away": other.url, "/near": "/end", "/loop": "/loop", "/odd": "data:,x" };
  await using web = site(({ pathname }) =>
    new Response("end", targets[pathname] ? { status: 302, headers: { location: targets[pathname] } } : {})
  );
  await using box = await toolbox({ allow: web.allow });
  const get = (path: string) => box.output("fetch_content", { url: web.url + path });
  assert.equal(await get("/near"), "end");
  assert.match(await get("/away"), /private or local/);
  assert.deepEqual(other.paths, []);
  assert.match(await get("/loop"), /more than 5 redirects/);
  assert.match(await get("/odd"), /no web address/);
});

Deno.test("plain HTTP goes to the address that was checked, under the page's name", async () => {
  await using web = site((_, request) => new Response(request.headers.get("host")));
  const response = await request(new URL(`http://pinned.localhost:${web.port}/`), "127.0.0.1", NEVER);
  assert.equal(await response.text(), `pinned.localhost:${web.port}`);
});

Deno.test("HTML becomes readable text", async () => {
  const html = `<html><head><style>p{}</style><script>var a</script></head><body><h1>Setup</h1><!-- draft -->
    <p>Tom &amp; Jo read <a href="more.html">more</a>.</p><pre>a\n  b</pre>
    <table><tr><th>Key</th><th>Value</th></tr><tr><td>x</td><td>1</td></tr></table>`;
  await using web = site(() => typed(html, "text/html"));
  await using box = await toolbox({ allow: web.allow });
  const text = await box.output("fetch_content", { url: `${web.url}/docs/` });
  assert.equal(text, `Setup\n\nTom & Jo read more [${web.url}/docs/more.html].\n\na\n  b\n\nKey | Value | \nx | 1 | `);
});

Deno.test("odd pages: another charset, an error, binary, too large, nested deeply, long", async () => {
  const pages: Record<string, () => Response> = {
    "/koi": () => typed(new Uint8Array([0xc4, 0xc1]), "text/plain; charset=koi8-r"),
    "/gone": () => typed("no such page", "text/plain", 404),
    "/pdf": () => typed("%PDF", "application/pdf"),
    "/huge": () => typed(new Uint8Array(MAX_FETCH_BYTES + 1), "text/plain"),
    "/deep": () => typed(`top${"<div>".repeat(20_000)}bottom`, "text/html"),
    "/lists": () => typed(`${"<ul><li>".repeat(100)}item`, "text/html"),
    "/long": () => typed(`${"a".repeat(29_000)}rest`, "text/plain"),
  };
  await using web = site(({ pathname }) => pages[pathname]());
  await using box = await toolbox({ allow: web.allow });
  const get = (path: string, offset?: number) => box.output("fetch_content", { url: web.url + path, offset });
  assert.equal(await get("/koi"), "да");
  assert.equal(await get("/gone"), "[HTTP status 404]\nno such page");
  assert.match(await get("/pdf"), /not text/);
  assert.match(await get("/huge"), /10 MiB/);
  assert.match(await get("/deep"), /nested more than 500 deep/);
  assert.equal(await get("/lists"), "item");
  assert.equal(await get("/long", Number(/offset=(\d+)/.exec(await get("/long"))![1])), "rest");
});
