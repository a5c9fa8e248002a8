// Prints the Khronos validator's findings on a file as JSON: node validate_gltf.cjs FILE
const fs = require("node:fs");
const validator = require("gltf-validator");

const bytes = new Uint8Array(fs.readFileSync(process.argv[2]));
validator
  .validateBytes(bytes, { maxIssues: 0 })
  .then((report) => console.log(JSON.stringify(report.issues.messages)));
