//! The editor's code beside another build.

use super::dispatch::Dispatch;
use super::elements::{code, paragraph, row, shape, table, tag, text};
use super::events::input_value;
use super::menu::{Choice, labelled};
use crate::state::{Action, BuildAction, Builds, Found, Session};
use crate::wording::count;
use wavebits_core::analysis::{Change, DiffRow, Shown};
use yew::prelude::*;

/// How many rows are drawn from the stop on show.
const MOST_ROWS: usize = 200;
/// How many rows stand above the stop.
const LEAD: usize = 3;

fn act(action: BuildAction) -> Action {
    Action::Builds(action)
}

fn objects(session: &Session) -> Vec<Choice> {
    let Some(other) = &session.builds.other else { return Vec::new() };
    let choice = |index: usize| Choice {
        current: index == other.chosen,
        ..Choice::new(other.objects[index].title(), "", act(BuildAction::ChooseObject(index)))
    };
    (0..other.objects.len()).map(choice).collect()
}

fn kernels(session: &Session) -> Vec<Choice> {
    let choice = |(index, found): (usize, &Found)| Choice {
        current: index == session.builds.shown().0,
        ..Choice::new(found.difference.title(), count(found.stops.len(), "change"), act(BuildAction::GoTo(index, 0)))
    };
    session.builds.differences().iter().enumerate().map(choice).collect()
}

/// The ways to give the other build.
fn input(builds: &Builds, dispatch: &Dispatch) -> Vec<Html> {
    let other = builds.other.as_ref();
    let platform = dispatch.0.platform.clone();
    let onchange = Callback::from(move |event| platform.read_files(&event, true));
    let mut ways = vec![
        html! { <label class="open small">{ "Open a second file" }<input class="unseen" type="file" {onchange} /></label> },
        dispatch.button("small", "Keep a copy of this text", act(BuildAction::KeepCopy)),
    ];
    if let Some(other) = other.filter(|other| other.objects.len() > 1) {
        ways.push(labelled("Code for", other.objects[other.chosen].title(), "", dispatch.lazily(objects), dispatch));
    }
    let value = AttrValue::Rc(builds.text.clone());
    let oninput = dispatch.maybe(|event: &InputEvent| Some(act(BuildAction::SetText(input_value(event)))));
    let rows = if other.is_some() { "1" } else { "6" };
    let field = html! { <textarea aria-label="The second text" placeholder="Or paste a second text" spellcheck="false" {rows} {value} {oninput} /> };
    vec![tag("div", "tags", ways), field]
}

/// An instruction, with the words that `other` lacks in their place marked.
fn side(shown: Option<&Shown>, other: Option<&Shown>, is_same: bool) -> Html {
    let mut theirs = other.into_iter().flat_map(|other| other.text.split_inclusive(' '));
    let words = shown.into_iter().flat_map(|shown| shown.text.split_inclusive(' '));
    let word = |word: &str| match theirs.next().map(str::trim) == Some(word.trim()) || is_same || other.is_none() {
        true => word.into(),
        false => Html::from_iter([text("mark", "", word.trim_end()), word[word.trim_end().len()..].into()]),
    };
    tag("td", "", vec![tag("code", "", words.map(word).collect())])
}

fn line(line: &DiffRow, is_current: bool, dispatch: &Dispatch) -> Html {
    let [before, after] = [line.before.as_ref(), line.after.as_ref()];
    let number = before.and_then(|shown| shown.at.line);
    let number = number.map(|number| dispatch.button("link", &number.to_string(), Action::GoTo(number - 1)));
    let (class, sign) = match line.change {
        Change::Same => ("same", ""),
        Change::Changed => ("changed", "≠"),
        Change::Removed => ("removed", "−"),
        Change::Added => ("added", "+"),
    };
    let is_same = line.change == Change::Same;
    let cells = vec![
        tag("td", "", Vec::from_iter(number)),
        side(before, after, is_same),
        text("td", "", sign),
        side(after, before, is_same),
    ];
    shape("tr", class, &[("aria-current", if is_current { "true" } else { "false" })], cells)
}

fn difference(found: &Found, stop: usize, name: &str, dispatch: &Dispatch) -> Vec<Html> {
    let difference = &found.difference;
    let mut parts = vec![match difference.change {
        Change::Removed => text("p", "note", &format!("It is only in the editor, and not in {name}.")),
        Change::Added => text("p", "note", &format!("It is only in {name}.")),
        _ => Html::default(),
    }];
    if !difference.figures.is_empty() {
        let figure = |it: &wavebits_core::analysis::Figure| {
            row(vec![
                text("th", "", &it.name),
                tag("td", "", vec![code(&it.before)]),
                tag("td", "", vec![code(&it.after)]),
            ])
        };
        parts.push(table(
            "changes",
            &["What differs", "The editor", name],
            difference.figures.iter().map(figure).collect(),
        ));
    }
    let Some(&(first, at)) = found.stops.get(stop) else { return parts };
    let mut rows = Vec::new();
    for (index, hunk) in difference.hunks.iter().enumerate().skip(first) {
        if rows.len() >= MOST_ROWS {
            break;
        }
        let start = if index == first { at.saturating_sub(LEAD) } else { 0 };
        if start == 0 && hunk.skipped > 0 {
            let gap = format!("{} the same", count(hunk.skipped, "instruction"));
            rows.push(row(vec![shape("td", "gap", &[("colspan", "4")], vec![gap.into()])]));
        }
        let lines = hunk.rows.iter().enumerate().skip(start).take(MOST_ROWS);
        rows.extend(lines.map(|(place, it)| line(it, (index, place) == (first, at), dispatch)));
    }
    parts.push(table("aligned", &["Line", "The editor", "±", name], rows));
    parts
}

pub fn view(session: &Session, dispatch: &Dispatch) -> Vec<Html> {
    let mut parts = input(&session.builds, dispatch);
    // Yew matches children from the last, so the field stands apart from what changes, and keeps the focus.
    parts.push(tag("div", "results", results(session, dispatch)));
    parts
}

fn results(session: &Session, dispatch: &Dispatch) -> Vec<Html> {
    let builds = &session.builds;
    let mut parts = Vec::new();
    let Some((other, compared)) = builds.other.as_ref().zip(builds.outcome.as_ref()) else { return parts };
    let name = if other.name.is_empty() { "the second text" } else { &other.name };
    for (document, name) in [(&session.document, "the editor"), (&other.document, name)] {
        let Some(problem) = document.missing_code() else { continue };
        let message = format!("Line {} of {name} gives no instruction: {}", problem.line + 1, problem.message);
        parts.push(paragraph("note warning", &message));
    }
    let outcome = match (compared.differences.len(), compared.pairs) {
        (0, _) => "Nothing differs".into(),
        (_, 1) => "The code differs".into(),
        (differing, all) => format!("{differing} of {all} differ"),
    };
    let (ignores, shows) = (builds.ignores_renaming, builds.shows_same);
    let options = vec![
        text("b", "", &outcome),
        dispatch.toggle("small", "Ignore renaming", ignores, act(BuildAction::IgnoreRenaming(!ignores))),
        dispatch.toggle("small", "Only differences", !shows, act(BuildAction::ShowSame(!shows))),
    ];
    parts.push(tag("div", "tags outcome", options));

    let (index, stop) = builds.shown();
    let Some(found) = compared.differences.get(index) else { return parts };
    let title = found.difference.title().into();
    let mut steps = vec![labelled("In", title, "Find a kernel", dispatch.lazily(kernels), dispatch)];
    steps.extend(
        (!found.stops.is_empty())
            .then(|| text("span", "muted", &format!("change {} of {}", stop + 1, found.stops.len()))),
    );
    for (label, place) in ["Previous", "Next"].into_iter().zip(builds.neighbours()) {
        let (to, stop) = place.unwrap_or((index, stop));
        steps.push(dispatch.button(
            if place.is_some() { "small" } else { "small muted" },
            label,
            act(BuildAction::GoTo(to, stop)),
        ));
    }
    parts.push(tag("div", "tags stepper", steps));
    parts.extend(difference(found, stop, name, dispatch));
    parts
}
