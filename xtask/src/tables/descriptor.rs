//! What LLVM's `MCInstrInfo` says of an opcode.

/// LLVM's names for operands, by their number in `AMDGPU::OpName`. The enumeration itself is not packaged.
const OPERAND_NAMES: &str = "0:vdst 1:src0 2:vdata 3:vaddr 4:srsrc 5:soffset 6:offset 7:cpol 8:vdata 10:saddr 11:addr \
    12:data0 13:gds 14:vaddr 15:data1 18:attr 19:attrchan 22:vdst 23:tgt 24:src1 25:src2 26:src3 28:compr 29:en \
    30:src0_modifiers 65:src1_modifiers 70:src2_modifiers 48:sdst 49:simm16 50:sdata 51:sbase 53:imm 54:format 60:old \
    55:vaddr0 56:vaddr1 57:vaddr2 58:vaddr3 107:vaddr4 108:vaddr5 109:vaddr6 110:vaddr7 111:vaddr8 112:vaddr9 \
    113:vaddr10 114:vaddr11 59:r128 61:dpp_ctrl 62:row_mask 63:bank_mask 66:dst_sel 68:src0_sel 69:src1_sel 79:cbsz \
    80:blgp 82:scale_src0 83:scale_src1 85:fi 93:matrix_a_fmt 94:matrix_b_fmt 99:rsrc 100:dmask 101:dim 102:a16 \
    103:tfe 104:unorm 117:ssamp 119:samp 120:dpp8 121:vdstX 122:vdstY 123:src0X_modifiers 124:src0X \
    125:vsrc1X_modifiers 126:vsrc1X 127:src0Y_modifiers 128:src0Y 129:vsrc1Y_modifiers 130:vsrc1Y 131:vsrc2Y \
    133:vsrc2X_modifiers 134:vsrc2X 136:imm 137:vsrc2Y_modifiers";

/// The types of operands that take constants, by their number in `AMDGPU::OperandType`.
const OPERAND_TYPES: &str = "13:i32 14:i64 15:i16 16:f32 17:f64 18:bf16 19:f16 20:v2bf16 21:v2f16 22:v2f16_splat \
    23:v2i16 24:v2f16_no_inline 25:v2i32 26:v2f32 27:i16 28:i32 29:i64 30:bf16 31:f16 32:f32 33:f64 34:v2i16 \
    35:v2bf16 36:v2f16 37:i32 38:f32 39:f16 40:f64 41:i32 42:f32 43:f64";

fn look_up(table: &'static str, number: &str) -> &'static str {
    let mut entries = table.split(' ').filter_map(|entry| entry.split_once(':'));
    entries.find(|entry| entry.0 == number).map_or("", |entry| entry.1)
}

#[derive(Clone, Debug)]
pub struct Operand {
    /// Empty where the generator has no use for it.
    pub name: &'static str,
    /// The type of the constants that it takes, if any.
    pub constant: &'static str,
    /// Its `AMDGPU::OperandType`.
    pub kind: u32,
    pub tied_to: Option<usize>,
    pub class: String,
    pub bits: u32,
}

impl Operand {
    pub const REGISTER: u32 = 2;
    pub const BRANCH: u32 = 4;
    pub const BARRIER: u32 = 37;
    pub const SDWA_DESTINATION: u32 = 46;

    pub fn is_register(&self) -> bool {
        !self.class.is_empty()
    }

    pub fn is_mandatory_constant(&self) -> bool {
        (38..=40).contains(&self.kind)
    }

    pub fn dwords(&self) -> u32 {
        self.bits.div_ceil(32)
    }
}

#[derive(Clone, Debug)]
pub struct Descriptor {
    pub opcode: usize,
    pub name: String,
    pub mnemonic: String,
    pub tsflags: u64,
    /// How many operands, from the first, are results.
    pub results: usize,
    pub operands: Vec<Operand>,
    /// The facts of an image opcode, or nothing.
    pub image: String,
    /// Its own name and properties, then those of each pseudo instruction that it implements.
    pub properties: Vec<String>,
}

impl Descriptor {
    /// Reads the reply to `opcode`. A pseudo instruction gives `None`.
    pub fn parse(opcode: usize, reply: &str) -> Option<Self> {
        let columns: Vec<&str> = reply.split('\t').collect();
        let [name, mnemonic, tsflags, results, operands, image, ref properties @ ..] = columns[..] else { return None };
        let operand = |text: &str| {
            let parts: Vec<&str> = text.split(',').collect();
            Some(Operand {
                name: look_up(OPERAND_NAMES, parts[0]),
                constant: look_up(OPERAND_TYPES, parts[1]),
                kind: parts[1].parse().ok()?,
                tied_to: parts[2].parse().ok(),
                class: parts[3].into(),
                bits: parts[4].parse().ok()?,
            })
        };
        Some(Self {
            opcode,
            name: name.into(),
            mnemonic: mnemonic.into(),
            tsflags: tsflags.parse().ok()?,
            results: results.parse().ok()?,
            operands: operands.split_whitespace().map(operand).collect::<Option<_>>()?,
            image: image.into(),
            properties: properties.iter().map(|&list| list.into()).collect(),
        })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.operands.iter().position(|operand| operand.name == name)
    }

    /// Whether result `index` is also a source. DPP's `old` does not count, since the modifiers decide about it.
    pub fn is_tied(&self, index: usize) -> bool {
        // Some real opcodes lose the constraint of their pseudo instruction, and keep its `vdst_in`.
        let is_its_input = |source: &Operand| {
            source.tied_to == Some(index) && source.name != "old" || index == 0 && source.name == "vdst"
        };
        index < self.results && self.operands[self.results..].iter().any(is_its_input)
    }

    pub fn is_image(&self) -> bool {
        !self.image.is_empty()
    }

    pub fn is_dual(&self) -> bool {
        self.name.starts_with("V_DUAL_")
    }

    pub fn is_vopd3(&self) -> bool {
        self.name.contains("_e96_")
    }

    /// Image opcodes that differ only in their register widths share this. For others it is their name.
    pub fn family(&self) -> String {
        let is_width = |part: &&str| {
            matches!(*part, "nsa" | "sa") || part.strip_prefix('V').is_some_and(|width| width.parse::<u8>().is_ok())
        };
        self.name.split('_').filter(|part| !self.is_image() || !is_width(part)).collect::<Vec<_>>().join("_")
    }

    /// The widths of an image opcode's address operands.
    pub fn address_shape(&self) -> Vec<u32> {
        self.operands.iter().filter(|operand| operand.name.starts_with("vaddr")).map(Operand::dwords).collect()
    }

    /// Whether its name allows it on this major version. This only saves time: the assembler has the last word.
    pub fn may_belong_to(&self, major: u32) -> bool {
        let versions = |part: &str| match part {
            "si" | "gfx6" | "gfx7" | "ci" => Some(6..=7),
            "vi" | "gfx80" | "gfx8" | "gfx9" => Some(8..=9),
            "gfx90a" | "gfx940" => Some(9..=9),
            "gfx10" => Some(10..=10),
            "gfx11" => Some(11..=12),
            "gfx12" | "gfx1250" => Some(12..=12),
            _ => None,
        };
        self.name.rsplit('_').find_map(versions).is_none_or(|versions| versions.contains(&major))
    }

    /// The properties of the pseudo instruction that it is named after, or else of its plainest one.
    pub fn pseudo_properties(&self) -> Option<&str> {
        let pseudos = self.properties[1..].iter().map(|list| list.split_once(' ').unwrap_or((list, "")));
        let rank = |name: &str| if self.name.starts_with(name) { -(name.len() as i64) } else { name.len() as i64 };
        pseudos.min_by_key(|(name, _)| rank(name)).map(|(_, properties)| properties)
    }

    pub fn own_properties(&self) -> &str {
        self.properties[0].split_once(' ').map_or("", |(_, properties)| properties)
    }
}
