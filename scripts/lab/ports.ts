// Gives each lab a block of free ports on loopback.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Server } from 'node:net';
import { LabError } from './errors.ts';

export const HOST = '127.0.0.1';
export const MAX_MEMBERS = 9;

// The blocks lie below the ports that Linux gives to outgoing connections, one of which could
// otherwise take the port of a stopped component.
const FIRST_PORT = 20_000;
const BLOCK_SIZE = 40;
const BLOCKS = 300;

export type Ports = ReturnType<typeof portsFrom>;

export function portsFrom(first: number) {
  return {
    etcd: first + 1,
    etcdPeer: first + 2,
    apiServer: first + 3,
    aggregatedApiServer: first + 4,
    webhook: first + 5,
    member: (index: number) => first + 10 + index,
    metrics: (index: number) => first + 20 + index,
    estimator: (index: number) => first + 30 + index,
  };
}

async function listen(port: number): Promise<Server | undefined> {
  const server = createServer().listen(port, HOST);
  return once(server, 'listening').then(
    () => server,
    () => undefined,
  );
}

/** Rejects unless something listens there. */
export async function reach(port: number): Promise<void> {
  const socket = connect(port, HOST);
  await once(socket, 'connect');
  socket.destroy();
}

async function areFree(first: number, count: number): Promise<boolean> {
  for (let port = first; port < first + count; port++) {
    const server = await listen(port);
    if (!server) return false;
    await once(server.close(), 'close');
  }
  return true;
}

/** The block's first port is a lock, which keeps other labs out until this one's servers listen. */
export async function reservePorts(): Promise<{ first: number; release: () => void }> {
  const offset = randomInt(BLOCKS);
  for (let tried = 0; tried < BLOCKS; tried++) {
    const first = FIRST_PORT + ((offset + tried) % BLOCKS) * BLOCK_SIZE;
    const lock = await listen(first);
    if (!lock) continue;
    if (await areFree(first + 1, BLOCK_SIZE - 1)) return { first, release: () => lock.close() };
    lock.close();
  }
  throw new LabError(`found no ${BLOCK_SIZE} free ports in a row on ${HOST}`);
}
