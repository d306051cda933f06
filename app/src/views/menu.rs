//! A button that opens a list of choices, which can be searched.

use super::{Dispatch, input_value, tag, text};
use crate::session::Action;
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
}

impl Choice {
    pub fn new(label: impl Into<String>, detail: impl Into<String>, action: Action) -> Self {
        Self { action: Some(action), ..Self::fact(label.into(), detail.into()) }
    }

    pub fn fact(label: String, detail: String) -> Self {
        Self { group: "", label, detail, current: false, action: None }
    }

    /// Blanks and letter case do not count, so `rx7900` finds the RX 7900.
    fn matches(&self, query: &str) -> bool {
        let squeezed = [self.group, &self.label, &self.detail].join("|").replace(' ', "").to_ascii_lowercase();
        query.to_ascii_lowercase().split_whitespace().all(|word| squeezed.contains(word))
    }
}

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub label: AttrValue,
    /// What the choice is of, for those who cannot see where the button stands.
    #[prop_or_default]
    pub name: Option<AttrValue>,
    #[prop_or_default]
    pub class: &'static str,
    /// The hint in the search field. Without one, there is no field.
    #[prop_or_default]
    pub search: &'static str,
    /// Asked only when the list opens.
    pub choices: Callback<(), Vec<Choice>>,
    pub dispatch: Dispatch,
}

pub enum Message {
    Toggle,
    Search(String),
    Choose(usize),
    Key(KeyboardEvent),
    Blur(FocusEvent),
}

#[derive(Default)]
pub struct Menu {
    root: NodeRef,
    open: Option<Vec<Choice>>,
    query: String,
    just_opened: bool,
}

impl Menu {
    fn found(&self) -> impl Iterator<Item = (usize, &Choice)> {
        self.open.iter().flatten().enumerate().filter(|(_, choice)| choice.matches(&self.query))
    }

    fn focus(&self, selector: &str) -> Option<()> {
        self.root.cast::<Element>()?.query_selector(selector).ok()??.unchecked_into::<HtmlElement>().focus().ok()
    }

    fn close(&mut self) {
        self.focus("button");
        self.open = None;
    }

    /// Moves the focus from `from` to the next choice, or the one before.
    fn step(&self, from: &Element, down: bool) -> Option<()> {
        let rank = from.get_attribute("data-rank").and_then(|rank| rank.parse::<isize>().ok()).unwrap_or(-1);
        match rank + if down { 1 } else { -1 } {
            ..0 => self.focus("input"),
            next => self.focus(&format!("[data-rank='{next}']")),
        }
    }

    fn popup(&self, ctx: &Context<Self>) -> Html {
        let (search, mut group, mut rows) = (ctx.props().search, "", Vec::new());
        for (rank, (index, choice)) in self.found().take(MOST_SHOWN).enumerate() {
            if std::mem::replace(&mut group, choice.group) != group {
                rows.push(text("p", "caption", group));
            }
            let content = [text("span", "", &choice.label), text("small", "", &choice.detail)].to_vec();
            if choice.action.is_none() {
                rows.push(tag("div", "fact", content));
                continue;
            }
            let onclick = ctx.link().callback(move |_| Message::Choose(index));
            rows.push(html! {
                <button data-rank={rank.to_string()} aria-current={choice.current.then_some("true")} {onclick}>
                    { for content }
                </button>
            });
        }
        let remark = match self.found().count() {
            0 if self.query.is_empty() => "There is nothing here yet.".into(),
            0 => "Nothing matches.".into(),
            1..=MOST_SHOWN => String::new(),
            count => format!("{} more. Search to find them.", count - MOST_SHOWN),
        };
        let oninput = ctx.link().callback(|event: InputEvent| Message::Search(input_value(&event)));
        // Yew matches children from the last, so the rows have a parent of their own, or the field would lose the focus.
        html! {
            <div class="popup">
                if !search.is_empty() {
                    <div class="search"><input type="search" placeholder={search} aria-label={search} {oninput} /></div>
                }
                { tag("div", "", rows) }
                <p class="muted remark">{ remark }</p>
            </div>
        }
    }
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
                (self.open, self.query, self.just_opened) = (Some(ctx.props().choices.emit(())), String::new(), true);
            }
            Message::Search(query) => self.query = query,
            Message::Choose(index) => {
                let action = self.open.iter().flatten().nth(index).and_then(|choice| choice.action.clone());
                self.close();
                action.into_iter().for_each(|action| ctx.props().dispatch.send(action));
            }
            Message::Key(event) => match (event.key().as_str(), event.target_dyn_into::<Element>()) {
                ("Escape", _) => self.close(),
                (key @ ("ArrowDown" | "ArrowUp"), Some(from)) => _ = self.step(&from, key == "ArrowDown"),
                _ => {
                    // A whole name wins over longer names that hold it.
                    let exact = self.found().find(|(_, choice)| choice.label.eq_ignore_ascii_case(self.query.trim()));
                    let best = exact.or_else(|| self.found().next());
                    best.into_iter().for_each(|(index, _)| ctx.link().send_message(Message::Choose(index)));
                }
            },
            Message::Blur(event) => {
                let next = event.related_target().map(JsCast::unchecked_into::<Node>);
                if !self.root.get().is_some_and(|root| root.contains(next.as_ref())) {
                    self.open = None;
                }
            }
        }
        true
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let (props, link, open) = (ctx.props(), ctx.link(), self.open.is_some());
        let onkeydown = link.batch_callback(move |event: KeyboardEvent| {
            let in_field = event.target_dyn_into::<Element>().is_some_and(|target| target.local_name() == "input");
            let key = event.key();
            let ours = open && (matches!(&*key, "Escape" | "ArrowDown" | "ArrowUp") || key == "Enter" && in_field);
            ours.then(|| {
                event.prevent_default();
                Message::Key(event)
            })
        });
        let name = props.name.as_ref().map(|name| format!("{name}: {}", props.label));
        // Safari gives a clicked button no focus. It goes to this element instead, which keeps the list open.
        html! {
            <div class={classes!("menu", props.class)} ref={&self.root} tabindex="-1" {onkeydown}
                onfocusout={link.callback(Message::Blur)}>
                <button aria-expanded={open.to_string()} aria-label={name} onclick={link.callback(|_| Message::Toggle)}>
                    { &props.label }
                </button>
                if open { { self.popup(ctx) } }
            </div>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if std::mem::take(&mut self.just_opened) {
            self.focus("input").or_else(|| self.focus("[data-rank]")).or_else(|| self.focus("button"));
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
