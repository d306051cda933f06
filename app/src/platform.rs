//! What the views ask of JavaScript. The other side is `www/src/platform.js` and `www/src/editor/`.

use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, Node};

#[wasm_bindgen]
extern "C" {
    /// The explorer's surroundings: a page, or a widget in someone else's.
    #[derive(Clone, PartialEq)]
    pub type Platform;

    /// `host` is an `EditorHost`, which the editor calls back.
    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(this: &Platform, root: &Element, host: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn changed(this: &Platform, state: JsValue, origin: JsValue);
    #[wasm_bindgen(method)]
    pub fn attach(this: &Platform, attachments: JsValue);
    #[wasm_bindgen(method)]
    pub fn leaving(this: &Platform, other_text: bool);
    #[wasm_bindgen(method)]
    pub fn resumed(this: &Platform);
    #[wasm_bindgen(method, js_name = savedTexts)]
    pub fn saved_texts(this: &Platform) -> Vec<SavedText>;
    #[wasm_bindgen(method, js_name = openSaved)]
    pub fn open_saved(this: &Platform, key: &str);
    #[wasm_bindgen(method, js_name = deleteSaved)]
    pub fn delete_saved(this: &Platform, key: &str);
    #[wasm_bindgen(method, js_name = showPopup)]
    pub fn show_popup(this: &Platform, popup: &Element, button: &Element);
    #[wasm_bindgen(method)]
    pub fn share(this: &Platform);
    #[wasm_bindgen(method)]
    pub fn copy(this: &Platform, text: &str, what: &str);
    #[wasm_bindgen(method)]
    pub fn save(this: &Platform, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = readFiles)]
    pub fn read_files(this: &Platform, event: &Event, is_other: bool);
    #[wasm_bindgen(method, js_name = readArgument)]
    pub fn read_argument(this: &Platform, event: &Event, index: usize);
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Platform);
    #[wasm_bindgen(method, js_name = continueLater)]
    pub fn continue_later(this: &Platform, milliseconds: u32);

    /// A row in the list of the user's texts.
    pub type SavedText;

    #[wasm_bindgen(method, getter)]
    pub fn key(this: &SavedText) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &SavedText) -> String;
    /// Its target and its time.
    #[wasm_bindgen(method, getter)]
    pub fn about(this: &SavedText) -> String;
    #[wasm_bindgen(method, getter, js_name = isCurrent)]
    pub fn is_current(this: &SavedText) -> bool;

    /// CodeMirror. Lines count from 0, and columns in UTF-16 units.
    #[derive(Clone)]
    pub type Editor;

    #[wasm_bindgen(method)]
    pub fn load(this: &Editor, text: &str, selection: &[usize]);
    #[wasm_bindgen(method)]
    pub fn text(this: &Editor) -> String;
    #[wasm_bindgen(method, js_name = textBetween)]
    pub fn text_between(this: &Editor, head: usize, tail: usize) -> String;
    #[wasm_bindgen(method, js_name = addConsequences)]
    pub fn add_consequences(this: &Editor, changes: JsValue);
    #[wasm_bindgen(method, getter)]
    pub fn element(this: &Editor) -> Node;
    #[wasm_bindgen(method, js_name = setEditable)]
    pub fn set_editable(this: &Editor, editable: bool);
    #[wasm_bindgen(method)]
    pub fn refresh(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn replace(this: &Editor, changes: JsValue);
    #[wasm_bindgen(method)]
    pub fn select(this: &Editor, selection: &[usize]);
    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn undo(this: &Editor, again: bool) -> bool;
    #[wasm_bindgen(method)]
    pub fn find(this: &Editor);
    #[wasm_bindgen(method, js_name = askForPlace)]
    pub fn ask_for_place(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}
