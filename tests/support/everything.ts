// Starts the protocol's reference server. Over HTTP it would listen on every interface, so it is held to a free
// loopback port, which is printed.
import { type AddressInfo, Server } from "node:net";

const listen = Server.prototype.listen;
Server.prototype.listen = function (this: Server) {
  return listen.call(this, { host: "127.0.0.1", port: 0 }, () => console.log((this.address() as AddressInfo).port));
};
await import("@modelcontextprotocol/server-everything/dist/index.js");
