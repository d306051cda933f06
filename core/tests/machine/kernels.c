// `mixed` also compiles for the host, whose results are the expected ones.
typedef unsigned u32;
typedef unsigned long u64;
typedef _Float16 f16;
#define VECTOR(type, count) type __attribute__((ext_vector_type(count)))
#define BITS(type, value) __builtin_bit_cast(type, value)

static const u32 PRIMES[8] = {2, 3, 5, 7, 11, 13, 17, 19};

// The pointer is a flat one, to scratch or to LDS.
__attribute__((noinline)) static u32 digest(const u32 *words, u32 count) {
  u32 hash = 0;
  for (u32 i = 0; i < count; i++) hash = __builtin_rotateleft32(hash, 5) ^ words[i] * PRIMES[i & 7];
  return hash;
}

static u32 number(float x) { return x != x ? 1 : BITS(u32, x); }

static void mixed(u32 *out, u32 x, u32 y) {
  u32 digits[12], count = 0;
  for (u32 rest = x; rest; rest /= 10) digits[count++] = rest % 10;
  u64 wide = (u64)x << 32 | y;
  float p = BITS(float, x), q = BITS(float, y);
  double quotient = BITS(double, wide) / BITS(double, (u64)y << 32 | x);
  out[0] = digest(digits, count);
  out[1] = (int)x / (int)(y >> 9 | 1) + wide % (y | 1) + __builtin_clz(x | 1);
  out[2] = number(p / q);
  out[3] = number(__builtin_sqrtf(p)) ^ number(__builtin_fmaf(p, q, -p));
  out[4] = quotient != quotient ? 1 : BITS(u64, quotient);
  out[5] = quotient != quotient ? 1 : BITS(u64, quotient) >> 32;
  out[6] = number(BITS(f16, (short)x) * BITS(f16, (short)y));
  out[7] = x & 1 ? (short)x * (signed char)y : __builtin_bswap32(y) >> (x & 31);
}

#ifndef __AMDGCN__
#include <stdio.h>
int main(void) {
  u32 pair[2], out[8];
  for (FILE *in = fopen("in", "rb"); fread(pair, 4, 2, in) == 2; fwrite(out, 4, 8, stdout)) mixed(out, pair[0], pair[1]);
}
#else
#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define GLOBAL __attribute__((address_space(1)))
#define ITEM __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()

KERNEL each(GLOBAL u32 *out, GLOBAL const u32 *in) {
  u32 id = GROUP * __builtin_amdgcn_workgroup_size_x() + ITEM;
  mixed((u32 *)out + 8 * id, in[2 * id], in[2 * id + 1]);
}

// Adds up `in` by DPP within rows, through LDS within the workgroup, and atomically across workgroups.
KERNEL total(GLOBAL u32 *out, GLOBAL const u32 *in) {
  static __attribute__((address_space(3), loader_uninitialized)) u32 rows[16];
  u32 sum = in[GROUP * 256 + ITEM];
#if __GFX6__ || __GFX7__
  for (u32 i = 1; i < 16; i++) sum += in[GROUP * 256 + (ITEM ^ i)];
#else
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x111, 15, 15, 1);
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x112, 15, 15, 1);
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x114, 15, 15, 1);
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x118, 15, 15, 1);
#endif
  if (ITEM % 16 == 15) rows[ITEM / 16] = sum;
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  if (ITEM < 16) __atomic_fetch_add(out, digest((u32 *)rows + ITEM, 1) / 2, __ATOMIC_RELAXED);
}

// D = A × B for 32 × 64 and 64 × 32, with a wave for each 16 × 16 tile. The layouts are those of the manuals.
KERNEL gemm(GLOBAL float *d, GLOBAL const f16 *a, GLOBAL const f16 *b) {
  u32 top = GROUP / 2 * 16, left = GROUP % 2 * 16, along = ITEM % 16, part = ITEM / 16;
#define FILL(count, first) \
  VECTOR(f16, count) x, y; \
  for (u32 i = 0; i < count; i++) x[i] = a[(top + along) * 64 + (first) + i], y[i] = b[((first) + i) * 32 + left + along];
#if __gfx908__ || __gfx90a__ || __gfx942__ || __gfx950__
  VECTOR(float, 4) sums = 0;
  for (u32 k = 0; k < 64; k += 16) {
    FILL(4, k + 4 * part)
    sums = __builtin_amdgcn_mfma_f32_16x16x16f16(x, y, sums, 0, 0, 0);
  }
  for (u32 i = 0; i < 4; i++) d[(top + 4 * part + i) * 32 + left + along] = sums[i];
#elif __GFX11__
  VECTOR(float, 8) sums = 0;
  for (u32 k = 0; k < 64; k += 16) {
    FILL(16, k)
    sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(x, y, sums);
  }
  for (u32 i = 0; i < 8; i++) d[(top + 2 * i + part) * 32 + left + along] = sums[i];
#elif __GFX12__
  VECTOR(float, 8) sums = 0;
#if __gfx1250__
  for (u32 k = 0; k < 64; k += 32) {
    FILL(16, k + 16 * part)
    sums = __builtin_amdgcn_wmma_f32_16x16x32_f16(0, x, 0, y, 0, sums, 0, 0);
  }
#else
  for (u32 k = 0; k < 64; k += 16) {
    FILL(8, k + 8 * part)
    sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(x, y, sums);
  }
#endif
  for (u32 i = 0; i < 8; i++) d[(top + 8 * part + i) * 32 + left + along] = sums[i];
#endif
}
#endif
