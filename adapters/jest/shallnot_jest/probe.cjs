// Keeps Jest warm, and runs test files as the judge asks.
"use strict";
const { createRequire } = require("node:module");

require(process.env.SHALLNOT_RUNTIME).serve(/\/jest(?:\.js)?$/, async (entry, words) => {
  process.env.NODE_ENV ??= "test";
  const { buildArgv, runCLI } = createRequire(entry)("jest");
  const options = await buildArgv(words);
  const quiet = { runInBand: true, ci: true, bail: 0, coverage: false, json: false, reporters: ["default"] };
  const contained = { cacheDirectory: process.env.SHALLNOT_SCRATCH, watchman: false };
  for (const name of ["maxWorkers", "outputFile"]) delete options[name];
  return (files) => runCLI({ ...options, ...quiet, ...contained, _: files }, options.projects ?? [process.cwd()]);
});
