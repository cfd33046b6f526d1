import { defineConfig } from "tsdown";

export default defineConfig({
  entry: { reeve: "src/cli/main.ts" },
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: false,
  logLevel: "warn",
});
