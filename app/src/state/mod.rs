//! What the user chose, as plain data. Views read it, and `actions` changes it.

mod action;
mod attachments;
mod builds;
mod comparison;
mod effect;
mod files;
mod findings;
mod kernels;
mod lookup;
mod options;
mod run;
mod run_inputs;
mod scope;
mod selection;
mod session;
mod subject;
mod view;

pub use action::Action;
pub use attachments::{Attachments, Saved};
pub use builds::{BuildAction, Found, OtherBuild, Work};
pub use comparison::{Change, Comparison};
pub use effect::{Effect, Origin, Replacement};
pub use files::{Files, Loading, Sources};
pub use findings::{CheckAction, Findings, Pending};
pub use kernels::{Current, KernelAction, Kernels, Topic};
pub use lookup::{Lookup, Section};
pub use options::{options_for, parse_address, usual_target, without_overrides};
pub use run::{Aim, Region, Run, RunAction, RunTopic, Runs};
pub use run_inputs::{InputKey, own_arguments};
pub use scope::Scope;
pub use selection::Selection;
pub use session::Session;
pub use subject::{Inspected, Source, Subject};
pub use view::{Switches, View};
