//! Where the user is in the reference.

use wavebits_core::Target;
use wavebits_core::reference::{self, Entry};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Instructions,
    Topics,
    Formats,
    Lanes,
    Flags,
}

impl Section {
    /// Each value, its name in links, and its title.
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::Instructions, "", "Instructions"),
        (Self::Topics, "topics", "Topics"),
        (Self::Formats, "formats", "Formats"),
        (Self::Lanes, "lanes", "Lanes"),
        (Self::Flags, "tsflags", "TSFlags"),
    ];
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Lookup {
    pub section: Section,
    /// The words to search for, a pattern of lanes, or a TSFlags value.
    pub query: String,
    /// The instruction, the topic or the format on show.
    pub entry: String,
    /// The entry's target, if it is not the document's.
    pub target: Option<Target>,
    /// How many times more hits were asked for.
    pub more: usize,
}

impl Lookup {
    /// The instruction on show. If the target lacks it, it is that of a processor which has it.
    pub fn instruction(&self, target: Target) -> Option<Entry> {
        let name = Some(&self.entry).filter(|name| self.section == Section::Instructions && !name.is_empty())?;
        Entry::new(self.target.unwrap_or(target), name).or_else(|| Entry::new(reference::home(name)?, name))
    }
}
