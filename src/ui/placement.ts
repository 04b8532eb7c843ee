export interface Share {
  name: string;
  replicas?: number;
}

/** `member1=4, member2=2`. */
export function describePlacement(shares: readonly Share[] = []): string {
  const described = shares.map(({ name, replicas }) => (replicas ? `${name}=${replicas}` : name));
  return described.join(', ') || 'nowhere';
}
