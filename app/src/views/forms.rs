//! The operand forms of the instruction that is being typed.

use super::dispatch::Dispatch;
use super::elements::{prose, tag, text};
use crate::columns;
use crate::settings::Layout;
use crate::state::Session;
use wavebits_core::assist;
use yew::prelude::*;

fn forms(session: &Session) -> Option<Html> {
    let line = Some(session.line()).filter(|_| session.typing && session.settings.layout != Layout::Figure)?;
    let source = session.line_text()?;
    let statement = session.document.statement_in(source)?;
    let at = columns::byte(source, session.selection.head.1).checked_sub(statement.start)?;
    let forms = assist::forms(session.document.target_on(line), source.get(statement)?, at);
    let mut rows = Vec::new();
    for form in forms.iter().take(3) {
        let active = form.active.clone().unwrap_or(0..0);
        let all = form.text.as_str();
        rows.push(tag(
            "p",
            "",
            vec![all[..active.start].into(), text("b", "", &all[active.clone()]), all[active.end..].into()],
        ));
    }
    rows.insert(0, tag("p", "hint", vec![prose(&forms.first()?.hint)]));
    Some(tag("div", "forms", rows))
}

#[derive(Properties)]
pub struct Props {
    pub dispatch: Dispatch,
}

/// Never equal: the component reads the session directly, so it must redraw with its parent.
impl PartialEq for Props {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

/// A component of its own, so that a key in a half-typed line can redraw it and nothing else.
pub struct Forms;

impl Component for Forms {
    type Message = ();
    type Properties = Props;

    fn create(ctx: &Context<Self>) -> Self {
        ctx.props().dispatch.0.redraw_forms.replace(ctx.link().callback(|()| ()));
        Self
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        forms(&ctx.props().dispatch.0.session.borrow()).unwrap_or_default()
    }
}
