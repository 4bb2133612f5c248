import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ROOT, Scratch } from "../support/mm.ts";

const NAME = `mm-${Deno.build.target}`;

/** Serves a release whose `mm` is a small script, lets `spoil` change it, and installs from it. */
async function install(scratch, spoil = "") {
  scratch.write({ [`${NAME}/mm`]: "#!/bin/sh\necho mm 9.9.9\n" });
  await scratch.shell(`tar -czf ${NAME}.tar.gz ${NAME} && shasum -a 256 ${NAME}.tar.gz > SHA256SUMS; ${spoil}`);
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const path = scratch.path(url.split("/").at(-1));
    return existsSync(path) ? new Response(Deno.readFileSync(path)) : new Response(null, { status: 404 });
  });
  const command = ["sh", `${ROOT}scripts/release/install.sh`, `http://127.0.0.1:${server.addr.port}/v9/`];
  return await scratch.exec(command, { env: { MM_INSTALL_DIR: scratch.path("my bin") } });
}

Deno.test("the install script puts a checked mm in place", async () => {
  await using scratch = new Scratch({ "my bin/mm": "old" });
  const { code, stdout } = await install(scratch);
  assert.equal(code, 0);
  assert.match(stdout, /^Installed mm 9\.9\.9 as .*\nAdd .* to your PATH/);
  assert.equal((await scratch.exec([scratch.path("my bin/mm")])).stdout, "mm 9.9.9\n");
});

for (
  const [spoil, message] of [
    [`echo more >> ${NAME}.tar.gz`, /does not match its checksum/],
    [": > SHA256SUMS", /this release has no/],
    [`rm ${NAME}.tar.gz`, /could not download/],
  ]
) {
  Deno.test(`the install script keeps the old mm after: ${spoil}`, async () => {
    await using scratch = new Scratch({ "my bin/mm": "old" });
    const { code, stderr } = await install(scratch, spoil);
    assert.equal(code, 1);
    assert.match(stderr, message);
    assert.equal(scratch.read("my bin/mm"), "old");
  });
}
