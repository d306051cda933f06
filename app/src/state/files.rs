//! The files that were opened: sources with what they include, and code objects.

use super::attachments::Attachments;
use crate::deferred;
use std::sync::Arc;
use wavebits_core::code::Includes;
use wavebits_core::document::Options;
use wavebits_core::formats::{self, Contents, Object};

#[derive(Default)]
pub struct Files {
    pub name: String,
    /// The targets that the file holds code for.
    pub objects: Vec<Object>,
    pub chosen: usize,
    /// The edited listings of the objects that are not on show.
    pub listings: Vec<(usize, String)>,
    pub included: Sources,
    /// Whether the editor has only the first lines of a listing, and the rest is being made.
    pub is_loading: bool,
}

impl Files {
    /// Which object is on show, if there is a choice.
    pub fn object(&self) -> Option<usize> {
        (self.objects.len() > 1).then_some(self.chosen)
    }

    /// Whether the file is kept with the text. Saving a code object needs the bytes that its listing leaves out.
    pub fn is_kept(&self) -> bool {
        self.objects.first().is_some_and(|object| !object.is_raw())
    }

    pub fn attachments(&self) -> Attachments {
        let name = self.name.clone();
        let included = self.included.0.clone();
        let listings = self.listings.clone();
        Attachments { name, included, object: self.is_kept().then_some(self.chosen), listings }
    }

    pub fn restore(attachments: Attachments, bundle: Option<Vec<u8>>) -> Self {
        let Attachments { name, included, object, listings } = attachments;
        let objects = match bundle.and_then(|bundle| deferred::run(|| formats::open(bundle))) {
            Some(Ok(Contents::Objects(objects))) => objects,
            _ => Vec::new(),
        };
        Self { name, objects, chosen: object.unwrap_or(0), listings, included: Sources(included), is_loading: false }
    }

    /// The text is no longer a listing of the file.
    pub fn forget_objects(&mut self) {
        if !self.objects.is_empty() {
            *self = Self::default();
        }
    }

    /// Lets a document find the included files, and the code object that it lists.
    pub fn lend(&self, options: &mut Options) {
        options.name.clone_from(&self.name);
        options.includes = Some(Arc::new(Lent(self.included.clone(), self.objects.get(self.chosen).cloned())));
    }
}

/// Texts by file name. A browser does not tell their folders, so a path matches by its last part.
#[derive(Clone, Default)]
pub struct Sources(pub Vec<(String, String)>);

struct Lent(Sources, Option<Object>);

impl Includes for Lent {
    fn read(&self, path: &str, _from: &str) -> Result<Option<(String, String)>, String> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        Ok(self.0.0.iter().rfind(|file| file.0 == name).cloned())
    }

    fn read_object(&self, _name: &str, _from: &str) -> Option<Vec<u8>> {
        deferred::run(|| Some(self.1.as_ref()?.bytes().ok()?.into()))?
    }
}
