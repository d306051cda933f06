//! Puts an explorer into an element, for the page and for widgets.

use crate::controller::Controller;
use crate::deferred;
use crate::editor::EditorHost;
use crate::json::to_js;
use crate::platform::Platform;
use crate::settings::{Layout, Settings, unknown_panel};
use crate::state::{Action, Saved, Session};
use crate::views::{Dispatch, Explorer, ExplorerProps, inspector, run, shortcuts};
use js_sys::Uint8Array;
use std::task::{Context, Waker};
use std::{pin::pin, rc::Rc};
use wasm_bindgen::prelude::*;
use web_sys::{Element, KeyboardEvent};
use yew::AppHandle;

/// A mounted explorer. Each call is drawn before the next frame, though a long text is read only later.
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
    let controller = Controller::new(&root, platform, settings, EditorHost::for_javascript);
    let props = ExplorerProps { dispatch: Dispatch(controller.clone()) };
    ExplorerHandle { controller, app: yew::Renderer::with_root_and_props(root, props).render() }
}

/// Runs Yew's pending renders now, since the browser does not wait for them before it prints.
#[wasm_bindgen(js_name = drawNow)]
pub fn draw_now() {
    _ = pin!(yew::scheduler::flush()).poll(&mut Context::from_waker(Waker::noop()));
}

#[wasm_bindgen]
impl ExplorerHandle {
    /// Shows what a link's `fragment` holds, with `text` and its `attachments` in place of the link's own if they are
    /// given. With `paused`, the text goes into the editor but is not assembled. Returns the state apart from the text.
    pub fn open(
        &self,
        fragment: &str,
        text: Option<String>,
        attachments: JsValue,
        bundle: Option<Vec<u8>>,
        paused: bool,
    ) -> Result<JsValue, JsValue> {
        let attachments = serde_wasm_bindgen::from_value(attachments)?;
        let saved = text.map(|text| Saved { text, attachments, bundle });
        let state = self.controller.quietly(|session| session.open_link(fragment, saved, paused));
        Ok(to_js(&state))
    }

    /// `panels` names the panels to draw, or else all. Returns a message if it names one that the inspector, or a
    /// figure that `runs`, does not have.
    pub fn configure(&self, editable: bool, panels: Option<String>, runs: bool) -> Option<String> {
        let known = if runs { run::panel_names() } else { inspector::panel_names() };
        let problem = unknown_panel(panels.as_deref().unwrap_or_default(), &known);
        self.controller.change(|session| session.configure(editable, panels));
        problem
    }

    /// Opens source files, code objects or raw bytes. Returns the index of the file that is to be kept with the text.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&self, names: Vec<String>, contents: Vec<Uint8Array>) -> Option<usize> {
        let files = names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)).collect();
        self.controller.change(|session| deferred::run(|| session.open_files(files))?)
    }

    /// Opens a file as the second of a comparison.
    #[wasm_bindgen(js_name = openOther)]
    pub fn open_other(&self, name: String, contents: Vec<u8>) {
        self.controller.change(|session| deferred::run(|| session.open_other(name, contents)));
    }

    /// Says why the wasm's second part has not arrived.
    #[wasm_bindgen(js_name = setCodeMissing)]
    pub fn set_code_missing(&self, why: String) {
        self.controller.change(|session| session.missing_code = Some(why));
    }

    /// Does what had to wait for the wasm's second part.
    #[wasm_bindgen(js_name = catchUp)]
    pub fn catch_up(&self) {
        self.controller.change(Session::catch_up);
    }

    /// Makes a file the buffer of a kernel's argument.
    #[wasm_bindgen(js_name = openArgument)]
    pub fn open_argument(&self, index: usize, name: &str, contents: Vec<u8>) {
        self.controller.change(|session| deferred::run(|| session.open_argument(index, name, contents)));
    }

    /// Takes a key that was pressed outside the explorer as one of its shortcuts.
    pub fn key(&self, event: &KeyboardEvent) {
        let action = shortcuts::action(&self.controller.session.borrow(), event);
        action.into_iter().for_each(|action| self.controller.run(action));
    }

    /// Says why the text would not survive a reload, or that it now would.
    #[wasm_bindgen(js_name = setUnkept)]
    pub fn set_unkept(&self, why: Option<String>) {
        if self.controller.session.borrow().unkept != why {
            self.controller.change(|session| session.unkept = why);
        }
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
