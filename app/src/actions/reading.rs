//! How the text is read: its target, shape, byte order and base address.

use crate::state::{Effect, Session, parse_address};
use wavebits_core::Target;
use wavebits_core::code::{Shape, WordKind};
use wavebits_core::document::{Array, Options, Reading, TargetSource};

impl Session {
    pub(super) fn reread(&mut self, change: &dyn Fn(&mut Options)) {
        let mut options = self.document.options().clone();
        change(&mut options);
        self.read_again(options);
        self.typing = false;
        self.bit_editor = None;
        self.effects.push(Effect::Refresh);
        self.inspect();
        self.outdate_findings();
        self.runs.is_fresh = false;
        self.restart_pane();
    }

    pub(super) fn read_again(&mut self, options: Options) {
        let text = match &mut self.backlog {
            Some(backlog) => backlog.text.take(),
            None => Some(self.document.text().into()),
        };
        self.read(text, options);
    }

    pub(super) fn read_as(&mut self, shape: Option<Shape>, kind: Option<WordKind>) {
        self.row = 0;
        self.reread(&|options| {
            options.shape = shape;
            options.read_as = kind;
        });
    }

    pub(super) fn set_target(&mut self, target: Target) {
        self.effects.push(Effect::Leaving { other_text: false });
        // If the text names another target, the user's choice overrides it. Where that is known, a link says so at once.
        let overrides = self.document.target_source() == TargetSource::Text && self.document.target() != target;
        self.reread(&|options| {
            options.default_target = Some(target);
            options.target = overrides.then_some(target);
        });
        self.when_read(move |session| {
            // A later choice may have come meanwhile.
            if session.document.target() != target && session.document.options().default_target == Some(target) {
                session.reread(&|options| options.target = Some(target));
            }
        });
    }

    pub(super) fn take_reading(&mut self, reading: Reading) {
        match reading {
            Reading::Target(target) => self.set_target(target),
            Reading::Order(order) => self.reread(&|options| options.order = Some(order)),
            Reading::Shape(shape) => self.reread(&|options| options.shape = Some(shape)),
            _ => {}
        }
    }

    pub(super) fn choose_array(&mut self, array: Option<Array>) {
        self.reread(&|options| options.array = array.as_ref().map(|array| array.name.clone()));
        if let Some(array) = array {
            self.set_target(array.target);
        }
        self.when_read_unless_edited(|session| {
            session.go_to(session.document.item(0).map_or(0, |item| item.line()), 0)
        });
    }

    pub(super) fn set_base(&mut self, text: String) {
        match parse_address(&text) {
            None if !matches!(text.trim(), "" | "0x") => {
                self.tell("The base must be an address in hex, such as 0x1000.".into())
            }
            base => self.reread(&|options| options.base = base),
        }
        self.base = text;
    }
}
