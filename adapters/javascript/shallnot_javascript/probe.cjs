// The probe's part inside Jest and Vitest. Node loads it first in each of the runner's processes.
// The runner's main process serves the judge's requests. Wherever tests run, the inserted calls come here.
"use strict";
const { AsyncLocalStorage } = require("node:async_hooks");
const fs = require("node:fs");
const Module = require("node:module");
const { fileURLToPath } = require("node:url");
const { inspect, types } = require("node:util");
const { isMainThread } = require("node:worker_threads");

// Tests may replace these.
const { appendFileSync, readFileSync, readSync, writeFileSync, writeSync } = fs;
const PLAN = `${process.env.SHALLNOT_SCRATCH}/plan.json`;
const SEEN = `${process.env.SHALLNOT_SCRATCH}/seen.jsonl`;
const SOURCE = /^(?!.*\/node_modules\/).*\.[cm]?[jt]sx?$/;
const SOMETHING = "shallnot";
const DEEPEST = 4;

const depths = new AsyncLocalStorage();
// The test whose body is running, if the plan names it.
let running = null;

// A mutant that ends the process would take the other tests' answers with it.
const { exit } = process;
process.exit = (code) => {
  if (running) throw new Error(`process.exit(${code}) was called`);
  exit(code);
};

process.__shallnot = {
  test(key, expect, body) {
    const request = JSON.parse(readFileSync(PLAN, "utf8"))[key];
    if (!request) return undefined;
    const test = (running = { key, request, reached: {}, effect: null });
    const end = (error) => {
      running = null;
      // Jest collects the mismatches of snapshots, and throws none.
      error ??= expect?.getState?.().suppressedErrors?.[0];
      const ending = !error ? "passed" : isAssertion(error) ? "noticed" : "crashed";
      const why = String(error?.message ?? "").slice(0, 200);
      appendFileSync(SEEN, `${JSON.stringify({ ...test, ending, why })}\n`);
    };
    let result;
    try {
      result = body();
    } catch (error) {
      return end(error);
    }
    return typeof result?.then === "function" ? result.then(() => end(), end) : end();
  },

  // For a constructor or a generator, which is never broken.
  note(key) {
    if (running) running.reached[key] ??= { depth: depths.getStore() ?? 0, is_whole: true };
  },

  call(key, body, isAsync, owner) {
    const test = running;
    if (!test) return body();
    const isTracing = !test.request.key;
    const depth = depths.getStore() ?? (isTracing && isInConstructor() ? 1 : 0);
    const reach = (test.reached[key] ??= { depth });
    reach.depth = Math.min(reach.depth, depth);
    if (depth === 0) {
      // The test's own calls stand in the order in which it last made them.
      delete test.reached[key];
      test.reached[key] = reach;
    }
    const mutation = test.request.key === key && test.request.mutation;
    if (mutation === "skip") {
      test.effect = ["", ""];
      const nothing = test.request.is_fluent ? owner : undefined;
      return isAsync || test.request.is_promised ? Promise.resolve(nothing) : nothing;
    }
    const returned = (right) => {
      // A method that returns its own object is there for what it does.
      reach.is_fluent ||= owner !== undefined && right === owner;
      reach.returns ||= right !== undefined && right !== owner;
      reach.has_parts ||= right !== owner && (typeof right === "string" || isPlain(right));
      if (!mutation) return right;
      let wrong;
      if (mutation === "skew") wrong = skewed(right, 0);
      else if (mutation === "empty") wrong = emptied(right);
      else wrong = reshaped(right, owner, test.request.words);
      if (!Object.is(wrong, right)) test.effect ??= [shown(wrong), shown(right)];
      return wrong;
    };
    const result = depths.run(depth + 1, body);
    if (!types.isPromise(result)) return returned(result);
    reach.is_promised = true;
    if (mutation) return result.then(returned);
    result.then(returned, () => {});
    return result;
  },
};

// A constructor's body is not wrapped, so only the stack shows that a call comes from one.
function isInConstructor() {
  return /^\s+at new (?!Promise\b)/m.test(new Error().stack);
}

function isAssertion(error) {
  const kind = `${error.name} ${error.constructor?.name}`;
  return Boolean(error.matcherResult) || /Assertion|TestingLibrary/.test(kind) || /^\W*(?:expect|Snapshot)/.test(error.message);
}

function shown(value) {
  return inspect(value, { breakLength: Infinity, depth: 1 }).slice(0, 200);
}

// Another value of the same type, or the value itself if there is none.
function skewed(value, depth) {
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return !Number.isFinite(value) ? 1 : value === -1 ? -2 : value + 1;
  if (typeof value === "bigint") return value + 1n;
  if (typeof value === "string") return shifted(value);
  if (value === null) return depth ? null : SOMETHING;
  if (typeof value !== "object" || depth >= DEEPEST) return value;
  const inner = (item) => skewed(item, depth + 1);
  if (types.isDate(value)) return new value.constructor(value.getTime() + 86400000);
  // These keep their state where a copy of their properties would not reach it.
  const kind = value[Symbol.toStringTag];
  if (kind === "Response") return skewedResponse(value);
  if (kind === "Headers" || kind === "URLSearchParams") return new value.constructor(shiftedPairs(value));
  if (kind === "URL") return new value.constructor(`${shifted(value.pathname)}${value.search}`, value);
  if (Array.isArray(value)) return value.map(inner).concat([value.at(-1) ?? SOMETHING]);
  if (types.isSet(value)) return new value.constructor([...value].map(inner).concat(SOMETHING));
  if (types.isMap(value)) return new value.constructor([...value].map(([key, item]) => [key, inner(item)]));
  // Of an element of React's, only the properties are the product's.
  const keys = value.$$typeof ? ["props"] : Object.keys(value);
  const changes = keys.map((key) => [key, inner(value[key])]).filter(([key, item]) => !Object.is(item, value[key]));
  if (!changes.length && (depth || !isPlain(value))) return value;
  const properties = Object.getOwnPropertyDescriptors(value);
  for (const [key, item] of changes.length ? changes : [[SOMETHING, SOMETHING]]) {
    properties[key] = { value: item, enumerable: true, writable: true, configurable: true };
  }
  return Object.create(Object.getPrototypeOf(value), properties);
}

// It has another status, other headers and another body. A body in JSON stays JSON.
function skewedResponse(response) {
  const pull = async (stream) => {
    let text = await response.text();
    try {
      text = JSON.stringify(skewed(JSON.parse(text), 0));
    } catch {
      text = shifted(text);
    }
    stream.enqueue(new TextEncoder().encode(text));
    stream.close();
  };
  const body = new ReadableStream({ pull }, { highWaterMark: 0 });
  // A success stays a success, and a failure a failure.
  let status = response.ok ? 202 : 418;
  if (response.status === 202) status = 203;
  return new response.constructor(body, { status, headers: shiftedPairs(response.headers) });
}

function shiftedPairs(pairs) {
  return [...pairs].map(([name, text]) => [name, shifted(text)]);
}

function emptied(value) {
  if (Array.isArray(value)) return [];
  return typeof value === "object" && value !== null ? {} : undefined;
}

// A value that holds what a test may expect to be absent, or a stand-in for the method's own object.
function reshaped(value, owner, words) {
  if (value === undefined || value === null) return SOMETHING;
  if (value === owner) return new Proxy(owner, {});
  if (typeof value === "string") return [value, ...words].join(" ");
  if (!isPlain(value)) return value;
  return { ...Object.fromEntries(words.map((word) => [word, SOMETHING])), ...value };
}

// The tests may run in a realm with an `Object` of its own.
function isPlain(value) {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value)?.constructor?.name === "Object";
}

function shifted(text) {
  const following = (letter) => ({ z: "a", Z: "A", 9: "0" })[letter] ?? String.fromCharCode(letter.charCodeAt(0) + 1);
  const changed = text.replace(/[a-zA-Z0-9]/g, following);
  return changed === text ? `${text}x` : changed;
}

function openPipes(folder) {
  const [requests, answers] = [fs.openSync(`${folder}/requests`, "r"), fs.openSync(`${folder}/answers`, "w")];
  const chunk = Buffer.alloc(65536);
  return (message) => {
    const bytes = Buffer.from(`${JSON.stringify(message)}\n`);
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(answers, bytes, sent);
    let line = "";
    while (!line.endsWith("\n")) {
      const size = readSync(requests, chunk);
      if (!size) process.exit(0);
      line += chunk.toString("latin1", 0, size);
    }
    return JSON.parse(line);
  };
}

// Whatever transforms the project's files reads them here, and so gets them with the switches in.
function supplySources(exchange) {
  const supplied = new Map();
  const source = (file, options) => {
    const path = file instanceof URL ? fileURLToPath(file) : file;
    if (typeof path !== "string" || !path.startsWith("/") || !SOURCE.test(path)) return undefined;
    if (!supplied.has(path)) supplied.set(path, exchange({ need: path }));
    const text = supplied.get(path);
    if (!text) return undefined;
    return typeof options === "string" || options?.encoding ? text : Buffer.from(text);
  };
  const { readFile } = fs.promises;
  fs.readFileSync = (file, options) => source(file, options) ?? readFileSync(file, options);
  fs.promises.readFile = async (file, options) => source(file, options) ?? readFile(file, options);
  Module.syncBuiltinESMExports();
}

// `start` gets the runner's own entry point, and gives a function that runs some of its test files.
exports.serve = (entryPattern, start) => {
  const folder = process.env.SHALLNOT_PROBE;
  if (!folder || !isMainThread || !entryPattern.test(process.argv[1] ?? "")) return;
  delete process.env.SHALLNOT_PROBE;
  Module.runMain = async () => {
    const exchange = openPipes(folder);
    supplySources(exchange);
    const runFiles = await start(fs.realpathSync(process.argv[1]), process.argv.slice(2));
    for (let answer = {}; ; ) {
      const { files, plan } = exchange(answer);
      writeFileSync(PLAN, JSON.stringify(plan));
      writeFileSync(SEEN, "");
      await runFiles(files);
      answer = readFileSync(SEEN, "utf8").split("\n").filter(Boolean).map((line) => JSON.parse(line));
    }
  };
};
