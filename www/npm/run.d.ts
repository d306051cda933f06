// The options and the result of `run`. The manual's page on running says how a wave starts, and what the strings mean.

import type { Options, Report } from "./index.js";

/** A size in x, or in x, y and z. */
export type Dimensions = number | [x: number, y?: number, z?: number];

export interface RunOptions extends Options {
  /** The kernel of this name, or else the one whose name holds it. An input with one kernel needs none. */
  kernel?: string;
  /** How many workgroups run. By default 1. */
  groups?: Dimensions;
  /** The work-items in a workgroup. */
  groupSize?: Dimensions;
  /** A string such as `u32:7`, `zeros:1024` or `f32[256]:index`, or the bytes of a buffer, which are copied. */
  args?: (string | ArrayBuffer | ArrayBufferView)[];
  /** Starting values of registers, such as `s0=5`, `exec=0xff` or `v1=f32:lane`. */
  set?: string[];
  /** The bytes of LDS that the dispatch adds. */
  dynamicLds?: number;
  /** The run fails after so many instructions. */
  maxSteps?: number;
}

export interface Outcome extends Report {
  /** For code with no descriptor: each register's bits, with one number a lane for a vector. Zeros may be left out. */
  registers?: Record<string, number | number[]>;
  /** The arguments that are buffers, after the run. `argument` counts from 0. */
  buffers: { argument: number; name: string; bytes: Uint8Array }[];
  /** How many instructions all the waves ran. */
  steps: number;
  /** What may differ on the hardware, in sentences. */
  warnings: string[];
}
