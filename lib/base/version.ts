/** A test holds this equal to the version in deno.json and package.json. */
export const VERSION = "0.1.0";
