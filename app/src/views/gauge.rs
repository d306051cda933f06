//! Tells a component how wide it is.

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

#[derive(Default)]
pub struct Gauge {
    /// The element whose width is observed. It has no height, so adding rows does not trigger the observer.
    node: NodeRef,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
}

impl Gauge {
    pub fn view(&self) -> Html {
        html! { <div class="gauge" ref={&self.node} /> }
    }

    /// In pixels, or 0 while it is not on show.
    pub fn width(&self) -> i32 {
        self.node.cast::<Element>().map_or(0, |gauge| gauge.client_width())
    }

    /// Call this once the view is drawn. Later calls do nothing.
    pub fn watch(&mut self, resized: Callback<()>) {
        let Some(gauge) = self.node.cast::<Element>().filter(|_| self.observer.is_none()) else { return };
        let resized = Closure::<dyn Fn()>::new(move || resized.emit(()));
        if let Ok(observer) = ResizeObserver::new(resized.as_ref().unchecked_ref()) {
            observer.observe(&gauge);
            self.observer = Some((observer, resized));
        }
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        self.observer.iter().for_each(|(observer, _)| observer.disconnect());
    }
}
