// Decodes raw LZMA whose `lp` and `pb` are 0. Browsers have no decoder, and those on npm are several times this size.

// Where each kind of probability starts in the one array that holds them all.
const [IS_MATCH, IS_REPEAT, IS_OLDER, IS_THIRD_OR_FOURTH, IS_FOURTH, IS_LONG] = [0, 12, 24, 36, 48, 60];
const [SLOTS, NEAR, ALIGN, MATCH_LENGTH, REPEAT_LENGTH, LITERALS] = [72, 328, 456, 472, 748, 1024];

/** An arithmetic decoder of bits, each with an adapting probability. */
class Bits {
  // Both are unsigned, and kept as signed integers, which engines hold in registers.
  range = -1;
  code = 0;
  at = 5;

  /** @param {Uint8Array} stream @param {number} lc */
  constructor(stream, lc) {
    this.odds = new Uint16Array(LITERALS + (0x300 << lc)).fill(1024);
    this.stream = stream;
    this.code = new DataView(stream.buffer, stream.byteOffset).getInt32(1);
  }

  /** Takes the part of the range below `bound` for 0, or the rest for 1. @param {number} bound */
  split(bound, rest = (this.range - bound) | 0) {
    const bit = this.code >>> 0 < bound >>> 0 ? 0 : 1;
    this.range = bit ? rest : bound;
    if (bit) this.code = (this.code - bound) | 0;
    if (this.range >>> 24 === 0) {
      this.range <<= 8;
      this.code = (this.code << 8) | this.stream[this.at++];
    }
    return bit;
  }

  /** @param {number} index */
  bit(index) {
    const odds = this.odds[index];
    const bit = this.split(Math.imul(this.range >>> 11, odds));
    this.odds[index] = bit ? odds - (odds >> 5) : odds + ((2048 - odds) >> 5);
    return bit;
  }

  /** A number whose high bit comes first. @param {number} base @param {number} width */
  tree(base, width, node = 1) {
    while (node < 1 << width) node = 2 * node + this.bit(base + node);
    return node - (1 << width);
  }

  /** A number whose low bit comes first. @param {number} base @param {number} width */
  reversed(base, width) {
    let value = 0;
    for (let node = 1, place = 0; place < width; place++) {
      node = 2 * node + this.bit(base + node);
      value |= (node & 1) << place;
    }
    return value;
  }

  /** @param {number} base */
  length(base) {
    if (!this.bit(base)) return 2 + this.tree(base + 2, 3);
    return this.bit(base + 1) ? 18 + this.tree(base + 18, 8) : 10 + this.tree(base + 10, 3);
  }

  /** @param {number} length That of the match. */
  distance(length) {
    const slot = this.tree(SLOTS + 64 * Math.min(length - 2, 3), 6);
    if (slot < 4) return 1 + slot;
    const width = (slot >> 1) - 1;
    let distance = (2 | (slot & 1)) << width;
    if (slot < 14) return 1 + distance + this.reversed(NEAR + distance - slot, width);
    for (let place = width - 1; place >= 4; place--)
      distance |= this.split(this.range >>> 1, this.range >>> 1) << place;
    return 1 + distance + this.reversed(ALIGN, 4);
  }

  /** A byte after a match, which leans on the byte that would have gone on with it. @param {number} base @param {number} like */
  literalLike(base, like) {
    let node = 1;
    for (let place = 7; place >= 0; place--) {
      const expected = (like >> place) & 1;
      node = 2 * node + this.bit(base + 0x100 * (1 + expected) + node);
      if ((node & 1) !== expected) break;
    }
    return this.tree(base, 8, node);
  }
}

/**
 * @param {Uint8Array} stream
 * @param {number} size
 * @param {number} lc How many bits of the byte before are the context of a literal.
 */
export function decodeLzma(stream, size, lc) {
  const [bits, out] = [new Bits(stream, lc), new Uint8Array(size)];
  /** The distances of the last four matches, newest first. */
  const recent = [1, 1, 1, 1];
  // The state sums up the last few packets. It is below 7 after a literal.
  for (let at = 0, state = 0; at < size;) {
    if (!bits.bit(IS_MATCH + state)) {
      const base = LITERALS + 0x300 * (at && out[at - 1] >> (8 - lc));
      out[at] = state < 7 ? bits.tree(base, 8) : bits.literalLike(base, out[at - recent[0]]);
      at++;
      state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
      continue;
    }
    let [rank, length, distance] = [3, 1, 0];
    if (bits.bit(IS_REPEAT + state)) {
      rank =
        bits.bit(IS_OLDER + state) && 1 + (bits.bit(IS_THIRD_OR_FOURTH + state) && 1 + bits.bit(IS_FOURTH + state));
      if (rank || bits.bit(IS_LONG + state)) length = bits.length(REPEAT_LENGTH);
      distance = recent[rank];
      state = state >= 7 ? 11 : length > 1 ? 8 : 9;
    } else {
      length = bits.length(MATCH_LENGTH);
      distance = bits.distance(length);
      state = state < 7 ? 7 : 10;
    }
    for (; rank > 0; rank--) recent[rank] = recent[rank - 1];
    recent[0] = distance;
    for (const end = at + length; at < end; at++) out[at] = out[at - distance];
  }
  return out;
}
