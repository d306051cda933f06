//! What is kept with a text. The other side is `www/src/texts.d.ts`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Attachments {
    /// The name of the file that was opened.
    pub name: String,
    /// The name and the text of each file that `.include` can find.
    pub included: Vec<(String, String)>,
    /// If the file holds code objects, which of them the text lists.
    pub object: Option<usize>,
    /// The edited listings of its other objects.
    pub listings: Vec<(usize, String)>,
}

/// A text that the platform had kept.
pub struct Saved {
    pub text: String,
    /// `None` says that the text is the editor's, and leaves the files as they are.
    pub attachments: Option<Attachments>,
    /// The file, if it holds code objects.
    pub bundle: Option<Vec<u8>>,
}
