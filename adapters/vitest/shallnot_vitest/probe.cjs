// Keeps Vitest warm, and runs test files as the judge asks.
"use strict";
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

// Vite writes its bundled config into the project and imports it from there, which the guard forbids.
function keepBundlesInMemory() {
  const bundles = new Map();
  const { writeFile } = fs.promises;
  fs.promises.writeFile = async (file, text, ...rest) => {
    if (!/\.timestamp-[^/]*\.mjs$/.test(file)) return writeFile(file, text, ...rest);
    bundles.set(pathToFileURL(file).href, text);
  };
  Module.syncBuiltinESMExports();
  Module.registerHooks({
    resolve: (url, context, next) => (bundles.has(url) ? { url, shortCircuit: true } : next(url, context)),
    load: (url, context, next) =>
      bundles.has(url) ? { format: "module", source: bundles.get(url), shortCircuit: true } : next(url, context),
  });
}

require(process.env.SHALLNOT_RUNTIME).serve(/\/vitest(?:\.mjs)?$/, async (entry, words) => {
  keepBundlesInMemory();
  const { createVitest, parseCLI } = await import(pathToFileURL(path.join(entry, "../dist/node.js")));
  const { filter, options } = parseCLI(["vitest", ...words], { allowUnknownOptions: true });
  const quiet = { watch: false, cache: false, retry: 0, bail: 0, coverage: { enabled: false }, outputFile: undefined };
  Object.assign(process.env, { TEST: "true", VITEST: "true", NODE_ENV: process.env.NODE_ENV ?? "test" });
  const vitest = await createVitest(
    "test",
    { ...options, ...quiet, reporter: undefined, reporters: ["dot"] },
    { cacheDir: process.env.SHALLNOT_SCRATCH },
  );
  await (vitest.standalone ?? vitest.init).call(vitest);
  const specifications = await vitest.globTestSpecifications(filter);
  return (files) => vitest.runTestSpecifications(specifications.filter((each) => files.includes(each.moduleId)));
});
