// An OAuth 2 server by oidc-provider, and an API that takes its tokens. Prints a first refresh token once it listens.
import { createServer } from "node:http";
import { createRequire } from "node:module";

const found = createRequire(`${process.env.GX_PEERS}/`).resolve("oidc-provider");
const { default: Provider } = await import(found);

const port = Number(process.argv[2]);
const client = (client_id, token_endpoint_auth_method) => ({
  client_id,
  client_secret: "made-up secret:+/=%",
  token_endpoint_auth_method,
  grant_types: ["client_credentials", "authorization_code", "refresh_token"],
  redirect_uris: ["https://app.example.com/back"],
});
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [client("service:1", "client_secret_basic"), client("app", "client_secret_post")],
  features: { clientCredentials: { enabled: true } },
  scopes: ["openid", "offline_access", "read"],
  // Using a replaced token again revokes the whole grant.
  rotateRefreshToken: true,
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
});

const consent = { accountId: "account-7", clientId: "app" };
const scope = "openid offline_access";
const grant = new provider.Grant(consent);
grant.addOIDCScope(scope);
const first = { ...consent, client: await provider.Client.find("app"), grantId: await grant.save(), scope };
const refreshToken = await new provider.RefreshToken({ ...first, gty: "authorization_code" }).save();

const serveProvider = provider.callback();
createServer(async (request, response) => {
  if (!request.url.startsWith("/api/")) return serveProvider(request, response);
  const value = request.headers.authorization?.replace("Bearer ", "");
  const token = (await provider.ClientCredentials.find(value)) ?? (await provider.AccessToken.find(value));
  if (request.method === "DELETE") await token?.destroy();
  response.writeHead(token ? 200 : 401, { "content-type": "application/json" });
  response.end(JSON.stringify({ client: token?.clientId, account: token?.accountId, scope: token?.scope, token: value }));
}).listen(port, "127.0.0.1", () => console.log(`refresh token: ${refreshToken}`));
