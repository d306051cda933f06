//! One picture as inline SVG. It has a few paths and a text a line, however many cells there are.

use super::message::Message;
use crate::state::Subject;
use std::fmt::Write;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use wavebits_core::explain::lanes::{CELL_FONT, Focus, Label, Picture};
use web_sys::Element;
use yew::prelude::*;

fn path(class: &'static str, d: &str) -> Html {
    html! { <path {class} d={d.to_string()} /> }
}

/// Labels on one baseline, with a place for each character.
fn line(labels: &[Label]) -> Html {
    let mut places = String::new();
    let mut characters = String::new();
    for (x, character) in labels.iter().flat_map(Label::glyphs) {
        _ = write!(places, "{x} ");
        characters.push(character);
    }
    let class = labels[0].is_margin.then_some("margin");
    html! { <text {class} x={places.trim_end().to_string()} y={labels[0].y.to_string()}>{ characters }</text> }
}

/// The lines and the labels. As a component of their own, they could lag behind the tints when a print starts.
fn ink(picture: &Picture) -> Html {
    let lines = picture.labels.chunk_by(|a, b| (a.y, a.is_margin) == (b.y, b.is_margin)).map(line);
    [path("rules", &picture.rules), path("frame", &picture.frame), path("wires", &picture.wires)]
        .into_iter()
        .chain(lines)
        .collect()
}

fn cell_under(picture: &Picture, event: &MouseEvent) -> Option<usize> {
    // Nothing inside the picture takes events, so the offsets count from its corner.
    let shown = event.target()?.dyn_into::<Element>().ok()?.client_width().max(1) as usize;
    let scaled = |offset: i32| offset.max(0) as usize * picture.width / shown;
    picture
        .cell_at(scaled(event.offset_x()), scaled(event.offset_y()))
        .filter(|&cell| picture.grid.cells[cell].spot.is_some())
}

pub struct View<'a> {
    pub picture: &'a Rc<Picture>,
    /// Its place among the pictures.
    pub index: usize,
    pub focus: &'a Focus,
    pub subject: &'a Subject,
    pub send: Callback<Message>,
}

impl View<'_> {
    fn on_pointer(&self, message: fn(usize, usize) -> Message) -> Callback<MouseEvent> {
        let picture = self.picture.clone();
        let index = self.index;
        let send = self.send.clone();
        Callback::from(move |event| {
            cell_under(&picture, &event).into_iter().for_each(|cell| send.emit(message(index, cell)))
        })
    }

    fn on_key(&self) -> Callback<KeyboardEvent> {
        let send = self.send.clone();
        let index = self.index;
        Callback::from(move |event: KeyboardEvent| {
            let step = |step| Message::Step(index, step);
            send.emit(match event.key().as_str() {
                _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return,
                "ArrowLeft" => step([-1, 0]),
                "ArrowRight" => step([1, 0]),
                "ArrowUp" => step([0, -1]),
                "ArrowDown" => step([0, 1]),
                "Enter" | " " => Message::Enter(index),
                "Escape" => return send.emit(Message::Clear),
                _ => return,
            });
            event.prevent_default();
        })
    }

    /// Only Tab points on arrival. A tap that did so would count as the second, and turn its lane off.
    fn on_focus(&self) -> Callback<FocusEvent> {
        let send = self.send.clone();
        let message = Message::Arrive(self.index);
        Callback::from(move |event: FocusEvent| {
            if event.target_dyn_into::<Element>().is_some_and(|it| it.matches(":focus-visible") == Ok(true)) {
                send.emit(message);
            }
        })
    }

    pub fn draw(&self) -> Html {
        let Self { picture, focus, .. } = *self;
        let tint = |(operand, d): &(u8, String)| html! { <g class={self.subject.palette.operand(*operand).name()}>{ path("tint", d) }</g> };
        let mut layers: Vec<Html> = picture.tints.iter().map(tint).collect();
        layers.extend([
            path("light margins", &picture.margins(&focus.same)),
            ink(picture),
            path("light linked", &picture.outline(&focus.linked)),
            path("light wires", &picture.wires_at(&focus.same)),
            path("light same", &picture.outline(&focus.same)),
        ]);
        let Picture { width, height, grid, .. } = &**picture;
        html! {
            <svg width={width.to_string()} height={height.to_string()} viewBox={format!("0 0 {width} {height}")}
                font-size={CELL_FONT.to_string()} tabindex="0" role="application" aria-label={grid.title.clone()}
                onmousemove={self.on_pointer(Message::Point)} onclick={self.on_pointer(Message::Press)}
                onkeydown={self.on_key()} onfocusin={self.on_focus()}>
                <g aria-hidden="true">{ for layers }</g>
            </svg>
        }
    }
}
