#!/usr/bin/env node
// The npm package's `mm`: runs the source on the Deno from its makers' package.
// package.json lists that as optional only so that Deno, in a clone, does not install a second copy of itself.
const { spawn } = require("node:child_process");
const { join } = require("node:path");
const process = require("node:process");
const { isatty } = require("node:tty");

function fail(cause) {
  console.error(`mm: Deno could not be started: ${cause.split("\n")[0]}\nInstall mm again, without --omit=optional.`);
  process.exit(2);
}

function findDeno() {
  try {
    // This is what the package's install script does, which npm may have skipped.
    return require("deno/install_api.cjs").runInstall();
  } catch (error) {
    fail(error.message);
  }
}

const root = join(__dirname, "..");
const flags = ["-A", "--quiet", "--v8-flags=--no-liftoff", "--config", join(root, "deno.json")];
const child = spawn(findDeno(), ["run", ...flags, join(root, "main.ts"), ...process.argv.slice(2)], {
  stdio: "inherit",
  env: { ...process.env, DENO_NO_UPDATE_CHECK: "1" },
});

// A terminal sends Ctrl-C to the child itself, and a second one would mean "quit" to the agent.
process.on("SIGINT", () => isatty(0) || isatty(2) || child.kill("SIGINT"));
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));

child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
