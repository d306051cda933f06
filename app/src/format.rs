//! Puts the diagram of an instruction format into an element.

use crate::settings::{names_panel, unknown_panel};
use crate::views::diagram::Diagram;
use crate::views::elements::{paragraph, row, table, tag, text};
use crate::wording::count;
use wasm_bindgen::prelude::*;
use wavebits_core::Target;
use wavebits_core::explain::diagram::format_colours;
use wavebits_core::reference::{self, Entry, Format};
use web_sys::Element;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
struct FigureProps {
    content: Html,
}

#[component]
fn Figure(props: &FigureProps) -> Html {
    props.content.clone()
}

/// A place for a diagram.
#[wasm_bindgen]
pub struct FormatHandle {
    root: Element,
    app: Option<AppHandle<Figure>>,
}

#[wasm_bindgen(js_name = mountFormat)]
pub fn mount_format(root: Element) -> FormatHandle {
    FormatHandle { root, app: None }
}

fn view(format: &Format, shows: &dyn Fn(&str) -> bool) -> Html {
    let mut parts = Vec::new();
    if shows("text") {
        let size = tag("p", "tags", vec![text("span", "tag", &count(format.size, "byte"))]);
        parts.push(tag("div", "heading", vec![text("p", "instruction", format.name), size]));
        parts.push(paragraph("summary", &format.summary));
    }
    if shows("bits") {
        let fields = format.fields.clone();
        let colours = format_colours(&format.fields);
        parts.push(html! { <Diagram {fields} {colours} blank=true /> });
    }
    if shows("opcodes") {
        let opcode = |(number, name): (u16, _)| row(vec![text("td", "", &number.to_string()), text("td", "", name)]);
        let rows = format.opcodes().into_iter().map(opcode).collect();
        parts.push(table("opcodes", &["Opcode", "Instruction"], rows));
    }
    tag("div", "wavebits figure", vec![tag("div", "pane", vec![tag("div", "inspector", parts)])])
}

/// A line that assembles to `format`.
fn example(target: Target, format: &Format) -> Option<String> {
    format.opcodes().into_iter().find_map(|(_, mnemonic)| {
        let entry = Entry::new(target, mnemonic).filter(|entry| entry.target == target)?;
        Some(entry.forms.into_iter().find(|form| form.format == format.name)?.example)
    })
}

#[wasm_bindgen]
impl FormatHandle {
    /// Draws the `panels` of the format `name`. Returns an instruction in that format, or throws a message.
    pub fn show(&mut self, mcpu: &str, mattr: &str, name: &str, panels: &str) -> Result<String, String> {
        let target = Target::new(mcpu, mattr).map_err(|error| error.to_string())?;
        let Some(format) = Format::new(target, name) else {
            let names: Vec<_> = reference::formats(target).iter().map(|format| format.name).collect();
            return Err(format!("{mcpu} has no format `{name}`, only {}", names.join(", ")));
        };
        let shows = |panel: &str| names_panel(panels, panel);
        let props = FigureProps { content: view(&format, &shows) };
        match &mut self.app {
            Some(app) => app.update(props),
            None => self.app = Some(yew::Renderer::with_root_and_props(self.root.clone(), props).render()),
        }
        Ok(example(target, &format).unwrap_or_default())
    }

    /// A message if `panels` names one that a format does not have.
    #[wasm_bindgen(js_name = checkPanels)]
    pub fn check_panels(&self, panels: &str) -> Option<String> {
        unknown_panel(panels, &["text", "bits", "opcodes"])
    }

    /// Takes the diagram out of its element, and frees it.
    pub fn unmount(self) {
        self.app.into_iter().for_each(AppHandle::destroy);
    }
}
