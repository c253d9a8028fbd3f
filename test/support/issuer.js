// A real OpenID provider on loopback, with the device flow. The user's part in the browser is played through its models.
import { once } from 'node:events';
import http from 'node:http';
import Provider from 'oidc-provider';
import { onTestFinished } from 'vitest';

export async function startIssuer() {
  const server = http.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const client = {
    client_id: 'oaw',
    token_endpoint_auth_method: 'none',
    grant_types: ['urn:ietf:params:oauth:grant-type:device_code', 'refresh_token'],
    response_types: [],
    redirect_uris: [],
  };
  const provider = new Provider(url, { clients: [client], features: { deviceFlow: { enabled: true } } });
  // Otherwise a client waits five seconds before it first asks.
  provider.use(async (context, next) => {
    await next();
    if (context.body?.device_code) context.body.interval = 0.1;
  });
  server.on('request', provider.callback());

  const issued = { AccessToken: [], RefreshToken: [] };
  provider.on('access_token.saved', (token) => issued.AccessToken.push(token));
  provider.on('refresh_token.saved', (token) => issued.RefreshToken.push(token));
  return {
    url,
    get renewals() {
      return issued.AccessToken.length - 1;
    },
    accepts: async (token) => Boolean(await provider.AccessToken.find(token)),
    revoke: (...kinds) => Promise.all(kinds.flatMap((kind) => issued[kind]).map((token) => token.destroy())),
    async decide(userCode, answer) {
      const code = await provider.DeviceCode.findByUserCode(userCode.replaceAll('-', ''));
      const grant = new provider.Grant({ accountId: 'user', clientId: 'oaw' });
      grant.addOIDCScope(code.params.scope);
      const granted = { accountId: 'user', grantId: await grant.save(), scope: code.params.scope };
      await Object.assign(code, answer === 'yes' ? granted : { error: 'access_denied' }).save();
    },
  };
}
