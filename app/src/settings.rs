//! What the surroundings choose, and the user does not.

/// How much of the tool is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Everything, with the page's heading and the user's earlier texts.
    Page,
    /// Everything, inside someone else's page.
    Explorer,
    /// The listing above the inspector, with no bars, as tall as its content.
    Figure,
}

/// The properties of a mounted explorer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub layout: Layout,
    pub editable: bool,
    /// The names of the inspector's panels to draw, with blanks or commas between them. `None` draws all.
    pub panels: Option<String>,
}

impl Settings {
    pub fn shows(&self, panel: &str) -> bool {
        self.panels.as_ref().is_none_or(|panels| names_panel(panels, panel))
    }
}

/// Whether a widget's `panels` attribute asks for `panel`.
pub fn names_panel(panels: &str, panel: &str) -> bool {
    names(panels).any(|name| name == panel || name == "all")
}

/// A message about the first name in `panels` that is not `known`.
pub fn unknown_panel(panels: &str, known: &[&str]) -> Option<String> {
    let name = names(panels).find(|name| *name != "all" && !known.contains(name))?;
    Some(format!("there is no panel `{name}`, only {} and all", known.join(", ")))
}

fn names(panels: &str) -> impl Iterator<Item = &str> {
    panels.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty())
}
