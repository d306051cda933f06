// Kernels for the tests of the analyses. They need no device library.

#define ITEM __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define TILE 64

static void barrier_lds(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

static float scaled(float sum, float alpha) {
  return sum * alpha + 1.0f;
}

// Each work-item keeps 8 by 8 sums.
kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void gemm(global const float *a, global const float *b, global float *c, int depth, float alpha) {
  local float left[8][2 * TILE], right[8][2 * TILE];
  float sums[8][8] = {{0}};
  uint row = ITEM / 16 * 8, column = ITEM % 16 * 8;
  for (int k = 0; k < depth; k += 8) {
    for (int i = 0; i < 4; i++) {
      left[2 * i + ITEM / 128][ITEM % 128] = a[(GROUP * depth + k) * 128 + 256 * i + ITEM];
      right[2 * i + ITEM / 128][ITEM % 128] = b[k * 128 + 256 * i + ITEM];
    }
    barrier_lds();
    for (int step = 0; step < 8; step++)
#pragma unroll
      for (int i = 0; i < 64; i++) sums[i / 8][i % 8] += left[step][row + i / 8] * right[step][column + i % 8];
    barrier_lds();
  }
#pragma unroll
  for (int i = 0; i < 64; i++) c[GROUP * 16384 + (row + i / 8) * 128 + column + i % 8] = scaled(sums[i / 8][i % 8], alpha);
}

kernel void branchy(global int *out, global const int *in, int count) {
  int id = GROUP * 256 + ITEM;
  if (id >= count) return;
  int value = in[id], other = 7;
  if (value & 1) {
    other = in[value] * 3;
    if (other > 100) out[other] = value;
  } else {
    value = in[value + 1] / 5;
  }
  out[id] = value ^ other;
}

kernel void collatz(global uint *out, global const uint *in, int rounds) {
  uint total = 0;
  for (int round = 0; round < rounds; round++) {
    uint value = in[round * 256 + ITEM];
    while (value > 1) {
      if (value == 27) break;
      value = value & 1 ? in[value] : value / 2;
      total++;
    }
    out[value] += round;
  }
  out[ITEM] = total;
}

__attribute__((noinline)) int helper(global const int *in, int at) { return in[at] + in[2 * at]; }

kernel void calling(global int *out, global const int *in, int count) {
  for (int i = 0; i < count; i++) out[i * 64 + ITEM] = helper(in, i);
}
