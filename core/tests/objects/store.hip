extern "C" __attribute__((global)) void store(int *p) { *p = 7; }
