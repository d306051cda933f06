//! The instructions that do a pattern of lanes.

use crate::state::Action;
use crate::views::dispatch::Dispatch;
use crate::views::elements::{paragraph, prose, tag, text};
use crate::wording::count;
use wavebits_core::{Target, lanes};
use yew::prelude::*;

const HINT: &str = "Give `xor N`, `up N`, `down N`, `rotate up N`, `rotate down N`, `broadcast N` or `reverse`, perhaps with `in SIZE`. Or list the lane that each lane reads, such as `1 0 3 2`, with `_` for any. `up 1` reads the next lower lane.";

pub fn results(target: Target, pattern: &str, dispatch: &Dispatch) -> Vec<Html> {
    let status = |class: &'static str, message: &str| html! { <p {class} role="status">{ prose(message) }</p> };
    let mut parts = vec![paragraph("muted", HINT)];
    let recipes = match lanes::find(target, pattern) {
        _ if pattern.trim().is_empty() => return parts,
        Ok(recipes) => recipes,
        Err(error) => return vec![parts.remove(0), status("note warning", &format!("That is no pattern: {error}."))],
    };
    let name = target.processor().name();
    parts.push(status(
        "",
        &match recipes.len() {
            0 => format!("No short sequence does that on {name}. Go through LDS memory."),
            ways => format!("{} from `v0` to `v1` on {name}, with all lanes active and no waits:", count(ways, "way")),
        },
    ));
    for recipe in recipes {
        let code = recipe.code.join("\n");
        let open = dispatch.button("small", "Open in the editor", Action::OpenText(code.clone() + "\n", target));
        let about = tag("p", "spread", vec![tag("span", "muted", vec![prose(recipe.remark)]), open]);
        parts.push(tag("div", "recipe", vec![text("pre", "mono", &code), about]));
    }
    parts
}
