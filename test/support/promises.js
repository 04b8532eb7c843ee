/** Follows a promise, so that a test can see that it is still pending without waiting for it. */
export function track(promise) {
  const outcome = { state: 'pending' };
  promise.then(
    (value) => Object.assign(outcome, { state: 'fulfilled', value }),
    (error) => Object.assign(outcome, { state: 'rejected', error }),
  );
  return outcome;
}

/** `Promise.withResolvers`, which Node 20 lacks. */
export function deferred() {
  const result = {};
  result.promise = new Promise((resolve, reject) => Object.assign(result, { resolve, reject }));
  return result;
}

/** A signal that never aborts. */
export const NEVER = new AbortController().signal;
