// The options and the results of `analyze`, `check` and `diff`. The manual's page on kernels says what each figure means.

import type { Options, Report } from "./index.js";

export interface AnalyzeOptions extends Options {
  /** Only the kernel of this name, or else those whose names hold it. */
  kernel?: string;
  /** The work-items in a workgroup, in place of the metadata's. */
  groupSize?: number;
  /** The bytes of LDS that the dispatch adds. */
  dynamicLds?: number;
  /** Gives each kernel its `listing`. */
  listing?: boolean;
  /** Gives each kernel its `graph`, in this format. */
  graph?: "svg" | "dot";
}

export interface Analyses extends Report {
  kernels: Kernel[];
  /** Why source lines are missing, in sentences. */
  warnings: string[];
}

/** An address in hex, and a line counted from 1. A binary file has no lines. */
export interface Spot {
  address: string;
  line?: number;
}

export interface Registers {
  vgprs: number;
  agprs: number;
  sgprs: number;
}

export type InstructionMix = Record<
  "valu" | "matrix" | "lds" | "memory" | "scalar" | "waits" | "nops" | "unknown",
  number
>;

export type Resource = "vgprs" | "sgprs" | "lds" | "workgroup";

/** A kernel or a function. What nothing states is `null`. */
export interface Kernel extends Spot {
  name: string;
  demangled: string;
  is_kernel: boolean;
  mcpu: string;
  wave_size: number;
  workgroup_size: number;
  workgroup_size_from: "given" | "required" | "largest" | "assumed";
  instructions: number;
  bytes: number;
  /** The highest register touched, plus 1. */
  used: Registers;
  allocated: { vgprs: number; agprs: number | null; sgprs: number | null } | null;
  lds: number | null;
  scratch: number | null;
  has_dynamic_stack: boolean;
  spills: { vgprs: number; sgprs: number } | null;
  mix: InstructionMix;
  occupancy: Occupancy;
  arguments: { name: string | null; type: string | null; kind: string; offset: number; size: number }[];
  entry: { registers: string; holds: string }[];
  /** The vector registers at their peak, and the most SGPRs anywhere. */
  pressure: Registers & Spot;
  loops: (Spot & { header: number; depth: number; instructions: number; bytes: number; mix: InstructionMix })[];
  blocks: Block[];
  /** Calls and long jumps. `to` is `null` if it cannot be followed. */
  jumps: (Spot & { is_call: boolean; to: string | null })[];
  /** What is not known, and which results depend on it. */
  caveats: string[];
  listing?: KernelRow[];
  graph?: string;
}

export interface Occupancy {
  waves: number;
  max_waves: number;
  limited_by: Resource[];
  /** Whole workgroups on a CU or a WGP. */
  workgroups: number;
  advice: string[];
  /** Each step is the most of the resource that gives so many waves, with the others as they are. */
  curves: { resource: Resource; amount: number; waves: number; steps: [most: number, waves: number][] }[];
}

export interface Block extends Spot {
  label: string | null;
  instructions: number;
  depth: number;
  /** The indices of the blocks that it falls into and branches to. */
  next: number | null;
  taken: number | null;
  exit: "end" | "return" | "outside" | "unknown" | "runs_off" | null;
}

export interface KernelRow extends Spot {
  text: string;
  block: number;
  /** Before the instruction. */
  live: Registers;
  /** The argument that it loads, or where it calls or jumps to. */
  remark: string | null;
  /** Its source line, and then that of each inlined call around it. */
  source: { file: string; line: number; column: number; function: string | null; text: string | null }[];
}

export interface DiffOptions extends Options {
  kernel?: string;
  /** Takes instructions as the same if only the numbers of their registers differ. */
  ignoreRenaming?: boolean;
  /** How many unchanged instructions stand around a change. By default 3. */
  context?: number;
  /** Options for the second input, where they are not those of the first. */
  other?: Options;
}

export interface Differences extends Report {
  /** The kernels that differ. It is empty if nothing does. */
  differences: Difference[];
  /** How the second input was read. */
  other: Report;
}

export interface Difference {
  name: string;
  demangled: string;
  change: "changed" | "removed" | "added";
  figures: { name: string; before: string; after: string }[];
  hunks: { skipped: number; rows: DiffRow[] }[];
}

export interface DiffRow {
  change: "same" | "changed" | "removed" | "added";
  before: (Spot & { text: string }) | null;
  after: (Spot & { text: string }) | null;
}

export interface CheckOptions extends Options {
  /** Also gives the mended source. */
  fix?: boolean;
  /** The kinds and the rules to leave out. */
  ignore?: string[];
}

export interface Findings extends Report {
  /** Those of the input, in the order of its text. */
  findings: Finding[];
  fixed?: string;
}

/** Lines and columns count from 1. A binary file has none. */
export interface Site {
  line: number | null;
  column: number | null;
  address: string;
  /** In a macro or a loop: where the instruction is written, and then each call, innermost first. */
  trace?: { path: string; line: number; column: number; call: string | null }[];
}

export interface Finding extends Site {
  kind: "wait" | "hazard" | "register" | "lds" | "metadata" | "flow";
  /** Which of its kind it is, such as `vgpr-dpp`. */
  rule: string;
  level: "error" | "warning" | "note";
  function: string;
  message: string;
  help: string | null;
  /** The earlier instruction, or the descriptor. */
  other: Site | null;
  fix: { line: number; column: number; end_column: number; text: string } | null;
}
