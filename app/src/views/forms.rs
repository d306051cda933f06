//! The operand forms of the instruction that is being typed.

use super::dispatch::Dispatch;
use super::elements::{prose, tag, text};
use crate::settings::Layout;
use crate::state::Session;
use wavebits_core::assist;
use yew::prelude::*;

fn forms(session: &Session) -> Option<Html> {
    let line = Some(session.line()).filter(|_| session.typing && session.settings.layout != Layout::Figure)?;
    let (_, statement, at) = session.statement_at(line, session.selection.head.1)?;
    let (forms, mut rows) = (assist::forms(session.document.target_on(line), statement, at), Vec::new());
    for form in forms.iter().take(3) {
        let (active, all) = (form.active.clone().unwrap_or(0..0), form.text.as_str());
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

/// It reads the session, so it is drawn whenever its parent is.
impl PartialEq for Props {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

/// Most keys change nothing else outside the editor, so it can also be drawn alone.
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
