// OAuth's device flow, for gateways.
import * as client from 'openid-client';
import { codeOf, Failure, messageOf, rootCause, UsageFailure } from '../errors.ts';
import { isLoopback } from '../http/address.ts';
import { plainFetch } from '../http/http.ts';
import type { SignIn } from './session.ts';

export interface SignInRequest {
  issuer: string;
  clientId: string;
  scope: string;
}

export interface UserCode {
  address: string;
  code: string;
}

const REASONS: Record<string, string> = {
  access_denied: 'it was declined in the browser',
  expired_token: 'the code expired before it was entered',
  invalid_client: 'the issuer does not know this client id, or wants a secret for it',
  unauthorized_client: 'this client may not use the device flow',
  invalid_scope: 'the issuer refuses that scope',
  OAUTH_MISSING_SERVER_METADATA: 'the issuer does not offer the device flow',
  OAUTH_RESPONSE_IS_NOT_CONFORM: 'that address does not answer as an issuer does',
  OAUTH_RESPONSE_IS_NOT_JSON: 'that address does not answer as an issuer does',
  OAUTH_JSON_ATTRIBUTE_COMPARISON_FAILED: 'the issuer goes by another address',
  OAUTH_TIMEOUT: 'it took too long',
};
/** The share of a token's life after which it is renewed. */
const RENEW_AFTER = 0.9;

export async function signIn(request: SignInRequest, show: (code: UserCode) => void, signal: AbortSignal) {
  const { issuer, clientId, scope } = request;
  try {
    const config = await discover(request);
    const device = await client.initiateDeviceAuthorization(config, { scope });
    show({ address: device.verification_uri_complete ?? device.verification_uri, code: device.user_code });
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(device.expires_in * 1000)]);
    const tokens = await client.pollDeviceAuthorizationGrant(config, device, undefined, { signal: deadline });
    return withTokens({ issuer, clientId }, tokens);
  } catch (error) {
    signal.throwIfAborted();
    throw explained(error, `Signing in at ${issuer} failed`);
  }
}

/** Undefined when the issuer will no longer renew it. */
export async function refresh(old: SignIn): Promise<SignIn | undefined> {
  if (!old.refreshToken) return undefined;
  try {
    return withTokens(old, await client.refreshTokenGrant(await discover(old), old.refreshToken));
  } catch (error) {
    if (error instanceof client.ResponseBodyError && error.error === 'invalid_grant') return undefined;
    throw explained(error, `Renewing your sign-in at ${old.issuer} failed`);
  }
}

function discover({ issuer, clientId }: Pick<SignIn, 'issuer' | 'clientId'>): Promise<client.Configuration> {
  const isLocal = URL.canParse(issuer) && issuer.startsWith('http:') && isLoopback(issuer);
  if (!isLocal && !(URL.canParse(issuer) && issuer.startsWith('https:')))
    throw new UsageFailure('The issuer must be an https:// address.');
  return client.discovery(new URL(issuer), clientId, undefined, client.None(), {
    [client.customFetch]: plainFetch as client.CustomFetch,
    execute: isLocal ? [client.allowInsecureRequests] : [],
  });
}

function withTokens(old: Omit<SignIn, 'accessToken'>, tokens: client.TokenEndpointResponse): SignIn {
  return {
    ...old,
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token ?? old.refreshToken,
    renewAt: tokens.expires_in && Date.now() + tokens.expires_in * 1000 * RENEW_AFTER,
  };
}

function explained(error: unknown, what: string): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof client.ResponseBodyError)
    return new Failure(`${what}: ${REASONS[error.error] ?? error.error_description ?? error.error}.`);
  if (error instanceof client.WWWAuthenticateChallengeError) return new Failure(`${what}: ${REASONS.invalid_client}.`);
  return new Failure(`${what}: ${REASONS[codeOf(error) ?? ''] ?? messageOf(rootCause(error))}.`);
}
