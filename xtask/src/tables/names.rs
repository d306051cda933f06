//! Finds the names that operands can hold: special registers, hardware registers, messages, formats and the like.

use super::oracle::{Code, Oracle};
use super::processors::Processor;
use super::rows::{Processors, Set};
use super::table::{Table, spell_set};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

struct Group {
    name: &'static str,
    /// Instructions with `#` in the place of a name. The first that takes a name gives its value.
    templates: &'static [&'static str],
    /// The lowest bit of the value, and its width.
    bits: (u32, u32),
    /// Names with this start are gathered from what LLVM prints for numbers.
    prefix: &'static str,
    /// Names that it never prints, or has no number for.
    more: &'static str,
}

const TBUFFER: &[&str] = &["tbuffer_load_format_x v0, off, s[0:3], s0 format:[#]"];
const REGISTERS: &str = "vcc_lo vcc_hi exec_lo exec_hi flat_scratch_lo flat_scratch_hi xnack_mask_lo xnack_mask_hi \
    tba_lo tba_hi tma_lo tma_hi m0 null src_shared_base src_shared_limit src_private_base src_private_limit \
    src_pops_exiting_wave_id src_vccz src_execz src_scc src_lds_direct src_flat_scratch_base_lo \
    src_flat_scratch_base_hi shared_base shared_limit private_base private_limit pops_exiting_wave_id vccz execz scc \
    lds_direct";
const EXPORTS: &str = "mrt0 mrt1 mrt2 mrt3 mrt4 mrt5 mrt6 mrt7 mrtz null pos0 pos1 pos2 pos3 pos4 prim dual_src_blend0 \
    dual_src_blend1 param0 param1 param2 param3 param4 param5 param6 param7 param8 param9 param10 param11 param12 \
    param13 param14 param15 param16 param17 param18 param19 param20 param21 param22 param23 param24 param25 param26 \
    param27 param28 param29 param30 param31";
const DEPCTR: &str =
    "depctr_hold_cnt depctr_sa_sdst depctr_va_vdst depctr_va_sdst depctr_va_ssrc depctr_va_vcc depctr_vm_vsrc";
const DPP: &[&str] = &["v_mov_b32 v0, v0 #:1", "v_mov_b32 v0, v0 #:15", "v_mov_b32 v0, v0 #"];
const DPP_CONTROLS: &str = "row_shl row_shr row_ror wave_shl wave_rol wave_shr wave_ror row_mirror row_half_mirror \
    row_bcast row_newbcast row_share row_xmask";

#[rustfmt::skip]
const GROUPS: &[Group] = &[
    Group { name: "register", templates: &["v_mov_b32 v0, #", "v_dual_mov_b32 v0, # :: v_dual_mov_b32 v1, s1"], bits: (0, 9), prefix: "", more: REGISTERS },
    Group { name: "register_pair", templates: &["s_mov_b64 s[0:1], #"], bits: (0, 8), prefix: "", more: "vcc exec flat_scratch xnack_mask tba tma" },
    Group { name: "hwreg", templates: &["s_getreg_b32 s0, hwreg(#)"], bits: (0, 6), prefix: "HW_REG_", more: "" },
    Group { name: "message", templates: &["s_sendmsg sendmsg(#)", "s_sendmsg sendmsg(#, 1)"], bits: (0, 8), prefix: "MSG_", more: "" },
    Group { name: "gs_operation", templates: &["s_sendmsg sendmsg(3, #)"], bits: (4, 3), prefix: "GS_OP_", more: "" },
    Group { name: "system_operation", templates: &["s_sendmsg sendmsg(15, #)"], bits: (4, 3), prefix: "SYSMSG_OP_", more: "" },
    Group { name: "waitcnt", templates: &["s_waitcnt #(0)"], bits: (0, 16), prefix: "", more: "vmcnt expcnt lgkmcnt" },
    Group { name: "depctr", templates: &["s_waitcnt_depctr #(0)"], bits: (0, 16), prefix: "", more: DEPCTR },
    Group { name: "dpp_ctrl", templates: DPP, bits: (40, 9), prefix: "", more: DPP_CONTROLS },
    Group { name: "export_target", templates: &["exp # off, off, off, off"], bits: (4, 6), prefix: "", more: EXPORTS },
    Group { name: "unified_format", templates: TBUFFER, bits: (19, 7), prefix: "BUF_FMT_", more: "BUF_FMT_8_UNORM" },
    Group { name: "data_format", templates: TBUFFER, bits: (19, 4), prefix: "BUF_DATA_FORMAT_", more: "BUF_DATA_FORMAT_8" },
    Group { name: "number_format", templates: TBUFFER, bits: (23, 3), prefix: "BUF_NUM_FORMAT_", more: "BUF_NUM_FORMAT_UNORM" },
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
}

fn candidates(oracle: &mut Oracle, group: &Group, processors: &[Processor]) -> Vec<String> {
    let mut gathered = BTreeSet::new();
    for processor in processors.iter().filter(|_| !group.prefix.is_empty()) {
        oracle.choose(&processor.name, "");
        let numbered = |template: &&str| -> Vec<_> {
            (0..256).map(|n| format!("echo {}", template.replace("[#]", "#").replace('#', &n.to_string()))).collect()
        };
        for reply in oracle.ask_all(group.templates.iter().flat_map(numbered)) {
            gathered.extend(words(&reply).filter(|word| word.starts_with(group.prefix)).map(String::from));
        }
    }
    // gfx12 put WAVE_ before the names of most hardware registers, and takes them either way.
    let respelled = |name: &String| [name.replace("HW_REG_WAVE_", "HW_REG_"), name.replace("HW_REG_", "HW_REG_WAVE_")];
    gathered.extend(gathered.iter().flat_map(respelled).collect::<Vec<_>>());
    group.more.split_whitespace().map(String::from).chain(gathered).collect()
}

pub fn table(program: &Path, processors: &[Processor], listed: &Processors) -> Result<Table> {
    let oracle = &mut Oracle::start(program)?;
    let about = "The names that operands can hold. An `alias` is read, and never printed.
        A counter's value is the immediate that waits for it alone to reach 0. A DPP control's is that of its lowest
        argument above 0.";
    let mut table = Table::new("names", about, "group name value use processors");
    for group in GROUPS {
        let names = candidates(oracle, group, processors);
        let mut rows: BTreeMap<(usize, u128, bool), Set> = BTreeMap::new();
        for processor in processors {
            // LLVM works out the default of these once, for the first processor that it meets.
            if group.name == "depctr" {
                *oracle = Oracle::start(program)?;
            }
            oracle.choose(&processor.name, "");
            let is_unified = oracle.assemble(&TBUFFER[0].replace('#', "BUF_FMT_8_UNORM")).is_ok();
            if is_unified && matches!(group.name, "data_format" | "number_format") {
                continue;
            }
            for (index, name) in names.iter().enumerate() {
                let is_named = |code: &Code| !code.text.contains(&format!("v0, {name}")) || code.bits & 0x1ff != 0xff;
                let mut texts = group.templates.iter().map(|template| template.replace('#', name));
                let Some(code) = texts.find_map(|text| oracle.echo(&text).ok().filter(is_named)) else { continue };
                let is_gfx12_buffer = group.templates == TBUFFER && code.size == 12;
                let value = code.bits >> if is_gfx12_buffer { 55 } else { group.bits.0 } & ((1 << group.bits.1) - 1);
                // An operation lies above the message that needs one.
                let value = if group.name == "message" && code.text.contains(',') { value & 15 } else { value };
                // A default is not printed at all.
                let is_alias = !words(&code.text).any(|word| word == name) && group.templates != TBUFFER;
                rows.entry((index, value, is_alias)).or_default().insert(processor.number);
            }
        }
        for ((index, value, is_alias), set) in rows {
            let usage = if is_alias { "alias" } else { "printed" };
            table.row(format!("{} {} {value:#x} {usage} {}", group.name, names[index], spell_set(listed, &set)));
        }
    }
    Ok(table)
}
