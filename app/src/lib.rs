//! The wavebits explorer: Yew views over `wavebits-core`.
//!
//! A `Session` holds what the user chose, and turns each action into effects. A `Controller` performs those on the
//! editor and the platform, which are JavaScript, and has the views draw the session again.

mod api;
mod controller;
mod editor;
mod examples;
mod explorer;
mod format;
pub mod link;
mod mount;
mod part;
mod platform;
mod session;
mod settings;
mod views;
mod wording;

pub use mount::{ExplorerHandle, mount_explorer};
pub use platform::Platform;
