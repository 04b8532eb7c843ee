// Takes the token of the oidc auth-provider. Renewing it is left to kubectl: a refresh token may
// be good for one use, and two programs that both save it would log the user out.
import { Failure } from '../../base/errors.ts';
import { fieldAt, parseJson } from '../../base/json.ts';
import type { UserEntry } from './kubeconfig-schema.ts';

export function idTokenOf(user: UserEntry, now: number): string {
  const config = user['auth-provider']?.config;
  const token = config?.['id-token'];
  if (token && expiryOf(token) > now) return token;

  const problem = token ? 'has expired' : 'is missing';
  throw new Failure(`the kubeconfig's OIDC id-token ${problem}`, {
    hint: config?.['refresh-token']
      ? 'any kubectl command with this context renews it, such as "kubectl auth whoami"'
      : 'log in again: the kubeconfig has no refresh-token to renew it with',
  });
}

function expiryOf(token: string): number {
  const [, claims = ''] = token.split('.');
  const seconds = fieldAt(parseJson(Buffer.from(claims, 'base64url').toString()), 'exp');
  if (typeof seconds === 'number') return seconds * 1000;
  throw new Failure("the kubeconfig's OIDC id-token is not a JWT with an expiry time");
}
