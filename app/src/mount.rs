//! Puts an explorer into an element, for the page and for widgets.

use crate::controller::Controller;
use crate::explorer::{Explorer, ExplorerProps};
use crate::platform::Platform;
use crate::session::Action;
use crate::settings::{Layout, Settings};
use crate::views::Dispatch;
use js_sys::Uint8Array;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::AppHandle;

/// A mounted explorer. Each call takes effect at once, and is drawn before the next frame.
#[wasm_bindgen]
pub struct ExplorerHandle {
    controller: Rc<Controller>,
    app: AppHandle<Explorer>,
}

/// Mounts an empty explorer in `root`, which may lie in a shadow root. `layout` is `page`, `explorer` or `figure`.
#[wasm_bindgen(js_name = mountExplorer)]
pub fn mount_explorer(root: Element, platform: Platform, layout: &str) -> ExplorerHandle {
    let layout = match layout {
        "page" => Layout::Page,
        "figure" => Layout::Figure,
        _ => Layout::Explorer,
    };
    let settings = Settings { layout, editable: true, panels: None };
    let controller = Controller::new(&root, platform, settings);
    let app =
        yew::Renderer::<Explorer>::with_root_and_props(root, ExplorerProps { dispatch: Dispatch(controller.clone()) })
            .render();
    ExplorerHandle { controller, app }
}

#[wasm_bindgen]
impl ExplorerHandle {
    /// Shows what a link's `fragment` holds, with `text` in place of the link's own if it is given. With `paused`, the
    /// text goes into the editor but is not assembled. Returns the state apart from the text, as in a link.
    pub fn open(&self, fragment: &str, text: Option<String>, paused: bool) -> String {
        self.controller.quietly(|session| session.open_link(fragment, text, paused))
    }

    /// `panels` names the panels to draw, or else all.
    pub fn configure(&self, editable: bool, panels: Option<String>) {
        self.controller.change(|session| session.configure(editable, panels));
    }

    /// Opens source files, code objects or raw bytes.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&self, names: Vec<String>, contents: Vec<Uint8Array>) {
        let files = names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)).collect();
        self.controller.change(|session| session.open_files(files));
    }

    /// Shows how much of a file has been read, from 0 to 1.
    pub fn progress(&self, name: &str, done: f32) {
        self.controller.change(|session| session.progress = Some((format!("Reading {name}"), done)));
    }

    /// Does the next step of long work.
    pub fn step(&self) {
        self.controller.run(Action::Continue);
    }

    /// Shows a message for a moment or, if it is about a problem, until it is dismissed.
    pub fn notify(&self, message: String, problem: bool) {
        self.controller.run(if problem { Action::Warn(message) } else { Action::Tell(message) });
    }

    /// Takes the explorer out of its element, and frees it.
    pub fn unmount(self) {
        self.controller.editor.destroy();
        self.app.destroy();
    }
}
