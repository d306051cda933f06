//! Mounts the explorer in a shadow root, with a stand-in for the editor, and reads what the views draw.
#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use wavebits_app::{ExplorerHandle, Platform, mount_explorer};
use web_sys::{Element, HtmlElement, ShadowRootInit, ShadowRootMode};
use yew::scheduler::flush;

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen(module = "/tests/platform.js")]
extern "C" {
    #[wasm_bindgen(extends = Platform)]
    type OneLine;
    #[wasm_bindgen(constructor)]
    fn new() -> OneLine;
    #[wasm_bindgen(method, js_name = type)]
    fn type_in(this: &OneLine, text: &str);
    #[wasm_bindgen(method, getter)]
    fn line(this: &OneLine) -> String;
}

struct Mounted {
    root: Element,
    editor: OneLine,
    handle: ExplorerHandle,
}

impl Mounted {
    async fn with(mcpu: &str, line: &str) -> Self {
        let document = web_sys::window().unwrap().document().unwrap();
        let [host, root] = [(); 2].map(|()| document.create_element("div").unwrap());
        host.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Open)).unwrap().append_child(&root).unwrap();
        document.body().unwrap().append_child(&host).unwrap();
        let editor = OneLine::new();
        let handle = mount_explorer(root.clone(), Platform::clone(&editor), "explorer");
        handle.open(&format!("mcpu={mcpu}"), None, JsValue::UNDEFINED, None, false).unwrap();
        editor.type_in(line);
        flush().await;
        Self { root, editor, handle }
    }

    fn texts(&self, selector: &str) -> Vec<String> {
        let nodes = self.root.query_selector_all(selector).unwrap();
        (0..nodes.length()).map(|index| nodes.get(index).unwrap().text_content().unwrap()).collect()
    }
}

#[wasm_bindgen_test]
async fn a_typed_line_shows_its_fields() {
    let page = Mounted::with("gfx1100", "v_fma_f32 v0, -v1, 1.5, s3").await;
    let names = page.texts(".diagram .name");
    for name in ["ENCODING", "OP", "VDST", "NEG", "SRC0", "SRC1", "SRC2"] {
        assert!(names.contains(&name.into()), "{name} is not in {names:?}");
    }
    // llvm-mc's encoding, as dwords. The literal's panel then draws the last again, as a float.
    assert_eq!(
        page.texts(".bit").concat(),
        format!("{:032b}{:032b}{2:032b}{2:032b}", 0xd613_0000_u32, 0x200d_ff01, 0x3fc0_0000)
    );
    assert!(page.texts(".tsflags").concat().contains("VALU"));
}

#[wasm_bindgen_test]
async fn a_clicked_bit_rewrites_the_line() {
    let page = Mounted::with("gfx900", "s_nop 0").await;
    page.root.query_selector("[data-bit='1']").unwrap().unwrap().unchecked_into::<HtmlElement>().click();
    assert_eq!(page.editor.line(), "s_nop 2");
}

#[wasm_bindgen_test]
async fn settings_choose_the_panels_and_forbid_edits() {
    let page = Mounted::with("gfx900", "s_nop 0").await;
    page.handle.configure(false, Some("bits size".into()), false);
    flush().await;
    assert_eq!(page.texts(".panel h2"), ["Size"]);
    assert_eq!((page.texts("span.bit").len(), page.texts("button.bit, .fields").len()), (32, 0));
}

#[wasm_bindgen_test]
async fn the_views_emit_no_style_and_no_id_and_leave_nothing_behind() {
    let page = Mounted::with("gfx1100", "v_fma_f32 v0, -v1, 1.5, s3").await;
    assert!(!page.texts(".panel").is_empty());
    assert!(page.texts("style, [style], [id]").is_empty());
    page.handle.unmount();
    flush().await;
    assert_eq!(page.root.child_element_count(), 0);
}
