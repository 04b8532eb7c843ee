// The lab's release, as KARMADA_RELEASE states it: a program built from source does not know its own.
const minor = /^v?1\.(\d+)/.exec(process.env.KARMADA_RELEASE ?? '')?.[1];

/** Such as `v1.18`, or undefined. */
export const RELEASE = minor && `v1.${minor}`;

/** A rebalance that returns to the first affinity group. From v1.19 on, the plain one must. */
export const RETURNING_REBALANCE = Number(minor) < 19 ? 'rebalance --first-group' : 'rebalance';
