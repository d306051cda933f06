; Every way in which code and data name an address. `;+` marks where the tests insert a line.
	.text
	.type helper,@function
helper:
	s_mov_b32 s9, 11 ;+
	s_setpc_b64 s[30:31]
	.size helper, .-helper

	.globl first
	.p2align 8
	.type first,@function
first:
	s_mov_b32 s9, 12 ;+
1:	s_sub_u32 s0, s0, 1
	s_mov_b32 s9, 13 ;+
.Lcall: s_getpc_b64 s[4:5]
	s_mov_b32 s9, 14 ;+
	s_add_u32 s4, s4, helper@rel32@lo+(.-.Lcall)
	s_mov_b32 s9, 15 ;+
	s_addc_u32 s5, s5, helper@rel32@hi+(.-.Lcall)
	s_swappc_b64 s[30:31], s[4:5]
	s_cbranch_scc1 1b
	s_cbranch_scc0 .Lend
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, table@rel32@lo+12
	s_addc_u32 s5, s5, table@rel32@hi+20
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, counter@gotpcrel32@lo+4
	s_addc_u32 s5, s5, counter@gotpcrel32@hi+12
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, imported@gotpcrel32@lo+4
	s_addc_u32 s5, s5, imported@gotpcrel32@hi+12
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, pointers@rel32@lo+4
	s_addc_u32 s5, s5, pointers@rel32@hi+12
	; A long branch, as LLVM writes it.
	s_getpc_b64 s[6:7]
.Lpost:
	s_add_u32 s6, s6, (.Lend-.Lpost)&4294967295
	s_addc_u32 s7, s7, (.Lend-.Lpost)>>32
	s_setpc_b64 s[6:7]
	; The same as Tensile writes it.
	s_getpc_b64 s[6:7]
	s_add_i32 s8, .Lend, 4
	s_cmp_ge_i32 s8, 0
	s_cbranch_scc1 .Lforward
	s_abs_i32 s8, s8
	s_sub_u32 s6, s6, s8
	s_subb_u32 s7, s7, 0
	s_setpc_b64 s[6:7]
.Lforward:
	s_add_u32 s6, s6, s8
	s_addc_u32 s7, s7, 0
	s_setpc_b64 s[6:7]
	s_mov_b32 s9, 16 ;+
.Lend:
	s_endpgm
	.size first, .-first

	.section .text.second,"axG",@progbits,"second kernel",comdat
	.weak "second kernel"
	.protected "second kernel"
	.p2align 8
	.type "second kernel",@function
"second kernel":
	s_mov_b32 s9, 17 ;+
	s_branch .Linner
	s_mov_b32 s9, 18 ;+
.Linner:
	s_endpgm
	.size "second kernel", .-"second kernel"

	.rodata
	.type table,@object
table:
	.long 1, 2, 3, 4
	.size table, 16
	.irp name, first, "second kernel"
	.p2align 6
	.amdhsa_kernel "\name"
		.amdhsa_next_free_vgpr registers
		.amdhsa_next_free_sgpr 32
		.amdhsa_kernarg_size 16
	.end_amdhsa_kernel
	.endr
	.set registers, 20

	.section .data.rel.ro,"aw"
	.p2align 3
pointers:
	.quad helper, .Linner, imported+8, table+4
	.section .init_array,"aw",@init_array
	.p2align 3
	.quad helper
	.bss
	.globl counter
	.type counter,@object
	.p2align 2
counter:
	.zero 4096
	.size counter, 4096
	.lcomm private, 8
	.comm common, 16, 4
	.globl alias
	.set alias, counter+8
	.globl number
	.set number, 7
	.globl facade
	.data
facade:
	.long 1
	.ident "a test"

	.amdgpu_metadata
---
amdhsa.version: [1, // Comments are those of assembly.
  2] ; another
amdhsa.printf:
  - '1:1:4:%d\n'
  - "tab\there, \u00e9 and \x3b"
amdhsa.kernels:
  - .name: first
    .symbol: first.kd
    .kernarg_segment_size: 0x10
    .kernarg_segment_align: "8"
    .group_segment_fixed_size: 70000
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 32
    .vgpr_count: 200
    .max_flat_workgroup_size: 256
    .language: OpenCL C
    .others: [-3, 1.5, true, yes, ~, !str 12, !str true, 010, [], {}, [[1]]]
    .args:
      - { .name: n, .type_name: 'float*', .size: 8, .offset: 0, .value_kind: global_buffer, .is_const: false }
...
	.end_amdgpu_metadata
