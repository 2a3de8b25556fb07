// Usage: node server.js SETTINGS.json

import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { duelRoom } from "./room.js";
import { entriesOf } from "./words.js";

const BACKLOG = 4096;

const { host, messagesPerSecond, rules, dictionary } = JSON.parse(readFileSync(process.argv[2], "utf8"));

const http = createServer();
http.keepAliveTimeout = 0; // The load keeps its matchmaking connections for the whole run.

const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define("duel", duelRoom(entriesOf(dictionary), rules, messagesPerSecond));
await server.listen(0, host, BACKLOG);
console.log(`Listening on port ${http.address().port}`);
