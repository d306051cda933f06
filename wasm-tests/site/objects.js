// Code objects, made by LLVM.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

const KERNELS = `
kernel void fill(global int *out) { *out = 7; }
kernel void chase(global int *next) {
  int at = 0;
  while (next[at]) at = next[at];
  *next = at;
}`;

/**
 * Compiles the kernels into a code object.
 * @param {string} folder
 * @param {string} mcpu
 * @param {string[]} more Other options for the compiler.
 */
export function compile(folder, mcpu, ...more) {
  const path = join(folder, `${mcpu}.hsaco`);
  const options = ["-x", "cl", "--target=amdgcn-amd-amdhsa", `-mcpu=${mcpu}`, "-nogpulib", "-O2"];
  execFileSync("clang-22", [...options, ...more, "-o", path, "-"], { input: KERNELS });
  return path;
}

/** Bundles the kernels for gfx90a and gfx1100. */
export function bundle(folder) {
  const path = join(folder, "both.co");
  const inputs = ["gfx90a", "gfx1100"].map((mcpu) => `--input=${compile(folder, mcpu)}`);
  const targets = "--targets=hipv4-amdgcn-amd-amdhsa--gfx90a,hipv4-amdgcn-amd-amdhsa--gfx1100";
  execFileSync("clang-offload-bundler-22", ["--type=bc", targets, ...inputs, `--output=${path}`]);
  return path;
}
