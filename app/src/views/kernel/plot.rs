//! The plots of the Kernel pane.

use crate::views::elements::shape;
use wavebits_core::analysis::{Curve, Registers};
use yew::prelude::*;

/// The left, the top, the width and the height of the area inside the axes.
const AREA: [u32; 4] = [30, 12, 240, 84];

fn x(amount: u32, most: u32) -> u32 {
    AREA[0] + (u64::from(amount.min(most)) * u64::from(AREA[2]) / u64::from(most.max(1))) as u32
}

fn y(amount: u32, most: u32) -> u32 {
    AREA[1] + AREA[3] - amount * AREA[3] / most.max(1)
}

fn label(class: &'static str, [x, y]: [u32; 2], text: String) -> Html {
    shape("text", class, &[("x", &x.to_string()), ("y", &y.to_string())], vec![text.into()])
}

fn path(class: &'static str, data: &str) -> Html {
    shape("path", class, &[("d", data)], Vec::new())
}

/// Axes from 0 to `most`, around `marks`.
fn plot(description: &str, unit: &str, most: [u32; 2], mut marks: Vec<Html>) -> Html {
    let [left, top, width, height] = AREA;
    let bottom = top + height;
    marks.extend([
        path("axis", &format!("M{left} {top}V{bottom}h{width}")),
        label("end", [left - 4, top + 4], most[1].to_string()),
        label("end", [left - 4, bottom + 3], "0".into()),
        label("end", [left + width, bottom + 13], most[0].to_string()),
        label("middle", [left + width / 2, bottom + 13], unit.into()),
    ]);
    shape("svg", "plot", &[("viewBox", "0 0 280 114"), ("role", "img"), ("aria-label", description)], marks)
}

/// A dot, with its figure on the side that has room.
fn mark([x, y]: [u32; 2], text: String) -> [Html; 2] {
    let is_left = x < AREA[0] + AREA[2] * 2 / 3;
    let place = [if is_left { x + 6 } else { x - 6 }, y - 4];
    [path("dot", &format!("M{x} {y}h0")), label(if is_left { "here" } else { "here end" }, place, text)]
}

pub fn occupancy(curve: &Curve, waves: u32, max_waves: u32) -> Html {
    let most = curve.steps.last().map_or(1, |step| step.0);
    let mut line = format!("M{} {}", x(0, most), y(curve.steps.first().map_or(0, |step| step.1), max_waves));
    let mut marks = Vec::new();
    let mut from = 0;
    for &(amount, waves) in &curve.steps {
        let [left, right, top] = [x(from, most), x(amount, most), y(waves, max_waves)];
        line += &format!("V{top}H{right}");
        let title =
            shape("title", "", &[], vec![format!("Up to {amount} {}: {waves} waves", curve.resource.unit()).into()]);
        marks.push(shape("path", "area", &[("d", &format!("M{left} {top}H{right}V{}H{left}z", y(0, 1)))], vec![title]));
        from = amount;
    }
    marks.push(path("line", &line));
    marks.extend(mark([x(curve.amount, most), y(waves, max_waves)], format!("{waves} at {}", curve.amount)));
    let description = format!("Waves by {}: {}", curve.resource.unit(), curve.describe());
    plot(&description, curve.resource.unit(), [most, max_waves], marks)
}

/// Each column shows the most of its instructions, and has the index of that one in `data-step`.
pub fn pressure(pressure: &[Registers], here: usize) -> Html {
    let count = pressure.len() as u32;
    let most = pressure.iter().map(|live| live.vectors()).max().unwrap_or(0);
    let width = pressure.len().div_ceil(AREA[2] as usize / 2).max(1);
    let mut line = format!("M{} {}", AREA[0], y(0, 1));
    let mut marks = Vec::new();
    for (start, column) in (0..).step_by(width).zip(pressure.chunks(width)) {
        let peak = (0..column.len()).rev().max_by_key(|&at| column[at].vectors()).unwrap_or(0);
        let [left, right] = [start, start + column.len()].map(|step| x(step as u32, count));
        line += &format!("V{}H{right}", y(column[peak].vectors(), most));
        let outline = format!("M{left} {}H{right}v{}H{left}z", AREA[1], AREA[3]);
        marks.push(shape("path", "column", &[("d", &outline), ("data-step", &(start + peak).to_string())], Vec::new()));
    }
    marks.splice(0..0, [path("area", &format!("{line}V{}z", y(0, 1))), path("line", &line)]);
    if let Some(live) = pressure.get(here).map(|live| live.vectors()) {
        marks.extend(mark([x(2 * here as u32 + 1, 2 * count), y(live, most)], live.to_string()));
    }
    plot(&format!("Live vector registers along the code, at most {most}"), "instructions", [count, most], marks)
}
