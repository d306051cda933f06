//! Parts of a page that depend on the generation. Without JavaScript all of them show, each under its generations' names. With
//! it, `www/src/site/generation.js` hides those whose `data-on` lacks the reader's choice.

use wavebits_core::Generation;
use wavebits_core::reference::generation_slug;

/// The attribute that limits an element to some generations.
pub fn data_on(generations: impl IntoIterator<Item = Generation>) -> String {
    format!("data-on=\"{}\"", Vec::from_iter(generations.into_iter().map(generation_slug)).join(" "))
}

/// Such as `GCN 1 to CDNA 2, RDNA 1`.
pub fn names(generations: &[Generation]) -> String {
    let follows = |a: &Generation, b: &Generation| Generation::all().find(|next| next > a) == Some(*b);
    let run = |run: &[Generation]| match run {
        [first, _, .., last] => format!("{} to {}", first.name(), last.name()),
        few => Vec::from_iter(few.iter().map(|it| it.name())).join(", "),
    };
    Vec::from_iter(generations.chunk_by(follows).map(run)).join(", ")
}

/// Each distinct value with its generations, that of the newest first.
pub fn distinct<T: PartialEq>(values: impl IntoIterator<Item = (Generation, T)>) -> Vec<(Vec<Generation>, T)> {
    let mut groups = Vec::<(Vec<Generation>, T)>::new();
    for (generation, value) in values {
        match groups.iter_mut().find(|group| group.1 == value) {
            Some(group) => group.0.push(generation),
            None => groups.push((vec![generation], value)),
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.0.last().copied()));
    groups
}

/// Draws each distinct value once, for its newest generation. Empty HTML is left out, and so is a `heading` with nothing
/// under it. The heading is its anchor and its text.
pub fn section<T: PartialEq>(
    heading: Option<(&str, &str)>,
    values: impl IntoIterator<Item = (Generation, T)>,
    draw: impl Fn(&T, Generation) -> String,
) -> String {
    let groups = distinct(values);
    let mut html = String::new();
    let mut shown = Vec::new();
    for (generations, value) in &groups {
        let body = draw(value, generations[generations.len() - 1]);
        if body.is_empty() {
            continue;
        }
        shown.extend(generations);
        html += &match groups.len() {
            1 => body,
            _ => format!(
                "<div {}><p class=\"which\">{}</p>\n{body}</div>\n",
                data_on(generations.clone()),
                names(generations)
            ),
        };
    }
    shown.sort();
    match heading.filter(|_| !html.is_empty()) {
        Some((id, text)) => format!("<section {}><h2 id=\"{id}\">{text}</h2>\n{html}</section>\n", data_on(shown)),
        None => html,
    }
}

/// The same, for values that are HTML already.
pub fn of_html(heading: Option<(&str, &str)>, values: impl IntoIterator<Item = (Generation, String)>) -> String {
    section(heading, values, |html, _| html.clone())
}

/// Tells the script which generations a page has something for. For any other it shows everything.
pub fn title(name: &str, generations: impl IntoIterator<Item = Generation>) -> String {
    format!("<h1 {}>{name}</h1>\n", data_on(generations).replace("data-on", "data-has"))
}

/// Sentences that are only for readers whose generation the page lacks.
pub fn absences(sentences: impl IntoIterator<Item = (Generation, String)>) -> String {
    let paragraph = |(generations, rest): (Vec<Generation>, String)| {
        format!(
            "<p class=\"absent\" {}><b>Not on {}.</b> {rest}</p>\n",
            data_on(generations.clone()),
            names(&generations)
        )
    };
    distinct(sentences).into_iter().map(paragraph).collect()
}

#[test]
fn equal_parts_are_drawn_once_and_the_newest_comes_first() {
    let values =
        Generation::all().zip(["a", "a", "a", "b", "a", ""]).map(|(generation, text)| (generation, text.into()));
    assert_eq!(
        of_html(Some(("x", "X")), values),
        "<section data-on=\"gcn1 gcn2 gcn3 gcn5 cdna1\"><h2 id=\"x\">X</h2>\n\
         <div data-on=\"gcn1 gcn2 gcn3 cdna1\"><p class=\"which\">GCN 1 to GCN 3, CDNA 1</p>\na</div>\n\
         <div data-on=\"gcn5\"><p class=\"which\">GCN 5</p>\nb</div>\n</section>\n"
    );
}
