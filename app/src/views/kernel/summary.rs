//! Occupancy, resources, arguments and the registers at entry.

use super::pane::Pane;
use super::plot;
use crate::state::{Action, KernelAction, MOST_ARGUMENTS};
use crate::views::elements::{code, panel, paragraph, row, table, tag, terms, text};
use crate::views::field::Field;
use wavebits_core::analysis::Launch;
use yew::prelude::*;

fn set_size(size: Option<u32>) -> KernelAction {
    KernelAction::SetWorkgroupSize(size.map(|size| size.clamp(1, Launch::MAX_WORKGROUP_SIZE)))
}

fn set_lds(bytes: Option<u32>) -> KernelAction {
    KernelAction::SetDynamicLds(bytes.unwrap_or(0))
}

impl Pane<'_> {
    pub(super) fn summary(&self) -> Vec<Html> {
        let report = &self.current.analysis.report;
        let summary = &report.summary;
        let mut facts = Vec::from_iter(summary.facts().into_iter().map(|(name, fact)| (name, fact.into())));
        facts.push(("Mix", summary.mix.to_string().into()));
        let peak = vec![format!("{}, at ", report.pressure.describe()).into(), self.link(report.pressure.peak)];
        facts.push(("Most live", tag("span", "", peak)));
        facts.extend((summary.name != summary.demangled).then(|| ("Symbol", code(&summary.name))));
        let mut panels = vec![self.occupancy(), panel("panel resources", "Resources", vec![terms("terms", facts)])];

        if !report.entry.is_empty() {
            let names = Vec::from_iter(report.entry.iter().map(|value| value.registers.to_string()));
            let values = names.iter().zip(&report.entry).map(|(name, value)| (&**name, value.holds.as_str().into()));
            panels.push(panel("panel entry", "At entry", vec![terms("terms named", values.collect())]));
        }
        if !report.arguments.is_empty() {
            let rows = report.arguments.iter().enumerate().take(MOST_ARGUMENTS).map(|(index, argument)| {
                let cells = [
                    &format!("{:#x}", argument.offset),
                    &argument.size.to_string(),
                    &argument.title(index),
                    argument.describe(),
                ];
                row(cells.map(|cell| text("td", if argument.is_hidden() { "mono muted" } else { "mono" }, cell)).into())
            });
            let arguments = table("", &["Offset", "Bytes", "Name", "Type"], rows.collect());
            panels.push(panel("panel wide arguments", "Arguments", vec![arguments]));
        }
        panels
    }

    fn occupancy(&self) -> Html {
        let report = &self.current.analysis.report;
        let occupancy = &report.occupancy;
        let launch = self.session.kernel_pane.launch;
        let mut parts = vec![paragraph("verdict", &occupancy.describe())];
        parts.extend(occupancy.advice.iter().map(|advice| paragraph("advice", advice)));
        let plots = occupancy.curves.iter().filter(|curve| curve.is_of_interest());
        parts.push(tag(
            "div",
            "plots",
            plots.map(|curve| plot::occupancy(curve, occupancy.waves, occupancy.max_waves)).collect(),
        ));
        let field = |label: &'static str, value: Option<u32>, usual: u32, set: fn(Option<u32>) -> KernelAction| {
            let value = value.map(|value| value.to_string()).unwrap_or_default();
            let dispatch = self.dispatch.clone();
            let oncommit = move |typed: String| {
                dispatch.send(match typed.trim().parse() {
                    Err(_) if !typed.trim().is_empty() => Action::Tell(format!("{label} must be a whole number.")),
                    number => Action::Kernel(set(number.ok())),
                });
            };
            let input = html! { <Field {value} {label} hint={usual.to_string()} {oncommit} /> };
            tag("label", "", vec![label.into(), input])
        };
        let size = field("Workgroup size", launch.workgroup_size, report.summary.workgroup_size, set_size);
        let lds = field("Bytes of dynamic LDS", Some(launch.dynamic_lds).filter(|&bytes| bytes > 0), 0, set_lds);
        parts.push(tag("div", "launch", vec![size, lds]));
        panel("panel wide occupancy", "Occupancy", parts)
    }
}
