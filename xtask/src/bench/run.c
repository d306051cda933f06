// Two kernels, which also compile for the host. There the same loops run for one work-item after another.
typedef unsigned u32;
#define SIDE 512
#define TILE 16
#define ITEMS (256 * 256)
#define ROUNDS 1000

static inline u32 stir(u32 x) {
  u32 sum = 0;
  for (u32 i = 0; i < ROUNDS; i++) {
    x ^= x << 13, x ^= x >> 17, x ^= x << 5;
    sum += x & 1 ? x * 2654435761u : x >> (i & 15);
  }
  return sum;
}

#ifdef __AMDGCN__
#define KERNEL __attribute__((amdgpu_kernel, amdgpu_flat_work_group_size(256, 256), visibility("protected"))) void
#define GLOBAL __attribute__((address_space(1)))
#define BARRIER __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"), __builtin_amdgcn_s_barrier()

KERNEL gemm(GLOBAL float *c, GLOBAL const float *in) {
  static __attribute__((address_space(3), loader_uninitialized)) float a[TILE][TILE], b[TILE][TILE];
  u32 x = __builtin_amdgcn_workitem_id_x() % TILE, y = __builtin_amdgcn_workitem_id_x() / TILE;
  u32 group = __builtin_amdgcn_workgroup_id_x(), left = group % (SIDE / TILE) * TILE, top = group / (SIDE / TILE) * TILE;
  float sum = 0;
  for (u32 start = 0; start < SIDE; start += TILE) {
    a[y][x] = in[(top + y) * SIDE + start + x], b[y][x] = in[(start + y) * SIDE + left + x];
    BARRIER;
    for (u32 k = 0; k < TILE; k++) sum += a[y][k] * b[k][x];
    BARRIER;
  }
  c[(top + y) * SIDE + left + x] = sum;
}

KERNEL integer(GLOBAL u32 *out, GLOBAL const u32 *in) {
  u32 id = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
  out[id] = stir(in[id] + id);
}
#else
#include <stdio.h>
static union { float floats[SIDE * SIDE]; u32 words[SIDE * SIDE]; } in, out;

static void gemm(float *c, const float *in) {
  float a[TILE][TILE], b[TILE][TILE];
  for (u32 top = 0; top < SIDE; top += TILE)
    for (u32 left = 0; left < SIDE; left += TILE)
      for (u32 start = 0; start < SIDE; start += TILE) {
        for (u32 y = 0; y < TILE; y++)
          for (u32 x = 0; x < TILE; x++) a[y][x] = in[(top + y) * SIDE + start + x], b[y][x] = in[(start + y) * SIDE + left + x];
        for (u32 y = 0; y < TILE; y++)
          for (u32 x = 0; x < TILE; x++) {
            float sum = c[(top + y) * SIDE + left + x];
            for (u32 k = 0; k < TILE; k++) sum += a[y][k] * b[k][x];
            c[(top + y) * SIDE + left + x] = sum;
          }
      }
}

// The arguments are the kernel's name, and the files to read and to write.
int main(int count, char **arguments) {
  if (count != 4 || !fread(&in, sizeof in, 1, fopen(arguments[2], "rb"))) return 1;
  if (arguments[1][0] == 'g') gemm(out.floats, in.floats);
  else for (u32 id = 0; id < ITEMS; id++) out.words[id] = stir(in.words[id] + id);
  return !fwrite(&out, sizeof out, 1, fopen(arguments[3], "wb"));
}
#endif
