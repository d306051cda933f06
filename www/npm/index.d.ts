// Importing this package in a browser also defines the four custom elements.

import type { Analyses, AnalyzeOptions, CheckOptions, Differences, DiffOptions, Findings } from "./kernels.js";
import type { Found, ReferenceOptions } from "./reference.js";
import type { Outcome, RunOptions } from "./run.js";

export * from "./kernels.js";
export * from "./reference.js";
export * from "./run.js";

/** Turns assembly into raw code or a code object. It never throws. */
export function assemble(source: string, options?: AssemblyOptions): Assembly | Failure;

/** Turns machine code into text. Unknown words are results, not failures. It never throws. */
export function disassemble(input: Input, options?: Options): Disassembly | Failure;

/** Says what every bit of every instruction means. It never throws. */
export function explain(input: Input, options?: ExplainOptions): Explanations | Failure;

/** Finds the instructions that do a pattern of lanes, such as `xor 4` or `1 0 3 2`. It never throws. */
export function lanes(pattern: string, options: { mcpu: string; mattr?: string }): Recipes | Failure;

/** Finds the instructions and topics that match some words, best first, or else all instructions. It never throws. */
export function reference(words?: string, options?: ReferenceOptions): Found | Failure;

/** Finds each kernel's resources, occupancy, loops and live registers. It never throws. */
export function analyze(input: Input, options?: AnalyzeOptions): Analyses | Failure;

/** Finds missing waits, hazards and other faults. It never throws. */
export function check(input: Input, options?: CheckOptions): Findings | Failure;

/** Compares two builds or two targets, kernel by kernel. It never throws. */
export function diff(first: Input, second: Input, options?: DiffOptions): Differences | Failure;

/** Runs a kernel, or else one wave of the code, to its end. It never throws. */
export function run(input: Input, options?: RunOptions): Outcome | Failure;

/** A string holds assembly, hex, a listing or a dump. Bytes hold any file, as for the command. */
export type Input = string | ArrayBuffer | ArrayBufferView;

export interface Options {
  /** The processor, as for `llvm-mc`: `gfx1100`, `tonga`, `gfx90a:xnack+`. Input that names its own needs none. */
  mcpu?: string;
  /** Modes, as for `llvm-mc`: `+wavefrontsize64,-real-true16`. */
  mattr?: string;
  /** The shape of the input, in place of the one detected. `raw` is for bytes, and the others for text. */
  from?: "asm" | "bytes" | "dwords" | "listing" | "dump" | "array" | "raw";
  /** The address of the first byte. */
  base?: number | bigint | string;
  /** Read only this one of the file's code objects for the target, counted from 1. */
  object?: number;
  /** Read only the array of this name, in a header that has several. */
  array?: string;
}

export interface ExplainOptions extends Options {
  /** Reads dwords as a `buffer`, `image`, `sampler` or `kernel` descriptor, or as a hardware register such as `STATUS`. */
  as?: string;
  /** Add the keys of `Lanes` to each instruction. */
  lanes?: boolean;
}

export interface AssemblyOptions extends Omit<Options, "from" | "object" | "array"> {
  /** Raw code, which is the default, a relocatable object, or a linked code object. */
  filetype?: "raw" | "obj" | "hsaco";
  /** The file that the source is a listing of. If no edit has moved anything, the result keeps all its other bytes. */
  original?: ArrayBuffer | ArrayBufferView;
}

export interface Failure {
  ok: false;
  /** The first thing that is wrong. */
  error: string;
  /** Every error and warning in the text. It is empty if the fault lies elsewhere. */
  diagnostics: Diagnostic[];
}

export interface Report {
  ok: true;
  /** The processor that the input was read for. */
  mcpu: string;
  /** Warnings and remarks. */
  diagnostics: Diagnostic[];
  /** What had to be guessed, such as the target or a byte order, in sentences. */
  assumptions: string[];
}

export interface Assembly extends Report {
  /** The file, of the type that `filetype` asks for. */
  bytes: Uint8Array;
  /** What the file lacks, such as debug sections, in sentences. */
  warnings: string[];
  instructions: Instruction[];
}

export interface Disassembly extends Report {
  /** A text that names its target, and assembles back to the same bytes. */
  listing: string;
  instructions: Instruction[];
  arrays: NamedArray[];
}

export interface Explanations extends Report {
  /** With the option `as`, there is one for each descriptor or register. */
  instructions: Explanation[];
  /** The waves for which a dump shows no code. Any other is part of its instruction. */
  waves: Wave[];
  arrays: NamedArray[];
}

export interface Recipes {
  ok: true;
  /** Ways to give `v1` the values of `v0`: first by DPP, last through the LDS hardware. It may be empty. */
  recipes: { code: string[]; remark: string }[];
}

/** What an instruction does across lanes and bytes, with all lanes active. */
export interface Lanes {
  /** For a matrix instruction, if a source gives them. */
  cycles: number | null;
  /** On one SIMD. */
  operations_per_cycle: number | null;
  matrices: { [name in "A" | "B" | "C" | "D" | "index" | "scale_a" | "scale_b"]?: Matrix };
  /** For each lane of `to`, the lane of `from` that it reads. It is `null` if that depends on an unknown value. */
  lanes: { from: string; to: string; sources: (number | "zero" | "kept" | "undefined")[] | null }[];
  /** Runs of the result's bits, each with what it is made from. */
  parts: { to: string; from: string[] }[];
  /** The sentences above the figures. */
  lane_notes: string[];
}

export interface Matrix {
  operand: number;
  /** The type of an element, such as `bf16`, and its size in bits. */
  element: string;
  width: number;
  blocks: number;
  rows: number;
  columns: number;
  /** Statements of C, from an element to its lane and back. */
  formulas: string;
  /** Where each element is read or written. There are none if the operand is a constant or a scalar. */
  cells: {
    block: number;
    row: number;
    column: number;
    register: string;
    lane: number;
    lo: number;
    neg: boolean;
    abs: boolean;
  }[];
}

/** An array of a header, which the option `array` can pick. */
export interface NamedArray {
  name: string;
  /** In bytes. */
  size: number;
  /** The processor that fits its name and its bytes best. */
  mcpu: string;
}

export type Level = "info" | "warning" | "error";

/** `noncanonical` means that the text loses bits, and `illegal` that the instruction breaks a rule. */
export type Status = "ok" | "noncanonical" | "illegal" | "unknown" | "truncated" | "data";

/** Lines and columns count from 1, and columns in UTF-16 units. */
export interface Diagnostic {
  level: Level;
  /** The class of the fault, such as `unknown_mnemonic` or `out_of_range`. */
  kind: string;
  line: number;
  column: number;
  /** The column after the last one at fault. */
  end_column: number;
  message: string;
  /** What would work. */
  help: string | null;
}

/** An instruction, or a run of data or padding. */
export interface Instruction {
  /** In hex, such as `0x100`. */
  address: string;
  /** How many bytes are present. */
  size: number;
  /** LLVM's text. */
  text: string;
  status: Status;
  mcpu: string;
  /** For input that is text: the line, counted from 1. */
  line?: number;
}

/** The object that `wavebits explain --json` prints. */
export interface Explanation extends Instruction, Partial<Lanes> {
  /** Hex, in memory order. */
  bytes: string;
  /** `text` in pieces, each tied to its operand. */
  tokens: { text: string; mnemonic: boolean; operand: number | null }[];
  /** What it does, in one line. */
  summary: string;
  /** The encoding, such as `VOP3`. */
  format: string;
  /** They cover each bit once, lowest first. */
  fields: Field[];
  /** They sum to `size`. */
  size_parts: { what: string; bytes: number }[];
  /** The worst case that the compiler would assume. */
  max_size: number;
  /** A shorter encoding, or what forces this one. It may be empty. */
  size_note: string;
  literal: Literal | null;
  /** The constants that have an operand code of their own. */
  inline_constants: Literal[];
  branch: Branch | null;
  /** LLVM's target-specific flags, in hex. */
  tsflags: string;
  /** The same flags, at the bits that they had in LLVM r248657. */
  tsflags_r248657: string;
  /** The names of the bits set in `tsflags`. */
  flags: string[];
  /** LLVM's properties, such as `hasPostISelHook`. */
  properties: string[];
  /** Why it has each property, and why it lacks one that a reader might expect. */
  reasons: { name: string; holds: boolean; text: string }[];
  /** The registers that it reads and writes without naming them, such as `EXEC`. */
  implicit_uses: string[];
  implicit_defs: string[];
  /** All the 32-bit registers that it reads and writes, such as `v4`, `vcc_lo` and `scc`. */
  reads: string[];
  writes: string[];
  /** How it reads its sources, if it mixes precisions. */
  mix: Mix | null;
  /** Its kind, if it was read as a descriptor or a hardware register. */
  as?: string;
  /** The hardware register that it reads or writes, or those of its descriptors of which something is known. */
  words?: Decoded[];
  /** The wave of a dump that stands at it. */
  wave?: Wave;
  notes: { level: Level; message: string }[];
}

/** A descriptor or a hardware register, where some of its bits may be unknown. */
export interface Decoded {
  /** Its kind, as for the option. */
  as: string;
  /** Such as `Buffer descriptor in s[4:7]`. */
  title: string;
  /** Its known fields that are not 0, on one line. */
  digest: string;
  /** Where `value` is null, `meaning` says where the bits go to or come from. */
  fields: { name: string; hi: number; lo: number; value: number | null; meaning: string; detail: string }[];
  notes: string[];
}

export interface Wave {
  /** The dump's heading for it. It may be empty. */
  name: string;
  /** In hex. It may be empty. */
  pc: string;
  /** `values` has one for each lane of a vector register, and none if the dump lacks it. `text` is the same in short. */
  registers: { name: string; operand: number | null; values: string[]; text: string }[];
  /** Its hardware registers. */
  status: Decoded[];
}

/** A run of at most 32 bits, counted from bit 0 of the first dword. */
export interface Field {
  /** AMD's name, in upper case. */
  name: string;
  hi: number;
  lo: number;
  value: number;
  /** Short, such as `v1`. */
  meaning: string;
  /** A phrase that says more. It may be empty. */
  detail: string;
  /** `stray` bits are unused, yet set. */
  role: "encoding" | "opcode" | "operand" | "unused" | "stray";
  /** The operands that have bits in it. */
  operands: number[];
  /** The parts of a packed immediate, such as the counters of `s_waitcnt`. */
  parts: Field[];
}

export interface Literal {
  /** In hex. */
  bits: string;
  /** In bytes: 0 for an inline constant. */
  size: number;
  operand: number;
  /** The operand's type, such as `f32`. */
  read_as: string;
  /** What the operand reads, such as `1.5`. */
  value: string;
  signed: string;
  unsigned: string;
  /** The sign, exponent and mantissa of a float. */
  parts: Field[];
  /** Why it is not inline, or which inline constant it is. */
  reason: string;
  /** What was lost of the value as typed. It may be empty. */
  rounding: string;
}

export interface Mix {
  sources: { operand: number; text: string; read_as: string }[];
  /** Whether LLVM folds a conversion from f16 into it, with f32 denormals off and on. */
  denormals_off: { holds: boolean; reason: string };
  denormals_on: { holds: boolean; reason: string };
}

export interface Branch {
  /** Signed dwords from the next instruction. */
  offset: number;
  /** The address, in hex. */
  target: string;
  label: string | null;
  /** How the target follows from the offset. */
  sum: string;
}

/** The `detail` of the `change` event that a widget raises when the reader edits its text or picks a target. */
export interface WidgetChange {
  mcpu: string;
  mattr: string;
}

export interface WidgetElement extends HTMLElement {
  /** The text on show, with the reader's edits. */
  value: string;
  addEventListener: Listen<"addEventListener">;
  removeEventListener: Listen<"removeEventListener">;
}

/** `CustomEvent<WidgetChange>`, spelled so that it needs none of the DOM's types. */
export interface WidgetChangeEvent extends Event {
  readonly detail: WidgetChange;
}

/** One of an element's own methods, with the type of `change` put first. */
type Listen<Method extends string> = ((
  type: "change",
  listener: (this: WidgetElement, event: WidgetChangeEvent) => unknown,
  options?: boolean | object,
) => void) &
  (HTMLElement extends Record<Method, infer Own> ? Own : unknown);

declare global {
  // These let a project without the DOM's types use the functions.
  interface HTMLElement {}
  interface Event {}

  interface HTMLElementTagNameMap {
    "wavebits-instruction": WidgetElement;
    "wavebits-format": WidgetElement;
    "wavebits-run": WidgetElement;
    "wavebits-explorer": WidgetElement;
  }
}
