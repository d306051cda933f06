//! Draws the session. Views emit no `style`, touch no global id, URL or storage, and know no instruction set.

mod bar;
mod builds;
mod compare;
pub mod diagram;
mod dispatch;
pub mod elements;
mod events;
mod explorer;
mod field;
mod forms;
mod gauge;
pub mod inspector;
mod kernel;
mod lanes;
mod meaning;
mod menu;
mod picker;
mod reference;
pub mod run;
pub mod shortcuts;
mod source;
mod status;
mod tsflags;

pub use dispatch::Dispatch;
pub use explorer::{Explorer, ExplorerProps};
