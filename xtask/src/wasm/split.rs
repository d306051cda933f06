//! Splits a module in two. The second part imports all that it needs from the first. As it starts, it puts its
//! constants into the first's memory and its functions into the first's table, through which the first calls them.

use super::deferred::Deferred;
use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, HashMap};
use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, FunctionKind};
use walrus::{GlobalKind, ImportKind, ImportedFunction, Module, ModuleConfig, TableId};

/// The module that the second part imports from. `www/src/parts.js` names it too.
const FIRST: &str = "first";

/// A shorter run of bytes takes less room than its hole and its segment would.
const SHORTEST_RUN: usize = 16;

fn constant(value: usize) -> ConstExpr {
    ConstExpr::Value(Value::I32(value as i32))
}

fn value_of(expression: &ConstExpr) -> Result<usize> {
    let ConstExpr::Value(Value::I32(value)) = expression else { bail!("an offset is not a constant") };
    Ok(*value as usize)
}

/// One copy of the whole module, on its way to being a part.
struct Part {
    module: Module,
    table: TableId,
    /// Each deferred function, with a new slot at the table's end.
    deferred: BTreeMap<FunctionId, usize>,
}

impl Part {
    /// Leaves in the table only the functions of this part.
    fn new(wasm: &[u8], deferred: &Deferred, is_second: bool) -> Result<Self> {
        let mut module = ModuleConfig::new().generate_producers_section(false).parse(wasm)?;
        let table = module.tables.main_function_table()?.context("the wasm has no table of functions")?;
        let is_deferred = |id| module.funcs.get(id).name.as_ref().is_some_and(|name| deferred.functions.contains(name));
        let limits = module.tables.get_mut(table);
        let own = module.funcs.iter_local().map(|(id, _)| id).filter(|&id| is_deferred(id));
        let deferred = BTreeMap::from_iter(own.zip(limits.initial as usize..));
        limits.initial += deferred.len() as u64;
        limits.maximum = Some(limits.initial);

        let mut slots = Vec::new();
        for id in std::mem::take(&mut limits.elem_segments) {
            let segment = module.elements.get(id);
            let (ElementKind::Active { offset, .. }, ElementItems::Functions(functions)) =
                (&segment.kind, &segment.items)
            else {
                bail!("the table is not filled from a plain list");
            };
            slots.extend((value_of(offset)?..).zip(functions.iter().copied()));
            module.elements.delete(id);
        }
        slots.extend(deferred.iter().map(|(&function, &slot)| (slot, function)));
        slots.retain(|(_, function)| deferred.contains_key(function) == is_second);
        slots.sort_unstable();
        for run in slots.chunk_by(|one, next| one.0 + 1 == next.0) {
            let functions = ElementItems::Functions(run.iter().map(|slot| slot.1).collect());
            let id = module.elements.add(ElementKind::Active { table, offset: constant(run[0].0) }, functions);
            module.tables.get_mut(table).elem_segments.insert(id);
        }
        Ok(Self { module, table, deferred })
    }

    /// Makes each deferred function a call through its slot.
    fn call_through_table(&mut self) {
        let module = &mut self.module;
        for (&id, &slot) in &self.deferred {
            let ty = module.funcs.get(id).ty();
            let (parameters, results) = module.types.params_results(ty);
            let [parameters, results] = [parameters, results].map(<[_]>::to_vec);
            let arguments = Vec::from_iter(parameters.iter().map(|&parameter| module.locals.add(parameter)));
            let mut builder = FunctionBuilder::new(&mut module.types, &parameters, &results);
            let mut body = builder.func_body();
            arguments.iter().for_each(|&argument| _ = body.local_get(argument));
            body.i32_const(slot as i32).call_indirect(ty, self.table);
            module.funcs.get_mut(id).kind = FunctionKind::Local(builder.local_func(arguments));
        }
    }

    /// Imports everything but the deferred functions, and exports nothing.
    fn import_the_rest(&mut self) {
        let Module { imports, exports, funcs, tables, memories, globals, data, start, .. } = &mut self.module;
        Vec::from_iter(imports.iter().map(|import| import.id())).into_iter().for_each(|id| imports.delete(id));
        Vec::from_iter(exports.iter().map(|export| export.id())).into_iter().for_each(|id| exports.delete(id));
        *start = None;
        for function in funcs.iter_mut().filter(|function| !self.deferred.contains_key(&function.id())) {
            let import = imports.add(FIRST, "", function.id());
            function.kind = FunctionKind::Import(ImportedFunction { import, ty: function.ty() });
        }
        tables.iter_mut().for_each(|table| table.import = Some(imports.add(FIRST, "", table.id())));
        for memory in memories.iter_mut() {
            memory.import = Some(imports.add(FIRST, "", memory.id()));
            std::mem::take(&mut memory.data_segments).into_iter().for_each(|id| data.delete(id));
        }
        for id in Vec::from_iter(globals.iter().map(|global| global.id())) {
            globals.get_mut(id).kind = GlobalKind::Import(imports.add(FIRST, "", id));
        }
    }
}

/// Leaves zeros in their place, which deflate to almost nothing.
fn move_bytes(first: &mut Module, second: &mut Module, is_deferred: &[bool]) -> Result<()> {
    let memory = second.get_memory_id()?;
    for id in Vec::from_iter(first.data.iter().map(|segment| segment.id())) {
        let segment = first.data.get_mut(id);
        let DataKind::Active { offset, .. } = &segment.kind else { continue };
        let start = value_of(offset)?;
        let marks = is_deferred.get(start..is_deferred.len().min(start + segment.value.len())).unwrap_or_default();
        let mut at = 0;
        for run in marks.chunk_by(|one, next| one == next) {
            if run[0] && run.len() >= SHORTEST_RUN {
                let bytes = &mut segment.value[at..at + run.len()];
                second.data.add(DataKind::Active { memory, offset: constant(start + at) }, bytes.to_vec());
                bytes.fill(0);
            }
            at += run.len();
        }
    }
    Ok(())
}

/// Names the second's imports by number, and has the first export them. The memory is named `build`, so that parts of
/// two releases do not link.
fn link(first: &mut Module, second: &mut Module, build: &str) -> Result<()> {
    // Both were read from the same bytes, so a thing has one index in both.
    let key = |item: ExportItem| match item {
        ExportItem::Function(id) => ("function", id.index()),
        ExportItem::Table(id) => ("table", id.index()),
        ExportItem::Memory(id) => ("memory", id.index()),
        ExportItem::Global(id) => ("global", id.index()),
        ExportItem::Tag(id) => ("tag", id.index()),
    };
    let mut items = Vec::from_iter(first.funcs.iter().map(|function| ExportItem::from(function.id())));
    items.extend(first.tables.iter().map(|table| ExportItem::from(table.id())));
    items.extend(first.memories.iter().map(|memory| ExportItem::from(memory.id())));
    items.extend(first.globals.iter().map(|global| ExportItem::from(global.id())));
    let items = HashMap::<_, _>::from_iter(items.into_iter().map(|item| (key(item), item)));
    for (number, import) in second.imports.iter_mut().enumerate() {
        let wanted = match import.kind {
            ImportKind::Function(id) => ExportItem::Function(id),
            ImportKind::Table(id) => ExportItem::Table(id),
            ImportKind::Memory(id) => ExportItem::Memory(id),
            ImportKind::Global(id) => ExportItem::Global(id),
            ImportKind::Tag(id) => ExportItem::Tag(id),
        };
        import.name = if matches!(wanted, ExportItem::Memory(_)) { build.into() } else { number.to_string() };
        first.exports.add(&import.name, *items.get(&key(wanted)).context("the parts cannot share a tag")?);
    }
    Ok(())
}

pub fn split(wasm: &[u8], deferred: &Deferred) -> Result<[Vec<u8>; 2]> {
    let mut first = Part::new(wasm, deferred, false)?;
    let mut second = Part::new(wasm, deferred, true)?;
    first.call_through_table();
    second.import_the_rest();
    let [mut first, mut second] = [first.module, second.module];
    move_bytes(&mut first, &mut second, &deferred.bytes)?;
    walrus::passes::gc::run(&mut second);
    link(&mut first, &mut second, &format!("{:x}", Sha256::digest(wasm)))?;
    walrus::passes::gc::run(&mut first);
    Ok([first.emit_wasm(), second.emit_wasm()])
}
