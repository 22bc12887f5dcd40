// Connects the official TypeScript client from a bare URL. It prints where the browser must go, and reads a line with
// where the browser arrived. After one more line it calls again, by when the test has let the access token expire.
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const [url, redirectUrl] = process.argv.slice(2);
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "TypeScript client", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
  redirectToAuthorization: (address) => console.log(address.href),
};
for (const name of ["ClientInformation", "Tokens", "CodeVerifier", "DiscoveryState"]) {
  authProvider[`save${name}`] = (value) => void (kept[name] = value);
  authProvider[name[0].toLowerCase() + name.slice(1)] = () => kept[name];
}
const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const newClient = () => new Client({ name: "test", version: "1" });

const first = newTransport();
await newClient()
  .connect(first)
  .catch((error) => error instanceof UnauthorizedError || Promise.reject(error));
await first.finishAuth(new URL((await lines.next()).value).searchParams);

const client = newClient();
await client.connect(newTransport());
do {
  const { structuredContent } = await client.callTool({ name: "whoami", arguments: {} });
  console.log(structuredContent.current_user.handle, kept.Tokens.refresh_token);
} while (!(await lines.next()).done);
await client.close();
