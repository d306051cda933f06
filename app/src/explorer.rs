//! The root of the views.

use crate::session::{Action, Session, View};
use crate::settings::Layout;
use crate::views::{Dispatch, bar, compare, inspector, prose, reference, source, tag, text};
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ExplorerProps {
    pub dispatch: Dispatch,
}

pub struct Explorer {
    onfiles: Callback<Event>,
    pane: NodeRef,
    /// The view and the reference's entry that the pane last showed.
    page: (View, String),
}

/// Undo and redo also work from the inspector, where bits are edited.
fn undo_key(event: &KeyboardEvent) -> Option<Action> {
    let key = (event.ctrl_key() || event.meta_key()).then(|| event.key().to_ascii_lowercase())?;
    let in_field = event.target_dyn_into::<Element>()?.closest("input, .cm-editor").ok()?.is_some();
    let ours = !in_field && (key == "z" || key == "y");
    ours.then(|| {
        event.prevent_default();
        Action::Undo { again: key == "y" || event.shift_key() }
    })
}

fn notices(session: &Session, dispatch: &Dispatch) -> Html {
    let mut rows = Vec::new();
    if session.paused {
        let message = "The page stopped while it was reading this text, so the text is not assembled now.";
        rows.push(tag(
            "div",
            "notice",
            vec![text("span", "", message), dispatch.button("small", "Try again", Action::Resume)],
        ));
    }
    if !session.notices.is_empty() {
        let messages = session.notices.iter().take(8).map(|notice| tag("p", "", vec![prose(notice)])).collect();
        rows.push(tag(
            "div",
            "notice",
            vec![tag("div", "", messages), dispatch.button("small", "Dismiss", Action::Dismiss)],
        ));
    }
    html! { <div role="alert">{ for rows }</div> }
}

fn toast(session: &Session, dispatch: &Dispatch) -> Html {
    let content = match &session.progress {
        Some((what, done)) => {
            let bar =
                html! { <progress max="100" value={((done * 100.0) as u32).to_string()} aria-label="Progress" /> };
            tag("div", "toast", vec![text("span", "", what), bar, dispatch.button("small", "Cancel", Action::Cancel)])
        }
        None if session.toast.is_empty() => Html::default(),
        None => tag("div", "toast", vec![tag("span", "", vec![prose(&session.toast)])]),
    };
    html! { <div role="status">{ content }</div> }
}

impl Component for Explorer {
    type Message = ();
    type Properties = ExplorerProps;

    fn create(ctx: &Context<Self>) -> Self {
        let (controller, platform) = (&ctx.props().dispatch.0, ctx.props().dispatch.0.platform.clone());
        controller.redraw.replace(ctx.link().callback(|()| ()));
        let onfiles = Callback::from(move |event| platform.read_files(&event));
        Self { onfiles, pane: NodeRef::default(), page: (View::Inspect, String::new()) }
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let (controller, dispatch) = (&ctx.props().dispatch.0, &ctx.props().dispatch);
        let session = &*controller.session.borrow();
        let (settings, is_figure) = (&session.settings, session.settings.layout == Layout::Figure);
        let pane = match session.view {
            View::Inspect => inspector::view(session, dispatch),
            View::Reference => reference::view(session, dispatch),
            View::Compare => compare::view(session, dispatch),
        };
        let takes_files = settings.editable && !is_figure;
        let ondrop = takes_files.then(|| self.onfiles.reform(|event: DragEvent| event.into()));
        let ondragover = takes_files.then_some(|event: DragEvent| {
            if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
            }
        });
        let class = if is_figure { "wavebits figure" } else { "wavebits explorer" };
        html! {
            <div {class} {ondrop} {ondragover} onkeydown={dispatch.maybe(undo_key)}>
                if !is_figure { { bar::view(session, dispatch, &self.onfiles) } }
                { notices(session, dispatch) }
                <div class="workspace">
                    { source::view(session, dispatch, controller.editor.element()) }
                    <div class="pane" ref={&self.pane} tabindex={(!is_figure).then_some("0")} role="group" aria-label="Details">{ pane }</div>
                </div>
                { toast(session, dispatch) }
            </div>
        }
    }

    fn rendered(&mut self, ctx: &Context<Self>, first: bool) {
        let session = ctx.props().dispatch.0.session.borrow();
        let page = (session.view, session.lookup.entry.clone());
        drop(session);
        let old = std::mem::replace(&mut self.page, page);
        if let Some(pane) = self.pane.cast::<HtmlElement>().filter(|_| old != self.page && !first) {
            pane.set_scroll_top(0);
            // The link that led to another entry is gone, and would have taken the focus with it.
            if old.1 != self.page.1 {
                _ = pane.focus();
            }
        }
    }

    fn destroy(&mut self, ctx: &Context<Self>) {
        // The callbacks lead back to the controller, which would otherwise never be freed.
        ctx.props().dispatch.0.redraw.take();
        ctx.props().dispatch.0.redraw_forms.take();
    }
}
