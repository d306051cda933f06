//! What metadata says about each kernel.

use super::{NT_AMDGPU_METADATA, Node, decode, parse};
use crate::code::{Image, descriptor};
use alloc::{string::String, vec::Vec};
use object::read::elf::NoteIterator;
use object::{LittleEndian as LE, elf};

/// The entry of `amdhsa.kernels` for one kernel, or PAL's for one hardware stage. What it leaves out is `None`.
#[derive(Clone, Debug, Default)]
pub(crate) struct KernelMetadata {
    /// The symbol of its code.
    pub name: String,
    pub arguments: Vec<Argument>,
    pub kernarg_size: Option<u64>,
    pub lds: Option<u64>,
    pub scratch: Option<u64>,
    pub vgprs: Option<u64>,
    pub sgprs: Option<u64>,
    pub vgpr_spills: Option<u64>,
    pub sgpr_spills: Option<u64>,
    pub wave_size: Option<u64>,
    pub max_workgroup_size: Option<u64>,
    pub required_workgroup_size: Option<[u64; 3]>,
}

/// An argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Argument {
    /// Its name in the source, if the compiler kept that.
    pub name: Option<String>,
    /// Its type in the source, if the compiler kept that.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub type_name: Option<String>,
    /// Its `.value_kind`, such as `global_buffer` or `hidden_block_count_x`.
    pub kind: String,
    /// Its first byte in the argument segment.
    pub offset: u64,
    /// In bytes.
    pub size: u64,
}

impl Argument {
    /// Whether the runtime fills it in.
    pub fn is_hidden(&self) -> bool {
        self.kind.starts_with("hidden_")
    }

    /// What to call it, if it is the kernel's argument `index`.
    pub fn title(&self, index: usize) -> String {
        let unnamed = || if self.is_hidden() { self.kind.clone() } else { alloc::format!("argument {index}") };
        self.name.clone().unwrap_or_else(unnamed)
    }
}

/// The kernels of all the metadata of `image`. Metadata that cannot be read has none.
pub(crate) fn kernels(image: &Image) -> Vec<KernelMetadata> {
    let mut roots = Vec::from_iter(image.linkage.metadata.iter().filter_map(|metadata| parse(metadata).ok()));
    for (index, section) in image.sections.iter().enumerate().filter(|it| it.1.attributes.kind == elf::SHT_NOTE) {
        let bytes = &image.bytes[image.bytes_of(index)];
        let notes = NoteIterator::<elf::FileHeader64<LE>>::new(LE, section.attributes.alignment, bytes);
        let notes = notes.into_iter().flatten().map_while(Result::ok);
        roots.extend(notes.filter(|it| it.n_type(LE).0 == NT_AMDGPU_METADATA).filter_map(|it| decode(it.desc())));
    }
    let mut kernels = Vec::new();
    for root in &roots {
        kernels.extend(elements(root, "amdhsa.kernels").iter().filter_map(hsa_kernel));
        for stages in elements(root, "amdpal.pipelines").iter().filter_map(|it| it.get(".hardware_stages")) {
            kernels.extend(stages.pairs().iter().filter_map(|(name, stage)| pal_stage(name.text()?, stage)));
        }
    }
    kernels
}

fn elements<'a, 'b>(node: &'a Node<'b>, key: &str) -> &'a [Node<'b>] {
    node.get(key).map_or(&[], Node::elements)
}

fn text(node: &Node, key: &str) -> Option<String> {
    node.get(key)?.text().map(String::from)
}

fn dimensions(node: &Node, key: &str) -> Option<[u64; 3]> {
    let [x, y, z] = elements(node, key) else { return None };
    Some([x.number()?, y.number()?, z.number()?]).filter(|sizes| !sizes.contains(&0))
}

/// The keys that both kinds of metadata share.
fn common(node: &Node) -> KernelMetadata {
    let number = |key| node.get(key)?.number();
    KernelMetadata {
        vgprs: number(".vgpr_count"),
        sgprs: number(".sgpr_count"),
        wave_size: number(".wavefront_size"),
        ..KernelMetadata::default()
    }
}

fn hsa_kernel(node: &Node) -> Option<KernelMetadata> {
    let number = |key| node.get(key)?.number();
    let symbol = node.get(".symbol")?.text()?;
    Some(KernelMetadata {
        name: symbol.strip_suffix(descriptor::SUFFIX).unwrap_or(symbol).into(),
        arguments: elements(node, ".args").iter().filter_map(argument).collect(),
        kernarg_size: number(".kernarg_segment_size"),
        lds: number(".group_segment_fixed_size"),
        scratch: number(".private_segment_fixed_size"),
        vgpr_spills: number(".vgpr_spill_count"),
        sgpr_spills: number(".sgpr_spill_count"),
        max_workgroup_size: number(".max_flat_workgroup_size"),
        required_workgroup_size: dimensions(node, ".reqd_workgroup_size"),
        ..common(node)
    })
}

fn argument(node: &Node) -> Option<Argument> {
    Some(Argument {
        name: text(node, ".name"),
        type_name: text(node, ".type_name"),
        kind: text(node, ".value_kind")?,
        offset: node.get(".offset")?.number()?,
        size: node.get(".size")?.number()?,
    })
}

fn pal_stage(stage: &str, node: &Node) -> Option<KernelMetadata> {
    let number = |key| node.get(key)?.number();
    let usual = alloc::format!("_amdgpu_{}_main", stage.strip_prefix('.')?);
    Some(KernelMetadata {
        name: text(node, ".entry_point_symbol").or(text(node, ".entry_point")).unwrap_or(usual),
        lds: number(".lds_size"),
        scratch: number(".scratch_memory_size"),
        required_workgroup_size: dimensions(node, ".threadgroup_dimensions"),
        ..common(node)
    })
}
