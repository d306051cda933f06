// What `reference` takes and gives. docs/reference.md describes the keys.

export interface ReferenceOptions {
  /** Without it, each instruction comes from the newest generation that has it. */
  mcpu?: string;
  mattr?: string;
  /** The most instructions, and the most topics, to return. */
  limit?: number;
}

export interface Found {
  ok: true;
  /** How many instructions match, whatever the limit. */
  count: number;
  instructions: ReferenceEntry[];
  topics: Topic[];
  /** If no instruction matches, words that find some. */
  suggestion: string | null;
  /** Why none matches. It may be empty. */
  remark: string;
}

export interface ReferenceEntry {
  name: string;
  mcpu: string;
  mattr: string;
  summary: string;
  aliases: string[];
  forms: ReferenceForm[];
  meaning: { types: string; code: string[]; notes: string[]; is_approximate: boolean } | null;
  run: { example: string; presets: string[]; buffer: string | null; results: string[]; command: string } | null;
  counters: { counter: string; max: number; wait: string; text: string }[];
  hazards: { rule: string; level: string; text: string; source: string; is_general: boolean }[];
  remarks: string[];
  lanes: string[];
  changes: { generation: string; text: string }[];
  compiler_names: string[];
  flags: string[];
  properties: string[];
}

export interface ReferenceForm {
  format: string;
  opcode: number;
  size: number;
  /** A hex number over the instruction's bits, for `BigInt`. */
  mask: string;
  match: string;
  signature: string;
  example: string;
  /** In hex. */
  bytes: string;
  operands: ReferenceOperand[];
  reads: string[];
  writes: string[];
}

export interface ReferenceOperand {
  name: string;
  is_modifier: boolean;
  is_optional: boolean;
  is_result: boolean;
  dwords: number;
  purpose: string;
  accepts: string;
  bits: { lo: number; width: number; from: number }[];
  topic: string;
}

export interface Topic {
  /** Its place under `reference/` on the site, such as `modifiers/clamp`. */
  topic: string;
  group: string;
  name: string;
  aliases: string[];
  summary: string;
  facts: [heading: string, text: string][];
  instructions: string[];
}
