// Starts Debian's Chromium or Firefox, so that it can reach loopback and nothing else.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";

function program(name, variable) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  const found = process.env[variable] ?? onPath.find(existsSync);
  assert.ok(found, `install ${name}, or set ${variable} to its path`);
  return found;
}

/** `port` is that of the site, which as a proxy refuses whatever is meant for another host. */
export const launch = {
  chromium: (port) =>
    puppeteer.launch({
      executablePath: program("chromium", "CHROMIUM"),
      args: [
        "--no-sandbox",
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-ipc-flooding-protection",
        `--proxy-server=127.0.0.1:${port}`,
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
      networkEnabled: false,
    }),
  firefox: (port) =>
    puppeteer.launch({
      browser: "firefox",
      executablePath: program("firefox-esr", "FIREFOX"),
      extraPrefsFirefox: {
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": port,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": port,
        "network.proxy.failover_direct": false,
        "network.proxy.allow_bypass": false,
        "network.dns.disabled": true,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "dom.navigation.navigationRateLimit.count": 0,
      },
      networkEnabled: false,
      timeout: 120_000,
    }),
};
