// Makes the HTTP agent for a server, direct or through a proxy.
import http from 'node:http';
import https from 'node:https';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { Failure } from '../../base/errors.ts';

// More than a controller has in use at once, so that a burst of requests never has to reconnect.
const MAX_IDLE_CONNECTIONS = 512;

/** One pool of kept-alive connections. The client library would open one for each request. */
export function createAgent(target: URL, proxy: string | undefined): http.Agent {
  const options = { keepAlive: true, maxFreeSockets: MAX_IDLE_CONNECTIONS };
  const isSecure = target.protocol === 'https:';
  if (proxy === undefined) return isSecure ? new https.Agent(options) : new http.Agent(options);

  const scheme = URL.canParse(proxy) ? new URL(proxy).protocol : undefined;
  // kubectl lets a SOCKS proxy resolve the name, which this library calls socks5h.
  if (scheme === 'socks5:' || scheme === 'socks5h:') {
    return new SocksProxyAgent(proxy.replace(/^socks5:/, 'socks5h:'), options);
  }
  if (scheme !== 'http:' && scheme !== 'https:') {
    throw new Failure('the proxy address is not an http, https or socks5 URL', {
      hint: 'check proxy-url in the kubeconfig, and HTTPS_PROXY',
    });
  }
  const proxied = { ...options, proxy };
  return isSecure ? new HttpsProxyAgent(proxied) : new HttpProxyAgent(proxied);
}
