import { answer } from '../../test/support/proxy.js';

/** Answers a list request with one page of the items, each as `stored` gives it. */
export function servePage(items, { searchParams }, response, stored = (item) => item) {
  const first = Number(searchParams.get('continue'));
  const size = Number(searchParams.get('limit') ?? 500);
  const next = first + size < items.length ? String(first + size) : undefined;
  return answer(response, 200, {
    metadata: { resourceVersion: '1', continue: next },
    items: items.slice(first, first + size).map((item) => stored(item)),
  });
}
