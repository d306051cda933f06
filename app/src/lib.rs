//! The wavebits explorer: Yew views over `wavebits-core`.
//!
//! `state` holds what the user chose, and `actions` changes it and queues effects. The `controller` performs those on
//! the editor and the platform, which are JavaScript, and has `views` draw the state again. `mount` joins them.

mod actions;
mod api;
mod columns;
mod controller;
mod deferred;
mod editor;
mod examples;
mod export;
mod format;
mod json;
pub mod link;
mod mount;
mod part;
mod platform;
mod settings;
mod state;
mod views;
mod wording;

pub use mount::{ExplorerHandle, mount_explorer};
pub use platform::Platform;
