### defaults and keywords
.macro m a, b=2, c=3
.byte \a, \b, \c
.endm
m 1
m 4, , 6
m c=9, a=7
m 1 5 6
m 1, c = 8
#= 01020304 02060702 09010506 010208

### blanks part arguments, except around operators
.macro show a, b, c
.ascii "<\a|\b|\c>"
.endm
show 1 + 2 3 -4
show (1, 2) ( 3  4 ) x
show v[a + 1] s[0:1], "x, y"
show a % b
show a << 2, ~b c
show a==b c
show 1.5 -0.5, offset:4 ; comment
show a b /* c */
#= 3c312b32 7c332d34 7c3e3c28 312c2032 297c2820 33202034 20297c78 3e3c765b 612b315d 7c735b30 3a315d7c 782c2079
#= 3e3c617c 257c623e 3c613c3c 327c7e62 7c633e3c 613d3d62 7c637c3e 3c312e35 2d302e35 7c6f6666 7365743a 347c3e3c
#= 617c627c 3e

### required and variadic parameters
.macro m first:req, rest:vararg
.byte \first
.ifnb \rest
m \rest
.endif
.endm
m 1, 2 + 3, 4
#= 010504

### the counters
.macro m
.byte \@, \+
.endm
.macro n
.byte \@, \+
.endm
m
n
m
.rept 2
.byte \+
.endr
.irp x, 1, 2
.byte \@
.endr
m
#= 00000100 02010001 03030302

### joining names
.macro def name, n
\name\()_\n = \n
\name\().x = 7
.endm
def a, 3
.byte a_3, a.x
#= 0307

### a macro defines a macro
.macro outer name, value
.macro \name extra
.byte \value + \extra
.endm
.endm
outer five, 5
five 1
.purgem five
outer five, 50
five 2
#= 0634

### a macro's name may start with a dot, or hide an instruction
.macro .ALLOC name, n=1
.set \name, .NEXT
.NEXT = .NEXT + \n
.endm
.macro s_nop n
.byte \n
.endmacro
.NEXT = 4
.ALLOC a, 2
.ALLOC b
s_nop b
#= 06

### exitm
.macro m n
.if \n > 1
.exitm
.endif
.byte \n
.endm
m 1
m 2
i = 0
.rept 5
.if i == 2
.exitm
.endif
.byte 9
i = i + 1
.endr
.byte 3
#= 01090903

### altmacro
.altmacro
.macro show a, b
.ascii "\a|\b"
.endm
.macro bare n
.byte n, n&0
.endm
x = 3
show %x + 1, <a, !> b>
show %(x * 2) %x
bare 2
.noaltmacro
.macro plain x
.byte x, \x
.endm
plain 8
#= 347c612c 203e2062 307c0214 0308

### loops
.rept 2
.irp a, 1, 2 3
.irpc b, 45
.byte \a\b
.endr
.endr
.endr
.rept 0
.byte 9
.endr
.irp a,
.byte 8
.endr
.irp a, 1,,2
.byte 1\a
.endr
#= 0e0f1819 22230e0f 18192223 0b010c

### conditions
.if 0
  nonsense
  .if 1
  .byte 1
  .else
  .byte 2
  .endif
.elseif 0
.byte 3
.elseif 2
.byte 4
.elseif 1
.byte 5
.else
.byte 6
.endif
#= 04

### tests of numbers
.irp test, if, ifne, ifeq, ifge, ifgt, ifle, iflt
.irp n, -1, 0, 1
.\test \n
.byte 1
.else
.byte 0
.endif
.endr
.endr
#= 01000101 00010001 00000101 00000101 01000100 00

### tests of names and text
.macro try test:vararg
\test
.byte 1
.else
.byte 0
.endif
.endm
a = 0
b:
.globl c
.irp name, a, b, c, d, .amdgcn.gfx_generation_number
.ifdef \name
.byte 1
.endif
.ifndef \name
.byte 0
.endif
.endr
try .ifb
try .ifb x
try .ifnb x
try .ifc a b , a b
try .ifnc a,A
try .ifeqs "a", "a"
try .ifnes "a", "a"
#= 01010000 01010001 01010100

### only lcomm defines a common symbol
.lcomm a, 4
.comm b, 4
.amdgpu_lds c, 4
.irp name, a, b, c
.ifdef \name
.byte 1
.else
.byte 0
.endif
.endr
#= 010000

### a comma in quotes does not part the texts
.ifc "a,b","a,b"
.byte 1
.endif
#= 01

### labels in macros
.macro m
.Lhere\@: .byte .Lthere\@ - .Lhere\@
1: .byte 1f - 1b
1:
.Lthere\@:
.endm
a: m
m
#= 02010201
