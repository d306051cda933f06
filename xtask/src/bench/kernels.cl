// Everyday GPU work, whose compiled code gives the benchmark its mix of instructions.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define LANE __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define ID (GROUP * 256 + LANE)

static void meet(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void multiply(global const float *a, global const float *b, global float *c, int n) {
  local float left[16][17], right[16][17];
  int x = LANE & 15, y = LANE >> 4, row = GROUP / (n / 16) * 16 + y, column = GROUP % (n / 16) * 16 + x;
  float sum = 0;
  for (int tile = 0; tile < n; tile += 16) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + column];
    meet();
    for (int k = 0; k < 16; k++) sum += left[y][k] * right[k][x];
    meet();
  }
  c[row * n + column] = sum;
}

kernel void multiply_halves(global const half16 *a, global const half16 *b, global float8 *c, int n) {
  float8 sum = 0;
  for (int k = 0; k < n; k++) {
    half16 x = a[ID + k * n], y = b[LANE + k * n];
#ifdef __GFX11__
    sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(x, y, sum);
#else
    sum.lo = __builtin_amdgcn_mfma_f32_16x16x16f16(x.lo.lo, y.lo.lo, sum.lo, 0, 0, 0);
    sum.hi = __builtin_amdgcn_mfma_f32_16x16x16f16(x.lo.hi, y.lo.hi, sum.hi, 0, 0, 0);
#endif
  }
  c[ID] = sum;
}

kernel void softmax(global float *rows, int width) {
  local float partial[256];
  global float *row = rows + GROUP * width;
  float sum = 0;
  for (int i = LANE; i < width; i += 256) sum += row[i] = __builtin_exp2f(row[i] * 1.442695f);
  partial[LANE] = sum;
  for (int step = 128; step > 0; step /= 2) {
    meet();
    if (LANE < step) partial[LANE] += partial[LANE + step];
  }
  meet();
  for (int i = LANE; i < width; i += 256) row[i] /= partial[0];
}

kernel void dequantize(global const uint *packed, global const half2 *scales, global half2 *out, int n) {
  if (ID >= n) return;
  uint word = packed[ID];
  for (int i = 0; i < 4; i++, word >>= 8)
    out[4 * ID + i] += ((half2)((half)(word & 15), (half)(word >> 4 & 15)) - (half)8) * scales[ID / 8];
}

kernel void diffuse(global const double *in, global double *out, int width, int height, double rate) {
  int x = ID % width, y = ID / width;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
  out[ID] = (in[ID] + rate * (in[ID - 1] + in[ID + 1] + in[ID - width] + in[ID + width])) / (1 + 4 * rate);
}

kernel void attract(global const float4 *bodies, global float4 *speeds, int n, float time) {
  float4 own = bodies[ID], pull = 0;
#pragma unroll 4
  for (int i = 0; i < n; i++) {
    float4 d = bodies[i] - own;
    float inverse = __builtin_amdgcn_rsqf(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
    pull += d * (bodies[i].w * inverse * inverse * inverse);
  }
  speeds[ID] += pull * time;
}

kernel void count_hashes(global const ulong *keys, global uint *counts, uint buckets, int n) {
  for (int i = ID; i < n; i += 65536) {
    ulong hash = keys[i];
    for (int round = 0; round < 3; round++) hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15;
    __atomic_fetch_add(counts + (uint)(hash >> 32) % buckets, 1, __ATOMIC_RELAXED);
  }
}

kernel void sparse(global const int *starts, global const int *columns, global const float *values,
                   global const float *x, global float *y) {
  float sum = 0;
  for (int i = starts[GROUP] + LANE; i < starts[GROUP + 1]; i += 16) sum += values[i] * x[columns[i]];
  sum += as_float(__builtin_amdgcn_update_dpp(0, as_int(sum), 0x111, 15, 15, true));
  sum += as_float(__builtin_amdgcn_update_dpp(0, as_int(sum), 0x112, 15, 15, true));
  sum += as_float(__builtin_amdgcn_ds_bpermute(4 * (LANE ^ 4), as_int(sum)));
  sum += as_float(__builtin_amdgcn_ds_bpermute(4 * (LANE ^ 8), as_int(sum)));
  if (LANE == 15) y[GROUP] = sum;
}

kernel void blur(global const uchar *in, global uchar *out, constant short *weights, int width) {
  int sum = 0;
  for (int y = 0; y < 3; y++)
    for (int x = 0; x < 3; x++) sum += in[ID + y * width + x] * weights[3 * y + x];
  out[ID] = sum < 0 ? 0 : sum > 0xffff ? 255 : sum >> 8;
}
