//! Finds what the page can start without: all that is reached only through `app/src/deferred.rs`, or from JavaScript
//! that the page does not run. The linker's relocations say what each function and each constant refers to, so calls
//! through pointers are followed too.

use anyhow::{Context, Result, ensure};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use wasmparser::{DataKind, ExternalKind, KnownCustom, Linking, Operator, Parser, Payload, RelocationType, SymbolInfo};

/// In the name of the static that `deferred::enter` alone refers to.
const ENTRANCE: &str = "8deferred8ENTRANCE";

/// How the exports start that only the API and the widgets call. Those wait for both parts.
const LATE_EXPORTS: [&str; 5] = ["code_", "findLanes", "lookUp", "mountFormat", "formathandle_"];

#[derive(Default)]
pub struct Deferred {
    /// Their mangled names.
    pub functions: HashSet<String>,
    /// For each address in memory, whether its byte is deferred.
    pub bytes: Vec<bool>,
}

/// A function by its index, or a constant by the index of its symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Function(u32),
    Data(usize),
}

/// What a linked module says of itself.
#[derive(Default)]
struct Linked<'a> {
    symbols: Vec<SymbolInfo<'a>>,
    exports: Vec<(&'a str, u32)>,
    /// Where each function stands in the code section, and its index.
    bodies: Vec<(usize, u32)>,
    /// Where each segment stands in the data section, and its address.
    segments: Vec<(usize, usize)>,
    /// The relocations of code and of data: an offset in the section, and the index of a symbol.
    relocations: [Vec<(usize, usize)>; 2],
}

impl<'a> Linked<'a> {
    fn read(wasm: &'a [u8]) -> Result<Self> {
        let mut linked = Self::default();
        let mut functions = 0;
        let mut code = 0;
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        functions += u32::from(matches!(import?.ty, wasmparser::TypeRef::Func(_)));
                    }
                }
                Payload::ExportSection(exports) => {
                    for export in exports {
                        let export = export?;
                        linked
                            .exports
                            .extend((export.kind == ExternalKind::Func).then_some((export.name, export.index)));
                    }
                }
                Payload::CodeSectionStart { range, .. } => code = range.start,
                Payload::CodeSectionEntry(body) => {
                    linked.bodies.push((body.range().start - code, functions));
                    functions += 1;
                }
                Payload::DataSection(segments) => {
                    let section = segments.range().start;
                    for segment in segments {
                        let segment = segment?;
                        let place = segment.range.end - segment.data.len() - section;
                        linked.segments.push((place, address_of(&segment.kind).context("a segment has no address")?));
                    }
                }
                Payload::CustomSection(section) => linked.read_custom(&section)?,
                _ => {}
            }
        }
        Ok(linked)
    }

    fn read_custom(&mut self, section: &wasmparser::CustomSectionReader<'a>) -> Result<()> {
        let which = ["reloc.CODE", "reloc.DATA"].iter().position(|&name| name == section.name());
        match (section.as_known(), which) {
            (KnownCustom::Linking(linking), _) => {
                for subsection in linking {
                    if let Linking::SymbolTable(symbols) = subsection? {
                        self.symbols = symbols.into_iter().collect::<Result<_, _>>()?;
                    }
                }
            }
            (KnownCustom::Reloc(relocations), Some(which)) => {
                for relocation in relocations.entries() {
                    let relocation = relocation?;
                    // The index of this one is that of a type.
                    if relocation.ty != RelocationType::TypeIndexLeb {
                        self.relocations[which].push((relocation.offset as usize, relocation.index as usize));
                    }
                }
                self.relocations[which].sort_unstable();
            }
            _ => {}
        }
        Ok(())
    }

    fn node(&self, symbol: usize) -> Option<Node> {
        match self.symbols[symbol] {
            SymbolInfo::Func { index, .. } => Some(Node::Function(index)),
            SymbolInfo::Data { .. } => Some(Node::Data(symbol)),
            _ => None,
        }
    }

    /// Where a constant stands in the data section, and its addresses. A static that starts as zeros has neither.
    fn place(&self, symbol: usize) -> Option<[Range<usize>; 2]> {
        let SymbolInfo::Data { symbol: Some(data), .. } = self.symbols[symbol] else { return None };
        let &(place, address) = self.segments.get(data.index as usize)?;
        Some([place, address].map(|start| start + data.offset as usize..start + (data.offset + data.size) as usize))
    }

    /// What each node refers to.
    fn references(&self) -> HashMap<Node, Vec<Node>> {
        let mut all = HashMap::<Node, Vec<Node>>::new();
        let [of_code, of_data] = &self.relocations;
        for &(offset, symbol) in of_code {
            let (_, function) = self.bodies[self.bodies.partition_point(|body| body.0 <= offset) - 1];
            all.entry(Node::Function(function)).or_default().extend(self.node(symbol));
        }
        for symbol in 0..self.symbols.len() {
            let Some([place, _]) = self.place(symbol) else { continue };
            let [first, end] = [place.start, place.end].map(|at| of_data.partition_point(|entry| entry.0 < at));
            all.insert(Node::Data(symbol), of_data[first..end].iter().filter_map(|entry| self.node(entry.1)).collect());
        }
        all
    }
}

fn address_of(kind: &DataKind) -> Option<usize> {
    let DataKind::Active { offset_expr, .. } = kind else { return None };
    let Ok(Operator::I32Const { value }) = offset_expr.get_operators_reader().read() else { return None };
    Some(value as usize)
}

/// All that `roots` lead to, without going through `closed`.
fn reach(references: &HashMap<Node, Vec<Node>>, mut roots: Vec<Node>, closed: &HashSet<Node>) -> HashSet<Node> {
    let mut reached = HashSet::new();
    while let Some(node) = roots.pop() {
        if !closed.contains(&node) && reached.insert(node) {
            roots.extend(references.get(&node).into_iter().flatten());
        }
    }
    reached
}

/// `wasm` must have been linked with `--emit-relocs`.
pub fn find(wasm: &[u8]) -> Result<Deferred> {
    let linked = Linked::read(wasm)?;
    let references = linked.references();
    let is_entrance = |symbol: &SymbolInfo| matches!(symbol, SymbolInfo::Data { name, .. } if name.contains(ENTRANCE));
    let entrance = Node::Data(linked.symbols.iter().position(is_entrance).context("the wasm defers nothing")?);
    let entrances = HashSet::from_iter(references.iter().filter(|row| row.1.contains(&entrance)).map(|row| *row.0));

    let is_late = |name: &str| LATE_EXPORTS.iter().any(|start| name.starts_with(start));
    let roots = |is_wanted: &dyn Fn(&str) -> bool| {
        Vec::from_iter(linked.exports.iter().filter(|export| is_wanted(export.0)).map(|it| Node::Function(it.1)))
    };
    let needed = reach(&references, roots(&|name| !is_late(name)), &entrances);
    let all = reach(&references, roots(&|_| true), &HashSet::new());

    let mut deferred = Deferred::default();
    let mut needed_addresses = Vec::new();
    for (symbol, info) in linked.symbols.iter().enumerate() {
        let Some(node) = linked.node(symbol).filter(|node| all.contains(node)) else { continue };
        match (info, linked.place(symbol), needed.contains(&node)) {
            (SymbolInfo::Func { name: Some(name), .. }, _, false) => _ = deferred.functions.insert(name.to_string()),
            (_, Some([_, addresses]), true) => needed_addresses.push(addresses),
            (_, Some([_, addresses]), false) => {
                deferred.bytes.resize(deferred.bytes.len().max(addresses.end), false);
                deferred.bytes[addresses].fill(true);
            }
            _ => {}
        }
    }
    // The linker lets one string be the end of another.
    for addresses in needed_addresses {
        deferred.bytes.iter_mut().take(addresses.end).skip(addresses.start).for_each(|byte| *byte = false);
    }
    // Functions are known by name from here on, so a name must not stand for one of each kind.
    let is_shared = |symbol: &&SymbolInfo| {
        matches!(symbol, SymbolInfo::Func { index, name: Some(name), .. }
            if needed.contains(&Node::Function(*index)) && deferred.functions.contains(*name))
    };
    let shared = linked.symbols.iter().find(is_shared);
    ensure!(shared.is_none(), "two functions have one name: {shared:?}");
    Ok(deferred)
}
