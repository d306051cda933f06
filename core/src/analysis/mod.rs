//! Answers questions about whole kernels.
//!
//! ```
//! use wavebits_core::analysis::{Analysis, Launch, functions};
//! use wavebits_core::{Target, asm::assemble};
//!
//! let source = "again: v_add_f32 v7, v0, v7\ns_cbranch_scc0 again\nds_write_b32 v1, v7\ns_endpgm";
//! let program = assemble(source, &Target::new("gfx942", "")?.into());
//! let function = &functions(program.code())[0];
//! let analysis = Analysis::new(program.code(), function, Launch::default());
//! assert_eq!(analysis.report.summary.used.vgprs, 8);
//! assert_eq!(analysis.report.loops[0].instructions, 2);
//! assert_eq!(analysis.pressure[0].vgprs, 3);
//! # Ok::<(), wavebits_core::TargetError>(())
//! ```
//!
//! [`functions`] splits a program. `Graph::new` decodes one function into `Steps`, each with the registers that it reads
//! and writes, and joins them into blocks. Every analysis starts from that graph.

pub(crate) mod align;
pub(crate) mod check;
mod constants;
mod diff;
pub(crate) mod entry;
mod function;
mod graph;
mod jumps;
mod kernel;
mod life;
mod liveness;
mod loops;
mod masks;
mod mix;
mod names;
mod occupancy;
mod outside;
mod pointers;
mod report;
mod resources;
mod step;
mod text;
mod wording;
mod worklist;

pub use crate::formats::metadata::Argument;
pub use crate::formats::object::SourceLine;
pub use check::{FindingKind, Relation};
pub(crate) use constants::{Constants, Known};
pub(crate) use diff::Side;
pub use diff::{Change, DiffOptions, DiffRow, Difference, Figure, Hunk, Shown, pair_functions};
pub(crate) use entry::Entry;
pub use entry::EntryValue;
pub(crate) use function::functions_paced;
pub use function::{Function, functions};
pub use kernel::Analysis;
pub use life::Life;
pub use mix::Mix;
pub use names::{choose_functions, demangle};
pub use occupancy::{Curve, Occupancy, Resource};
pub use report::{Block, Exit, Jump, Loop, Pressure, Report, Spot};
pub use resources::{Allocated, Launch, Registers, SizeSource, Spills, Summary};
pub(crate) use step::Step;
pub(crate) use text::text;
