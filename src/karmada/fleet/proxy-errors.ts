// Works out which hop an error came from, for a request through Karmada's cluster proxy.
import type { Failure } from '../../base/errors.ts';
import { ApiError, Unreachable } from '../../kube/api/errors.ts';
import { apiVersionOf, qualifiedPlural, type Resource } from '../../kube/objects.ts';
import { CLUSTERS } from '../api/resources.ts';
import { MemberFailure } from './member.ts';

/** What was asked of the member, in RBAC's terms. */
export interface MemberRequest {
  verb: 'get' | 'list';
  resource: Resource;
  name?: string;
  subresource?: string;
}

const IMPERSONATED = ['users', 'groups', 'serviceaccounts', 'userextras', 'uids'];

// A 5xx has no field that tells the proxy's errors from the member's. Its text only words ours.
const CONNECTION_ERROR = /dial tcp|error trying to reach|connection refused/;

export function toMemberFailure(error: Failure, request: MemberRequest): MemberFailure {
  const traced = error instanceof ApiError ? traceApiError(error, request) : undefined;
  if (traced) return traced;
  const reason = error instanceof Unreachable ? 'ControlPlaneUnreachable' : 'Unknown';
  return new MemberFailure(reason, error.message, { hint: error.hint, cause: error });
}

/**
 * Whether the member serves the API, and has no such object or metric. A missing object is named
 * in the Status's details, and a metrics adapter sends no details. An API that is not served
 * gives empty details, or no Status at all.
 */
export function isAbsent(error: unknown, request: MemberRequest): boolean {
  if (!(error instanceof ApiError) || error.status !== 404) return false;
  const { reason, details } = error.body;
  if (reason !== 'NotFound' || traceNotFound(error, request).hop !== 'member') return false;
  return details === undefined || details.name !== undefined;
}

function traceApiError(error: ApiError, request: MemberRequest): MemberFailure | undefined {
  if (error.status === 403) return traceForbidden(error, request);
  if (error.status === 404) return traceNotFound(error, request);
  if (error.status === 401) {
    const message =
      "Karmada rejects your credentials, or the member rejects karmada-impersonator's";
    return new MemberFailure('Unauthorized', message);
  }
  const summary = CONNECTION_ERROR.test(error.body.message)
    ? "Karmada's proxy cannot reach the member"
    : `the member's ${apiVersionOf(request.resource)} API fails`;
  return new MemberFailure('Unknown', `${summary}: ${error.message}`);
}

function isAbout({ body: { details } }: ApiError, { group, plural }: Resource): boolean {
  return details?.group === group && details.kind === plural;
}

function traceForbidden(error: ApiError, { verb, resource, subresource }: MemberRequest) {
  const { details, message } = error.body;
  // Something other than an API server refused, such as a gateway.
  if (!details?.kind) return undefined;
  if (isAbout(error, CLUSTERS)) {
    const refusal = "Karmada's proxy refuses: this needs `get` on clusters/proxy";
    return new MemberFailure('ProxyForbidden', refusal);
  }
  if (IMPERSONATED.includes(details.kind) && !isAbout(error, resource)) {
    const refusal = `the member does not let karmada-impersonator act as this user: ${message}`;
    return new MemberFailure('ImpersonationForbidden', refusal);
  }
  const subject = qualifiedPlural(resource) + (subresource ? `/${subresource}` : '');
  const refusal = `the member refuses: this needs \`${verb}\` on ${subject} there`;
  return new MemberFailure('Forbidden', refusal);
}

function traceNotFound(error: ApiError, { resource, name, subresource }: MemberRequest) {
  const { details } = error.body;
  if (isAbout(error, CLUSTERS)) {
    return new MemberFailure('ClusterNotFound', 'there is no such cluster');
  }
  if (details?.kind === 'secrets' && details.name !== name) {
    const message = `Karmada's proxy cannot find the Secret "${details.name}" that it signs in with`;
    return new MemberFailure('ImpersonatorSecretNotFound', message);
  }
  const subject = resource.plural + (subresource ? `/${subresource}` : '');
  const message = `the member does not serve ${subject} in ${apiVersionOf(resource)}; is that API installed?`;
  return new MemberFailure('NotServed', message);
}
