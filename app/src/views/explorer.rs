//! The root of the views.

use super::dispatch::Dispatch;
use super::elements::{paragraph, phrase, prose, tag, text};
use super::{bar, compare, inspector, kernel, reference, run, shortcuts, source, status};
use crate::deferred;
use crate::settings::Layout;
use crate::state::{Action, Session, View};
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ExplorerProps {
    pub dispatch: Dispatch,
}

pub struct Explorer {
    onfiles: Callback<Event>,
    frame: NodeRef,
    pane: NodeRef,
    /// Whether the focus was inside before this render.
    had_focus: bool,
    /// The view and the reference's entry that the pane last showed.
    page: (View, String),
}

/// The element inside `frame` that has the focus, in a page or in a shadow root.
fn focused(frame: &Element) -> Option<Element> {
    let active: Element =
        js_sys::Reflect::get(&frame.get_root_node(), &"activeElement".into()).ok()?.dyn_into().ok()?;
    frame.contains(Some(&active)).then_some(active)
}

fn notices(session: &Session, dispatch: &Dispatch) -> Html {
    let mut rows = Vec::new();
    if session.paused {
        let message = "The page stopped while it was reading this text, so the text is not assembled now.";
        rows.push(dispatch.offer("notice", text("span", "", message), "Try again", Action::Resume));
    }
    if let Some(title) = session.cancelled() {
        rows.push(dispatch.offer(
            "notice",
            text("span", "", &format!("{title} was cancelled.")),
            "Go on",
            Action::GoOn,
        ));
    }
    if let Some(why) = &session.unkept {
        rows.push(dispatch.offer("notice unkept", text("span", "", why), "Save as a file", Action::SaveSource));
    }
    rows.extend(session.missing_code.as_ref().map(|why| tag("div", "notice", vec![text("span", "", why)])));
    if !session.notices.is_empty() {
        let messages = session.notices.iter().take(8).map(|notice| tag("p", "", vec![prose(notice)])).collect();
        rows.push(dispatch.offer("notice", tag("div", "", messages), "Dismiss", Action::Dismiss));
    }
    html! { <div role="alert">{ for rows }</div> }
}

fn toast(session: &Session, dispatch: &Dispatch) -> Html {
    let progress = session.progress.as_ref().map(|(what, done)| (&**what, Some(((done * 100.0) as u32).to_string())));
    let content = match progress.or(session.jobs.shown().map(|title| (title, None))) {
        Some((what, done)) => {
            let bar = html! { <progress max="100" value={done} aria-label="Progress" /> };
            tag("div", "toast", vec![text("span", "", what), bar, dispatch.button("small", "Cancel", Action::Cancel)])
        }
        None if session.toast.is_empty() => Html::default(),
        None => tag("div", "toast", vec![phrase("", &session.toast)]),
    };
    html! { <div role="status">{ content }</div> }
}

impl Component for Explorer {
    type Message = ();
    type Properties = ExplorerProps;

    fn create(ctx: &Context<Self>) -> Self {
        let controller = &ctx.props().dispatch.0;
        let platform = ctx.props().dispatch.0.platform.clone();
        controller.redraw.replace(ctx.link().callback(|()| ()));
        let onfiles = Callback::from(move |event| platform.read_files(&event, false));
        let frame = NodeRef::default();
        let pane = NodeRef::default();
        Self { onfiles, frame, pane, had_focus: false, page: (View::Inspect, String::new()) }
    }

    fn update(&mut self, _: &Context<Self>, (): ()) -> bool {
        self.had_focus = self.frame.cast().and_then(|frame| focused(&frame)).is_some();
        true
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let controller = &ctx.props().dispatch.0;
        let dispatch = &ctx.props().dispatch;
        let session = &*controller.session.borrow();
        let settings = &session.settings;
        let is_figure = session.settings.layout == Layout::Figure;
        let pane = match session.view {
            View::Inspect => Some(inspector::view(session, dispatch)),
            View::Kernel => deferred::run(|| kernel::view(session, dispatch)),
            View::Run => deferred::run(|| run::view(session, dispatch)),
            View::Reference => deferred::run(|| reference::view(session, dispatch)),
            View::Compare => deferred::run(|| compare::view(session, dispatch)),
        };
        let pane = pane.unwrap_or_else(|| paragraph("empty", "Loading…"));
        let takes_files = settings.editable && !is_figure;
        let ondrop = takes_files.then(|| self.onfiles.reform(|event: DragEvent| event.into()));
        let ondragover = takes_files.then_some(|event: DragEvent| {
            if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
            }
        });
        let is_partial = deferred::is_missing() && session.missing_code.is_none();
        let class =
            classes!("wavebits", if is_figure { "figure" } else { "explorer" }, is_partial.then_some("partial"));
        // A click anywhere inside gives it the focus, so that its shortcuts work in a widget.
        html! {
            <div {class} ref={&self.frame} tabindex="-1" {ondrop} {ondragover} onkeydown={shortcuts::listener(dispatch)}>
                if !is_figure { { bar::view(session, dispatch, &self.onfiles) } }
                { notices(session, dispatch) }
                <div class={if session.backlog.is_some() { "workspace behind" } else { "workspace" }}>
                    { source::view(session, dispatch, controller.editor.element()) }
                    <div class="pane" ref={&self.pane} tabindex={if is_figure { "-1" } else { "0" }} role="group" aria-label="Details">{ pane }</div>
                </div>
                if is_figure && session.is_edited && session.can_edit() { { tag("div", "strip history", status::history(dispatch)) } }
                { toast(session, dispatch) }
            </div>
        }
    }

    fn rendered(&mut self, ctx: &Context<Self>, first: bool) {
        let session = ctx.props().dispatch.0.session.borrow();
        let page = (session.view, session.lookup.entry.clone());
        drop(session);
        let old = std::mem::replace(&mut self.page, page);
        let Some(frame) = self.frame.cast::<Element>() else { return };
        let Some(pane) = self.pane.cast::<HtmlElement>() else { return };
        if old != self.page && !first {
            pane.set_scroll_top(0);
        }
        if old.1 != self.page.1 && self.had_focus {
            // The focused link was removed or reused when the entry changed, so focus the pane.
            _ = pane.focus();
        } else if self.had_focus && focused(&frame).is_none() {
            // The control that had the focus is gone, and Ctrl+Z would no longer reach the explorer.
            let options = FocusOptions::new();
            options.set_prevent_scroll(true);
            _ = pane.focus_with_options(&options);
        }
        self.had_focus = false;
    }

    fn destroy(&mut self, ctx: &Context<Self>) {
        // The callbacks lead back to the controller, which would otherwise never be freed.
        ctx.props().dispatch.0.redraw.take();
        ctx.props().dispatch.0.redraw_forms.take();
    }
}
