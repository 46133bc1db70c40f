// node validate.cjs FILE.glb... fails if Khronos's validator finds an error in one of the files.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

async function main(files) {
  let failed = 0;
  for (const file of files) {
    const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
    for (const { code, message, pointer } of issues.messages.filter((m) => m.severity === 0).slice(0, 10))
      console.log(`${path.basename(file)}: ${code} at ${pointer}: ${message}`);
    if (issues.numErrors > 0) ++failed;
  }
  console.log(`Validator: ${files.length - failed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}

main(process.argv.slice(2));
