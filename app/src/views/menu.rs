//! A button that opens a list of choices, which can be searched.

use super::dispatch::Dispatch;
use super::elements::{tag, text};
use super::events::{closest_number, input_value};
use crate::state::Action;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, Node};
use yew::prelude::*;

/// A longer list is cut short until a search narrows it.
const MOST_SHOWN: usize = 300;

pub struct Choice {
    /// The heading that it stands under.
    pub group: &'static str,
    pub label: String,
    pub detail: String,
    pub current: bool,
    /// `None` for a line that only informs.
    pub action: Option<Action>,
    /// What its Delete button does, once that is confirmed.
    pub deletion: Option<Action>,
}

impl Choice {
    pub fn new(label: impl Into<String>, detail: impl Into<String>, action: Action) -> Self {
        Self { action: Some(action), ..Self::fact(label.into(), detail.into()) }
    }

    pub fn fact(label: String, detail: String) -> Self {
        Self { group: "", label, detail, current: false, action: None, deletion: None }
    }
}

/// How well a choice answers a query, if it does at all. Enter takes the first with the lowest rank.
#[derive(Clone, Copy)]
pub struct Rank(pub fn(&Choice, &str) -> Option<u8>);

impl Default for Rank {
    /// Blanks and letter case do not count.
    fn default() -> Self {
        Self(|choice, query| {
            let squeezed =
                [choice.group, &choice.label, &choice.detail].join("|").replace(' ', "").to_ascii_lowercase();
            query.to_ascii_lowercase().split_whitespace().all(|word| squeezed.contains(word)).then_some(0)
        })
    }
}

/// Always equal: function pointers do not compare reliably, and a menu never changes its `Rank`.
impl PartialEq for Rank {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub label: AttrValue,
    /// What is being chosen, for screen readers.
    #[prop_or_default]
    pub name: Option<AttrValue>,
    #[prop_or_default]
    pub class: &'static str,
    /// The hint in the search field. Without one, there is no field.
    #[prop_or_default]
    pub search: &'static str,
    #[prop_or_default]
    pub rank: Rank,
    /// Asked only when the list opens.
    pub choices: Callback<(), Vec<Choice>>,
    pub dispatch: Dispatch,
}

pub enum Message {
    Toggle,
    Search(String),
    Choose(usize),
    ChooseBest,
    Delete(usize),
    /// Moves the focus to the choice at this place in the list, or else to the search field.
    Step(Option<usize>),
    Escape,
    Blur,
}

#[derive(Default)]
pub struct Menu {
    root: NodeRef,
    open: Option<Vec<Choice>>,
    query: String,
    /// The choice whose Delete button was pressed once.
    confirming: Option<usize>,
    just_opened: bool,
}

impl Menu {
    fn found(&self, ctx: &Context<Self>) -> impl Iterator<Item = (usize, &Choice, u8)> {
        let Rank(rank) = ctx.props().rank;
        let all = self.open.iter().flatten().enumerate();
        all.filter_map(move |(index, choice)| Some((index, choice, rank(choice, &self.query)?)))
    }

    fn part(&self, selector: &str) -> Option<Element> {
        self.root.cast::<Element>()?.query_selector(selector).ok()?
    }

    fn focus(&self, selector: &str) -> Option<()> {
        self.part(selector)?.unchecked_into::<HtmlElement>().focus().ok()
    }

    fn close(&mut self) {
        self.focus("button");
        self.open = None;
    }

    fn choice(&self, index: usize) -> Option<&Choice> {
        self.open.as_ref()?.get(index)
    }

    fn row(&self, ctx: &Context<Self>, place: usize, index: usize, choice: &Choice) -> Html {
        let content = [text("span", "", &choice.label), text("small", "", &choice.detail)].to_vec();
        if choice.action.is_none() {
            return tag("div", "fact", content);
        }
        let onclick = ctx.link().callback(move |_| Message::Choose(index));
        let button = html! {
            <button data-place={place.to_string()} aria-current={choice.current.then_some("true")} {onclick}>
                { for content }
            </button>
        };
        if choice.deletion.is_none() {
            return button;
        }
        let (class, label) =
            if self.confirming == Some(index) { ("delete error", "Delete for good?") } else { ("delete", "Delete") };
        let onclick = ctx.link().callback(move |_| Message::Delete(index));
        let delete =
            html! { <button {class} aria-label={format!("{label} {}", choice.label)} {onclick}>{ label }</button> };
        tag("div", "deletable", vec![button, delete])
    }

    fn popup(&self, ctx: &Context<Self>) -> Html {
        let search = ctx.props().search;
        let mut group = "";
        let mut rows = Vec::new();
        for (place, (index, choice, _)) in self.found(ctx).take(MOST_SHOWN).enumerate() {
            if std::mem::replace(&mut group, choice.group) != group {
                rows.push(text("p", "caption", group));
            }
            rows.push(self.row(ctx, place, index, choice));
        }
        let remark = match self.found(ctx).count() {
            0 if self.query.is_empty() => "There is nothing here yet.".into(),
            0 => "Nothing matches.".into(),
            1..=MOST_SHOWN => String::new(),
            count => format!("{} more. Search to find them.", count - MOST_SHOWN),
        };
        let oninput = ctx.link().callback(|event: InputEvent| Message::Search(input_value(&event)));
        // Yew matches children from the last, so the rows have a parent of their own, or the field would lose the focus.
        html! {
            <div class="popup" popover="manual">
                if !search.is_empty() {
                    <div class="search"><input type="search" placeholder={search} aria-label={search} {oninput} /></div>
                }
                { tag("div", "", rows) }
                <p class="muted remark">{ remark }</p>
            </div>
        }
    }
}

/// An event forgets its targets in a shadow root once it has been dispatched, so listeners read them at once.
fn key_message(event: &KeyboardEvent) -> Option<Message> {
    let target = event.target_dyn_into::<Element>()?;
    let place = closest_number(event, "data-place").map(|place| place as usize);
    let message = match event.key().as_str() {
        "Escape" => Message::Escape,
        "ArrowDown" => Message::Step(Some(place.map_or(0, |place| place + 1))),
        "ArrowUp" => Message::Step(place.and_then(|place| place.checked_sub(1))),
        "Enter" if target.local_name() == "input" => Message::ChooseBest,
        _ => return None,
    };
    event.prevent_default();
    Some(message)
}

impl Component for Menu {
    type Message = Message;
    type Properties = MenuProps;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, ctx: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Toggle if self.open.is_some() => self.close(),
            Message::Toggle => {
                self.open = Some(ctx.props().choices.emit(()));
                self.query = String::new();
                self.confirming = None;
                self.just_opened = true;
            }
            Message::Search(query) => self.query = query,
            Message::Choose(index) => {
                let action = self.choice(index).and_then(|choice| choice.action.clone());
                self.close();
                action.into_iter().for_each(|action| ctx.props().dispatch.send(action));
            }
            Message::ChooseBest if self.query.trim().is_empty() => {}
            Message::ChooseBest => {
                // Prefer an exact match to a longer name that contains the query.
                let is_exact = |choice: &Choice| choice.label.eq_ignore_ascii_case(self.query.trim());
                let best = self.found(ctx).min_by_key(|&(_, choice, rank)| (!is_exact(choice), rank));
                best.into_iter().for_each(|(index, ..)| ctx.link().send_message(Message::Choose(index)));
            }
            Message::Delete(index) if self.confirming != Some(index) => self.confirming = Some(index),
            Message::Delete(index) => {
                self.focus("input");
                let deletion = self.choice(index).and_then(|choice| choice.deletion.clone());
                deletion.into_iter().for_each(|action| ctx.props().dispatch.send(action));
                self.open = Some(ctx.props().choices.emit(()));
                self.confirming = None;
            }
            Message::Step(Some(place)) => _ = self.focus(&format!("[data-place='{place}']")),
            Message::Step(None) => _ = self.focus("input"),
            Message::Escape => self.close(),
            Message::Blur => self.open = None,
        }
        true
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let props = ctx.props();
        let link = ctx.link();
        let open = self.open.is_some();
        let onkeydown = open.then(|| link.batch_callback(|event| key_message(&event)));
        let root = self.root.clone();
        let onfocusout = link.batch_callback(move |event: FocusEvent| {
            let next = event.related_target().map(JsCast::unchecked_into::<Node>);
            (!root.get()?.contains(next.as_ref())).then_some(Message::Blur)
        });
        let name = props.name.as_ref().map(|name| format!("{name}: {}", props.label));
        // Safari gives a clicked button no focus. It goes to this element instead, which keeps the list open.
        html! {
            <div class={classes!("menu", props.class)} ref={&self.root} tabindex="-1" {onkeydown} {onfocusout}>
                <button aria-expanded={open.to_string()} aria-label={name} onclick={link.callback(|_| Message::Toggle)}>
                    <span>{ &props.label }</span>
                </button>
                if open { { self.popup(ctx) } }
            </div>
        }
    }

    fn rendered(&mut self, ctx: &Context<Self>, _: bool) {
        if !std::mem::take(&mut self.just_opened) {
            return;
        }
        if let (Some(popup), Some(button)) = (self.part(".popup"), self.part("button")) {
            ctx.props().dispatch.0.platform.show_popup(&popup, &button);
            self.focus("input").or_else(|| self.focus("[data-place]")).or_else(|| self.focus("button"));
        }
    }
}

/// A menu with its name before it.
pub fn labelled(
    name: &'static str,
    label: String,
    search: &'static str,
    choices: Callback<(), Vec<Choice>>,
    dispatch: &Dispatch,
) -> Html {
    let menu = html! { <Menu {name} {label} {search} {choices} dispatch={dispatch.clone()} /> };
    tag("div", "labelled", vec![text("span", "muted", name), menu])
}
