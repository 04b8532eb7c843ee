import { answer } from '../../test/support/proxy.js';

const PAGE = 500;

/** Answers a list request with one page of the items, each as `stored` gives it. */
export function servePage(items, { searchParams }, response, stored = (item) => item) {
  const first = Number(searchParams.get('continue'));
  const next = first + PAGE < items.length ? String(first + PAGE) : undefined;
  return answer(response, 200, {
    metadata: { resourceVersion: '1', continue: next },
    items: items.slice(first, first + PAGE).map((item) => stored(item)),
  });
}
