### precedence differs from C
.long 1+2<<3, 1|2+1, 2*3&1, 1<2==-1, 1||0&&0, 8-2-1, 64/4/2, 6^3&5, [1+2]*2
#= 11000000 04000000 00000000 ffffffff 01000000 05000000 08000000 05000000 06000000

### comparisons give -1 and logic gives 1
.long 1==1, 1!=1, 1<>2, 2<=2, 3>=4, -1<0, 5>4, 1&&2, 0||7, !0, !5, 6!1
#= ffffffff 00000000 ffffffff ffffffff 00000000 ffffffff ffffffff 01000000 01000000 01000000 00000000 feffffff

### division and shifts
.long -7/2, -7%2, -1>>60, 1<<64, 1<<31, ~0, -(-3), +4, - - 1
#= fdffffff ffffffff 0f000000 01000000 00000080 ffffffff 03000000 04000000 01000000

### numbers
.long 0x1F, 0X1f, 017, 0b101, 10u, 10ULL, 0, 'a', '\n', '\'', ';'
.quad 0xffffffffffffffff, 18446744073709551615, 9223372036854775807, 1.0, -1.0, 1e3
#= 1f000000 1f000000 0f000000 05000000 0a000000 0a000000 00000000 61000000 0a000000 27000000 3b000000 ffffffff
#= ffffffff ffffffff ffffffff ffffffff ffffff7f 00000000 0000f03f 00000000 000010c0 00000000 00408f40

### functions
.long max(1,-2), max(3), or(1,4,8), alignto(5,4), totalnumvgprs(3,5), extrasgprs(1,1,1), extrasgprs(1,0,0)
.long occupancy(8,4,256,8,8,50,50), occupancy(10,4,256,5,10,70,0), occupancy(10,4,256,7,10,90,2)
#= 01000000 03000000 0d000000 08000000 05000000 06000000 02000000 04000000 07000000 08000000

### functions on gfx90a: gfx90a
.long totalnumvgprs(3,5), totalnumvgprs(0,5), extrasgprs(1,0,1)
#= 0b000000 05000000 04000000

### functions on gfx942: gfx942
.long extrasgprs(0,0,0)
#= 06000000

### functions on gfx700: gfx700
.long extrasgprs(1,1,1)
#= 04000000

### functions wait for their arguments
.long max(a, 3), alignto(a, b), or(max(a, b), 16)
a = 5
b = 4
#= 05000000 08000000 15000000

### a function's name is free for a symbol
max = 3
.long max + max(max, 4)
#= 07000000

### symbols take new values
.set a, 1
.long a
a = a + 1
.equ b, a * 3
.equiv c, b + 1
a = 9
.long a, b, c
#= 01000000 09000000 06000000 07000000

### a forward reference binds to the next definition
x = y + 1
.long z
y = 2
z = 5
.long x
y = 3
z = 6
.long x
#= 05000000 03000000 03000000

### names
"a b" = 1
$x.y_ = 2
.Lq = 3
.long "a b", $x.y_, .Lq
#= 01000000 02000000 03000000

### the target's version: gfx90a
.long .amdgcn.gfx_generation_number, .amdgcn.gfx_generation_minor, .amdgcn.gfx_generation_stepping
#= 09000000 00000000 0a000000

### the target's version without HSA: gfx1031 amdgcn
.long .option.machine_version_major, .option.machine_version_minor, .option.machine_version_stepping
#= 0a000000 03000000 01000000

### microcode versions: gfx1200
.long UC_VERSION_GFX7, UC_VERSION_GFX10, UC_VERSION_GFX11, UC_VERSION_GFX12
.long UC_VERSION_W64_BIT, UC_VERSION_W32_BIT, UC_VERSION_MDP_BIT
#= 00000000 04000000 06000000 09000000 00200000 00400000 00800000

### distances
a: .long b - a, b - ., . - a
.short (b - a) / 2, c - b
b: x = . - a
.p2align 5, 0
c: .long x, c - a
#= 10000000 0c000000 08000000 08001000 00000000 00000000 00000000 00000000 10000000 20000000

### a distance is a constant where nothing can change it
a: .long 1, 2
b:
.if b - a == 8
.long 3
.endif
.rept (. - a) / 4
.byte 7
.endr
#= 01000000 02000000 03000000 070707

### numeric labels
1: .long 1f - 1b
1: .long 0
2: .long 1f - 1b, 2b - 1b
1: 0: .long . - 0b
#= 04000000 00000000 0c000000 04000000 00000000

### addresses are left to the linker
a: .long a, elsewhere + 4, elsewhere - ., a@abs32@lo
.quad a + 8
#= 00000000 00000000 00000000 00000000 00000000 00000000

### comments
# a line
/* two
   lines */ .long 1 /* in */ + 2 ; .long 9
.long 4 / 2 // .long 9
a: # after a label
.long /* one
*/ 5
#= 03000000 02000000 05000000
