//! A field for one line of text, which takes effect on Enter or when it loses the focus.

use super::events::input_value;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct FieldProps {
    pub value: String,
    /// Its name, for screen readers.
    pub label: String,
    #[prop_or_default]
    pub hint: String,
    pub oncommit: Callback<String>,
}

/// A plain `input` would lose what is being typed whenever the explorer is drawn again.
pub struct Field(NodeRef);

impl Component for Field {
    type Message = String;
    type Properties = FieldProps;

    fn create(_: &Context<Self>) -> Self {
        Self(NodeRef::default())
    }

    fn changed(&mut self, ctx: &Context<Self>, old: &FieldProps) -> bool {
        let new = ctx.props();
        (&new.value, &new.label, &new.hint) != (&old.value, &old.label, &old.hint)
    }

    fn update(&mut self, ctx: &Context<Self>, typed: String) -> bool {
        // If the text is refused, or is another spelling of the value, the value comes back.
        self.0.cast::<HtmlInputElement>().inspect(|input| input.set_value(&ctx.props().value));
        if typed != ctx.props().value {
            ctx.props().oncommit.emit(typed);
        }
        false
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let FieldProps { value, label, hint, .. } = ctx.props();
        let onchange = ctx.link().callback(|event: Event| input_value(&event));
        html! {
            <input ref={&self.0} value={value.clone()} aria-label={label.clone()} placeholder={hint.clone()}
                spellcheck="false" autocapitalize="off" autocomplete="off" {onchange} />
        }
    }
}
