//! Splits a program into its kernels and functions.

use crate::code::image::{Image, RegionKind, branch_target};
use crate::code::symbol::{STT_AMDGPU_HSA_KERNEL, is_temporary};
use crate::code::{Symbol, descriptor, kernel_code};
use crate::codec::{Flow, Instruction};
use crate::formats::metadata::{self, KernelMetadata};
use crate::isa::{OpcodeTrait, Target};
use crate::pace;
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;
use hashbrown::HashMap;
use object::elf;

/// A kernel, a function, or code that no symbol starts.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its symbol, as the file has it. It is empty if there is none.
    pub name: String,
    /// The address of its first byte.
    pub address: u64,
    /// Whether a dispatch starts it.
    pub is_kernel: bool,
    /// The target of its first instruction.
    pub target: Target,
    /// Whether a symbol says that a kernel or a function starts here. Otherwise it may be an excerpt.
    pub(crate) is_declared: bool,
    /// Among the bytes of the image. It lasts until the next function, so it has any padding too.
    pub(crate) bytes: Range<usize>,
    /// Its descriptor, after the offset of that. An `amd_kernel_code_t` is given in the same layout.
    pub(crate) descriptor: Option<(usize, [u8; descriptor::SIZE])>,
    pub(crate) metadata: Option<KernelMetadata>,
}

/// The functions of `image`, in the order of their bytes.
///
/// Each section of code starts one, and so does each kernel and each symbol of type `@function`. A paste has no types,
/// so there a label starts one if no code before it leads to it or past it.
pub fn functions(image: &Image) -> Vec<Function> {
    pace::finish(functions_paced(image))
}

pub(crate) async fn functions_paced(image: &Image) -> Vec<Function> {
    let is_descriptor = |it: &&Symbol| it.name.ends_with(descriptor::SUFFIX);
    let descriptors: HashMap<_, _> = image.symbols.iter().filter(is_descriptor).map(kernel_of).collect();
    let mut metadata: HashMap<_, _> = metadata::kernels(image).into_iter().map(|it| (it.name.clone(), it)).collect();
    let mut functions = Vec::new();
    for bytes in spans(image).await {
        pace::step(functions.len()).await;
        let here = &image.symbols[image.symbols_at(bytes.start)];
        let section = image.section_at(bytes.start);
        let here = here.iter().filter(|symbol| symbol.section() == Some(section) && !is_temporary(&symbol.name));
        let symbol = here.rev().max_by_key(|symbol| (symbol.is_kernel, starts_function(symbol)));
        let name = symbol.map_or("", |symbol| &symbol.name);
        let descriptor = match descriptors.get(name) {
            Some(&at) => image.bytes[at..].first_chunk().map(|&bytes| (at, bytes)),
            None => symbol.and_then(|symbol| old_header(image, symbol)),
        };
        let metadata = metadata.remove(name);
        functions.push(Function {
            name: name.into(),
            address: image.address_of(bytes.start),
            is_kernel: symbol.is_some_and(|symbol| symbol.is_kernel) || metadata.is_some(),
            target: image.regions[image.region_at(bytes.start)].target,
            is_declared: symbol.is_some_and(starts_function),
            bytes,
            descriptor,
            metadata,
        });
    }
    functions
}

impl Function {
    /// Whether it has a kernel descriptor, from which a dispatch sets up its registers.
    pub fn has_descriptor(&self) -> bool {
        self.descriptor.is_some()
    }

    /// Those that its metadata lists, hidden ones too.
    pub fn arguments(&self) -> &[metadata::Argument] {
        self.metadata.as_ref().map_or(&[], |metadata| &metadata.arguments)
    }

    /// How many bytes it has, with any padding after it.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Names the arguments that lie in these bytes of the segment.
    pub(super) fn name_arguments(&self, bytes: Range<u64>) -> String {
        /// Every load looks through them all. Real kernels have far fewer.
        const MOST_ARGUMENTS: usize = 1024;
        let mut names = Vec::new();
        for (index, argument) in self.arguments().iter().enumerate().take(MOST_ARGUMENTS) {
            let end = argument.offset.saturating_add(argument.size);
            let shared = bytes.start.max(argument.offset)..bytes.end.min(end);
            if shared == (argument.offset..end) {
                names.push(argument.title(index));
            } else if !shared.is_empty() {
                let [first, last] = [shared.start, shared.end - 1].map(|byte| byte - argument.offset);
                names.push(format!("bytes {first} to {last} of {}", argument.title(index)));
            }
        }
        if names.is_empty() {
            format!("bytes {} to {} of the arguments", bytes.start, bytes.end - 1)
        } else {
            names.join(", ")
        }
    }
}

fn kernel_of(descriptor: &Symbol) -> (&str, usize) {
    (&descriptor.name[..descriptor.name.len() - descriptor::SUFFIX.len()], descriptor.offset)
}

fn starts_function(symbol: &Symbol) -> bool {
    symbol.is_kernel || symbol.declaration.kind == elf::STT_FUNC
}

fn old_header(image: &Image, symbol: &Symbol) -> Option<(usize, [u8; descriptor::SIZE])> {
    let is_marked = symbol.is_kernel || symbol.declaration.kind == STT_AMDGPU_HSA_KERNEL;
    let is_header = is_marked && image.regions[image.region_at(symbol.offset)].kind == RegionKind::Data;
    let header = image.bytes[symbol.offset..].first_chunk().filter(|_| is_header)?;
    Some((symbol.offset, kernel_code::as_descriptor(header)?))
}

/// The bytes of each function.
async fn spans(image: &Image) -> Vec<Range<usize>> {
    let mut sections = Vec::<Range<usize>>::new();
    for section in image.code_sections() {
        let bytes = image.bytes_of(section);
        match sections.last_mut().filter(|_| image.sections[section].name.is_none()) {
            Some(last) => last.end = bytes.end,
            None => sections.push(bytes),
        }
    }
    let mut spans = Vec::new();
    for section in sections.into_iter().filter(|bytes| !bytes.is_empty()) {
        let symbols = &image.symbols[image.symbols_at(section.start).start..image.symbols_at(section.end).start];
        let mut starts = Vec::from_iter(symbols.iter().filter(|it| starts_function(it)).map(|it| it.offset));
        let undeclared = section.start..starts.first().copied().unwrap_or(section.end);
        let labels = unreached_labels(image, undeclared, starts.is_empty()).await;
        starts.splice(0..0, labels);
        starts.push(section.end);
        starts.dedup();
        spans.extend(starts.windows(2).map(|pair| pair[0]..pair[1]));
    }
    spans
}

/// The start of `bytes`, and each label of an instruction in them that the code around it keeps clear of. Padding or data
/// before a function is no code, unless the bytes are the `whole` section.
async fn unreached_labels(image: &Image, bytes: Range<usize>, whole: bool) -> Vec<usize> {
    let mut starts = Vec::from_iter(whole.then_some(bytes.start));
    let mut has_ended = !whole;
    // The furthest byte that a branch so far goes to.
    let mut reach = None;
    let regions =
        (image.region_at(bytes.start)..image.regions.len()).take_while(|&it| image.regions[it].start < bytes.end);
    for (index, (extent, instruction)) in regions.flat_map(|region| image.walk(region)).enumerate() {
        pace::step(index).await;
        let offset = extent.start;
        let is_labelled = || image.symbols[image.symbols_at(offset)].iter().any(|it| !is_temporary(&it.name));
        let Some(instruction) = instruction else { continue };
        if has_ended && reach < Some(offset) && is_labelled() {
            starts.push(offset);
        } else if has_ended && is_padding(&instruction) {
            continue;
        } else if starts.is_empty() {
            starts.push(offset);
        }
        has_ended = !falls_through(instruction.flow());
        let target = branch_target(&instruction, image.address_of(offset));
        if let Some(target) = target.and_then(|address| image.offset_near(offset, address)) {
            reach = reach.max(Some(target));
            starts.truncate(starts.partition_point(|&start| start <= target).max(1));
        }
    }
    starts
}

/// Whether a wave may go on to the next instruction.
pub(super) fn falls_through(flow: Flow) -> bool {
    !matches!(flow, Flow::Branch { conditional: false, .. } | Flow::Return | Flow::End)
}

/// Whether assemblers or linkers fill gaps with it.
pub(super) fn is_padding(instruction: &Instruction) -> bool {
    instruction.has(OpcodeTrait::EndsCode)
        || instruction.has(OpcodeTrait::Nop)
        || instruction.bytes().iter().all(|&byte| byte == 0)
}
