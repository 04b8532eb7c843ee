// Keeps connections to servers, direct or through a proxy.
import http from 'node:http';
import https from 'node:https';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { Failure } from '../../base/errors.ts';
import type { Host } from '../host.ts';
import { hostnameOf, proxyFromEnvironment } from './proxy.ts';
import { prepareTls, type TlsOptionsFor, type TlsSettings } from './tls.ts';

// More than a controller has in use at once, so that a burst of requests never has to reconnect.
const POOL = { keepAlive: true, maxFreeSockets: 512 };

/** One pool of kept-alive connections a server. The client library would open one for each request. */
export class Connections {
  readonly settings: TlsSettings;
  private readonly host: Host;
  private readonly proxyUrl: string | undefined;
  private readonly byOrigin = new Map<string, Promise<https.RequestOptions>>();
  private tls: Promise<TlsOptionsFor> | undefined;

  constructor(settings: TlsSettings, host: Host, proxyUrl?: string) {
    this.settings = settings;
    this.host = host;
    this.proxyUrl = proxyUrl;
  }

  /** The agent and TLS options of a request. */
  optionsFor(target: URL): Promise<https.RequestOptions> {
    const options = this.byOrigin.get(target.origin) ?? this.createOptions(target);
    this.byOrigin.set(target.origin, options);
    return options;
  }

  private async createOptions(target: URL): Promise<https.RequestOptions> {
    return { ...(await this.tlsOptionsFor(target)), agent: await this.createAgent(target) };
  }

  private async tlsOptionsFor(url: URL) {
    if (url.protocol !== 'https:') return {};
    this.tls ??= prepareTls(this.settings, this.host);
    return (await this.tls)(hostnameOf(url));
  }

  private async createAgent(target: URL): Promise<http.Agent> {
    const isSecure = target.protocol === 'https:';
    const address = this.proxyUrl || proxyFromEnvironment(target, this.host.env);
    if (address === undefined) return isSecure ? new https.Agent(POOL) : new http.Agent(POOL);

    const proxy = URL.canParse(address) ? new URL(address) : undefined;
    if (proxy?.protocol === 'socks5:' || proxy?.protocol === 'socks5h:') return socksAgent(proxy);
    if (proxy?.protocol !== 'http:' && proxy?.protocol !== 'https:') {
      throw new Failure('the proxy address is not an http, https or socks5 URL', {
        hint: 'check proxy-url in the kubeconfig, and HTTPS_PROXY',
      });
    }
    // As in kubectl, an https proxy is checked with the server's settings.
    const options = { ...POOL, ...(await this.tlsOptionsFor(proxy)) };
    return isSecure ? new HttpsProxyAgent(proxy, options) : new HttpProxyAgent(proxy, options);
  }
}

function socksAgent(proxy: URL): http.Agent {
  // kubectl lets a SOCKS proxy resolve the name, which this library calls socks5h.
  const agent = new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), POOL);
  // It would keep the brackets of an IPv6 address.
  agent.proxy.host = hostnameOf(proxy);
  return agent;
}
