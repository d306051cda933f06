// Unpacks the wasm that xtask/src/squeeze packed. The format is described there.

import { decodeLzma } from "./lzma.js";

const BLOCK = 1024;
const [END, BYTE] = [1, 2];

/**
 * Adds back what was taken from each block.
 * @param {Uint8Array} rows
 * @param {Uint8Array} bytes
 */
function undoDifferences(rows, bytes) {
  rows.forEach((row, block) => {
    const end = Math.min(bytes.length, (block + 1) * BLOCK);
    for (let at = block * BLOCK; row && at < end; at++) bytes[at] += bytes[at - row];
  });
}

/**
 * Writes the functions into `wasm` from `start` on, and returns where they end.
 * @param {Uint8Array} wasm
 * @param {number} start
 * @param {Uint8Array[]} streams
 */
function writeFunctions(wasm, start, [meanings, symbols, ...numbers]) {
  const read = numbers.map(() => 0);
  let at = start;
  for (let index = 0; index < symbols.length; index++) {
    const meaning = 8 * symbols[index];
    const then = meanings[meaning];
    for (let fixed = 0; fixed < meanings[meaning + 1]; fixed++) wasm[at++] = meanings[meaning + 2 + fixed];
    if (then >= BYTE) {
      do wasm[at++] = numbers[then - BYTE][read[then - BYTE]++];
      while (then > BYTE && wasm[at - 1] & 0x80);
    } else if (then === END) {
      const digits = [];
      for (let rest = at - start; rest; rest >>= 7) digits.push((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
      wasm.copyWithin(start + digits.length, start, at).set(digits, start);
      start = at += digits.length;
    }
  }
  return at;
}

/**
 * @param {Uint8Array<ArrayBuffer>} file A quick build leaves the wasm as it is.
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function unsqueeze(file) {
  const magic = String.fromCharCode(...file.subarray(0, 4));
  if (magic === "\0asm") return file;
  if (magic !== "wbz1") throw new Error("the file is not packed wasm");
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const number = (/** @type {number} */ at) => view.getUint32(at, true);
  const streams = [];
  for (let at = 12; at < file.length; at += 12 + number(at + 4)) {
    streams.push(decodeLzma(file.subarray(at + 12), number(at), number(at + 8)));
  }
  const [wasm, start, [rows, rest, ...code]] = [new Uint8Array(number(4)), number(8), streams];
  undoDifferences(rows, rest);
  wasm.set(rest.subarray(0, start));
  wasm.set(rest.subarray(start), writeFunctions(wasm, start, code));
  return wasm;
}
