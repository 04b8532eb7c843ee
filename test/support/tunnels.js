// Proxies that take every tunnel to one port on loopback, whatever host was asked for.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { listen } from './proxy.js';

function join(test, socket, port, greeting) {
  const upstream = net.connect(port, '127.0.0.1', () => socket.write(greeting));
  upstream.on('error', () => socket.destroy()).pipe(socket);
  socket.on('error', () => upstream.destroy()).pipe(upstream);
  test.after(() => [socket, upstream].forEach((each) => each.destroy()));
}

/** `refuses` sees each CONNECT, and may give the status to answer it with. */
export async function connectProxy(test, port, { certificate, refuses = () => undefined } = {}) {
  const server = certificate ? https.createServer(certificate) : http.createServer();
  server.on('connect', (request, socket) => {
    const status = refuses(request);
    if (status === undefined) return join(test, socket, port, 'HTTP/1.1 200 OK\r\n\r\n');
    const line = `HTTP/1.1 ${status} ${http.STATUS_CODES[status]}`;
    socket.on('error', () => {}).end(`${line}\r\ncontent-length: 0\r\n\r\n`);
  });
  return `${certificate ? 'https' : 'http'}://127.0.0.1:${await listen(test, server)}`;
}

export async function socksProxy(test, port) {
  const NO_AUTHENTICATION = Buffer.from([5, 0]);
  const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
  const serve = async (socket) => {
    await once(socket, 'data');
    socket.write(NO_AUTHENTICATION);
    await once(socket, 'data');
    join(test, socket, port, CONNECTED);
  };
  const server = net.createServer((socket) => void serve(socket).catch(() => socket.destroy()));
  return `socks5://127.0.0.1:${await listen(test, server)}`;
}
