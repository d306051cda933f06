//! An edit of bits changes only the text of what was edited.

use super::target;
use proptest::prelude::*;
use std::ops::Range;
use std::sync::LazyLock;
use wavebits_core::document::{BitEditor, Document, Rewrite};
use wavebits_core::explain::Explanation;
use wavebits_core::{Instruction, Status, Target};

/// What the statements name. The statement under test is item 1.
const BEFORE: &str = "ACC = 4\nN = 2\nBASE = 16\n.extern table\ntop: s_nop 0\n";
const AFTER: &str = "\ns_nop 0\n1:\nend: s_endpgm\n";
const LINE: usize = 5;

struct Run {
    document: Document,
    editor: BitEditor,
}

impl Run {
    fn new(target: Target, line: &str) -> Self {
        let document = Document::new([BEFORE, line, AFTER].concat(), target.into());
        assert_eq!(document.totals().errors, 0, "{line}: {:?}", document.problems_on(LINE));
        Self { editor: BitEditor::new(&document, 1).unwrap(), document }
    }

    fn line(&self) -> String {
        self.document.line(LINE).into()
    }

    fn bytes(&self) -> Vec<u8> {
        self.document.item(1).unwrap().bytes().into()
    }

    /// In the mode that the line is written for: it may name whole registers where LLVM prints halves, or the reverse.
    fn explanation(&self, line: &str) -> Explanation {
        let target = self.document.target().with_true16(line.contains(".l") || line.contains(".h"));
        Explanation::new(&Instruction::decode(target, &self.bytes()), 0, None)
    }

    fn apply(&mut self, rewrite: Rewrite) -> Option<String> {
        let mut line = self.line();
        rewrite.edits.into_iter().rev().for_each(|edit| line.replace_range(edit.columns, &edit.text));
        self.document.edit(LINE..=LINE, &line);
        assert_eq!(self.document.totals().errors, 0, "{line}");
        rewrite.note
    }

    fn flip(&mut self, bit: u32) -> Option<String> {
        let rewrite = self.editor.flip(&self.document, 0, bit);
        self.apply(rewrite)
    }
}

#[test]
fn a_flip_rewrites_one_operand_and_names_a_symbol_that_it_replaces() {
    for (old, bits, new, lost) in [
        ("here: v_mov_b32 v0, v1 ; why", &[17][..], "here: v_mov_b32 v1, v1 ; why", None),
        ("v_add_f32 v[ACC], 1.5, /* x */ v1", &[10], "v_add_f32 v[ACC], 1.5, /* x */ v3", None),
        ("v_add_f32 v[ACC], 1.5, v1", &[17], "v_add_f32 v5, 1.5, v1", Some("`ACC`")),
        ("v_add_f32 v[ACC], 1.5, v1", &[25, 26], "v_sub_f32 v[ACC], 1.5, v1", None),
        ("s_add_u32 s0, s0, table@rel32@lo+4", &[16], "s_add_u32 s1, s0, table@rel32@lo+4", None),
        ("s_cbranch_scc0 end", &[16], "s_cbranch_scc1 end", None),
        ("s_cbranch_scc0 end", &[1], "s_cbranch_scc0 3", Some("`end`")),
        ("v_fma_f32 v0, v[ACC], v2, v3", &[61], "v_fma_f32 v0, -v[ACC], v2, v3", None),
        ("v_add_f32 v[ACC], v1, s2", &[49], "v_add_f32_e64 v[ACC], v1, v2", None),
        ("ds_read_b32 v[ACC], v1", &[3], "ds_read_b32 v[ACC], v1 offset:8", None),
        ("ds_read_b32 v0, v1 offset:BASE gds", &[4], "ds_read_b32 v0, v1 gds", Some("`BASE`")),
        ("s_waitcnt vmcnt(N) lgkmcnt(0)", &[8], "s_waitcnt vmcnt(N) lgkmcnt(1)", None),
        (
            "tbuffer_load_format_x v0, off, s[4:7], dfmt:4, 0",
            &[40],
            "tbuffer_load_format_x v1, off, s[4:7], dfmt:4, 0",
            None,
        ),
        ("scratch_store_dword v0,v[ACC],off", &[50], "scratch_store_dword off,v[ACC],ttmp15", None),
        ("V_MOV_B32 V0, V1", &[17], "V_MOV_B32 V1, V1", None),
        (".long BASE, 7 ; table", &[32], ".long BASE, 0x00000006 ; table", None),
        (".float 1.5, 2.0", &[31], ".float -1.5, 2.0", None),
        ("0x7e000301", &[17], "0x7e020301", None),
    ] {
        let mut run = Run::new(target("gfx900"), old);
        let note = bits.iter().map(|&bit| run.flip(bit)).last().unwrap();
        assert_eq!(run.line(), new);
        assert_eq!(note.is_some(), lost.is_some(), "{old}: {note:?}");
        assert!(note.zip(lost).is_none_or(|(note, name)| note.contains(name)), "{old}");
    }
}

#[test]
fn naming_a_half_keeps_the_symbols_of_the_other_operands() {
    let mut run = Run::new(target("gfx1100"), "v_min_f16_e64 v[ACC], v1, v[N]");
    assert_eq!((run.flip(11), &*run.line()), (None, "v_min_f16_e64 v[ACC].l, v1.h, v[N].l"));
}

#[test]
fn bytes_that_no_text_gives_keep_the_statement_in_a_comment() {
    // Two SGPRs are one too many for the constant bus of gfx9.
    let mut run = Run::new(target("gfx900"), "v_fma_f32 v[ACC], s1, v2, v3 ; why");
    assert!(run.flip(49).unwrap().contains("`ACC`"));
    assert_eq!(
        run.line(),
        ".long 0xd1cb0004, 0x040c0401 ; illegal: v_fma_f32 v4, s1, s2, v3 ; was: v_fma_f32 v[ACC], s1, v2, v3 ; why"
    );
    assert_eq!(run.flip(40), None);
    assert_eq!(run.line(), "v_fma_f32 v[ACC], v1, s2, v3 ; why");
}

#[test]
fn another_opcode_keeps_the_operands_that_it_shares() {
    let mut run = Run::new(target("gfx900"), "ds_write_b32 v[ACC], /* value */ v2 offset:BASE");
    let bytes = super::assemble(target("gfx900"), "ds_read_b32 v0, v4 offset:16").unwrap();
    let rewrite = run.editor.set(&run.document, 0, &bytes);
    assert_eq!(run.apply(rewrite), None);
    assert_eq!(run.line(), "ds_read_b32 v0, v[ACC] /* value */ offset:BASE");
}

/// Statements as people type them, which use every kind of operand.
const TYPED: &[(&str, &str)] = &[
    ("gfx900", "v_add_f32 v[ACC], 1.5, /* x */ v1 ; sum"),
    ("gfx900", "again:\tv_fma_f32\tv[ACC+1],-|v[N]| , 0.5,v3  clamp // tight"),
    ("gfx900", "s_add_u32 s4, s4, table@rel32@lo+4"),
    ("gfx900", "s_mov_b32 s[N], end - top"),
    ("gfx900", "s_mov_b64 s[N:N+1], 1 << 20"),
    ("gfx900", "s_cbranch_execz 1f /* skip */"),
    ("gfx900", "s_branch top"),
    ("gfx900", "s_waitcnt vmcnt(N) & lgkmcnt(0)"),
    ("gfx900", "s_getreg_b32 s[N], hwreg(HW_REG_MODE, ACC, N)"),
    ("gfx900", "s_load_dwordx2 s[ACC:ACC+1], s[0:1], BASE*2 glc"),
    ("gfx900", "v_mov_b32 v[ACC], v[N] quad_perm:[1,0,3,2] bank_mask:3"),
    ("gfx900", "v_add_f16_sdwa v[ACC], v1, v2 src0_sel:WORD_1"),
    ("gfx900", "v_pk_add_f16 v[ACC], v1, 1.0 op_sel:[0,0] neg_lo:[1,0]"),
    ("gfx900", "v_addc_co_u32 v[ACC], vcc, 0b11, v1, vcc"),
    ("gfx900", "v_madak_f32 v[ACC], v1, v2, 3.25"),
    ("gfx900", "ds_write2_b32 v[ACC], v1, v2 offset0:0 offset1:BASE/4"),
    ("gfx900", "buffer_load_dword v[ACC], v1, s[ACC:ACC+3], 0 offen offset:BASE"),
    ("gfx900", "tbuffer_load_format_x v[ACC], off, s[4:7], s[N] format:[BUF_NUM_FORMAT_FLOAT] glc"),
    ("gfx900", "exp mrt0 v[ACC], v1, off, off done"),
    ("gfx600", "v_cmp_lt_f32 vcc, 0.1, v[ACC]"),
    ("gfx942", "v_mfma_f32_4x4x1_16b_f32 a[ACC:ACC+3], v0, v[N], a[ACC:ACC+3] cbsz:1"),
    ("gfx1030", "v_cndmask_b32 v[ACC], 'a', v1"),
    ("gfx1030", "image_sample v[ACC:ACC+3], [v[N], v7], s[0:7], s[8:11] dmask:15 dim:2D"),
    ("gfx1100", "v_dual_mul_f32 v[ACC], 1.5, v0 :: /* y */ v_dual_mov_b32 v[ACC+1], v[N]"),
    ("gfx1100", "global_load_b32 v[ACC], v[N], s[0:1] offset:-BASE"),
    ("gfx1100", "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)"),
    ("gfx1200", "global_store_b32 v[N:N+1], v[ACC], off th:TH_STORE_NT"),
    ("gfx1250", "v_add_f64 v[ACC:ACC+1], 0.1, v[N:N+1]"),
    ("gfx1250", "v_wmma_scale_f32_16x16x128_f8f6f4 v[0:7], v[8:23], v[24:39], v[40:47], v[ACC], v[N]"),
];

static EXAMPLES: LazyLock<Vec<(Target, String)>> =
    LazyLock::new(|| super::examples(7).map(|(target, example)| (target, example.text)).collect());

/// An example of the reference, as a person might type it.
fn varied_example() -> impl Strategy<Value = (Target, String)> {
    let comma = prop::sample::select(&[", ", ",", " ,\t", ", /* c */ "][..]);
    (prop::sample::select(&EXAMPLES[..]), comma, any::<[bool; 2]>()).prop_map(
        |((target, text), comma, [names, hash])| {
            let word = |word: &str| match word.strip_prefix('v').and_then(|rest| rest.parse::<i32>().ok()) {
                Some(number) if names => format!("v[ACC{:+}]", number - 4),
                _ => word.into(),
            };
            let text = text.split(", ").map(word).collect::<Vec<_>>().join(comma);
            (target, if hash { format!("here: {text} ; note") } else { text })
        },
    )
}

/// `line` with the text of some operands taken out, and the blanks before them.
fn without(line: &str, spans: &[Range<usize>]) -> String {
    let mut rest = String::new();
    let mut end = 0;
    for span in spans {
        rest += line[end..span.start].trim_end();
        end = span.end;
    }
    rest + &line[end..]
}

/// Flips `bit` and flips it back. Returns whether the form stayed the same.
fn check_flip(target: Target, line: &str, bit: u32) -> bool {
    let mut run = Run::new(target, line);
    let bytes = run.bytes();
    let before = run.explanation(line);
    let origin = run.document.item(1).unwrap().origin().unwrap();
    run.flip(bit);
    let flipped = run.line();
    let after = run.explanation(line);
    let new_origin = run.document.item(1).unwrap().origin();
    let mut expected = bytes.clone();
    expected[bit as usize / 8] ^= 1 << (bit % 8);
    expected.resize(run.bytes().len(), 0);
    assert_eq!(run.bytes(), expected, "bit {bit} of {line} gave {flipped}");
    run.flip(bit);
    assert_eq!((run.line(), run.bytes()), (line.into(), bytes), "bit {bit}, twice");

    let form = |it: &Explanation| {
        let names: Vec<_> = it.fields.iter().map(|field| (field.name, field.operands.clone())).collect();
        (it.tokens.iter().filter(|token| token.mnemonic).map(|token| token.text.clone()).collect::<Vec<_>>(), names)
    };
    if after.status != Status::Ok || form(&before) != form(&after) {
        return false;
    }
    let printed = |it: &Explanation, operand| -> String {
        it.tokens.iter().filter(|token| token.operand == Some(operand)).map(|token| token.text.as_str()).collect()
    };
    let changed = |origin: &wavebits_core::Origin| -> Vec<_> {
        let operands = origin.operands.iter().filter(|it| printed(&before, it.operand) != printed(&after, it.operand));
        operands.map(|it| it.span.clone()).collect()
    };
    let new_origin = new_origin.unwrap_or_else(|| panic!("bit {bit} of {line} gave {flipped}"));
    let old_rest = without(line, &changed(&origin));
    let new_rest = without(&flipped, &changed(&new_origin));
    // A suffix may be added only where the text would give a shorter form without it.
    let mnemonics = (&line[origin.mnemonic], &flipped[new_origin.mnemonic]);
    if mnemonics.0 != mnemonics.1 {
        let bare = Run::new(target, &flipped.replacen(mnemonics.1, mnemonics.0, 1));
        assert_ne!(bare.bytes(), expected, "bit {bit} of {line} gave {flipped}");
    }
    assert_eq!(old_rest, new_rest.replacen(mnemonics.1, mnemonics.0, 1), "bit {bit} of {line} gave {flipped}");
    true
}

#[test]
fn any_bit_of_a_typed_statement_leaves_the_other_operands_as_they_are() {
    for (mcpu, line) in TYPED {
        let bits = 8 * Run::new(target(mcpu), line).bytes().len() as u32;
        let same_form = (0..bits).filter(|&bit| check_flip(target(mcpu), line, bit)).count();
        assert!(same_form > 0, "{line}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bit_of_any_example_leaves_the_other_operands_as_they_are(
        (target, line) in varied_example(),
        bit in any::<prop::sample::Index>(),
    ) {
        let bits = 8 * Run::new(target, &line).bytes().len();
        check_flip(target, &line, bit.index(bits) as u32);
    }
}
