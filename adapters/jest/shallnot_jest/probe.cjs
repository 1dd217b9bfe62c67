// Keeps Jest warm, and runs test files as the judge asks.
"use strict";
const { createRequire } = require("node:module");

// Lets Jest read its own command line, and takes over where it would start the run.
function parsedBy(cli, words) {
  const core = createRequire(cli).resolve("@jest/core");
  const real = require(core);
  return new Promise((resolve) => {
    const takeOver = (options, projects) => new Promise(() => resolve({ options, projects, runCLI: real.runCLI }));
    require.cache[core].exports = { ...real, runCLI: takeOver };
    require(cli).run(words);
  });
}

require(process.env.SHALLNOT_RUNTIME).serve(/\/jest(?:\.js)?$/, async (entry, words) => {
  process.env.NODE_ENV ??= "test";
  const { options, projects, runCLI } = await parsedBy(createRequire(entry).resolve("jest-cli"), words);
  const quiet = { runInBand: true, ci: true, bail: 0, coverage: false, json: false, reporters: ["default"] };
  const contained = { cacheDirectory: process.env.SHALLNOT_SCRATCH, watchman: false };
  for (const name of ["maxWorkers", "outputFile"]) delete options[name];
  return (files) => runCLI({ ...options, ...quiet, ...contained, _: files }, projects);
});
