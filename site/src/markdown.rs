//! Renders a page of the manual. Two kinds of fenced block come alive, and still read as code in the repository:
//!
//! - `asm mcpu=gfx1100 editable` becomes a `<wavebits-instruction>` with those attributes.
//! - `html live` is shown as code, and then as what it makes.

use crate::html::{TABLE_BOX, escape};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, html::push_html};

pub struct Page {
    /// The first heading.
    pub title: String,
    pub html: String,
}

/// The anchor that GitHub gives a heading, so that links work in both places.
fn anchor(heading: &str, taken: &[String]) -> String {
    let kept =
        heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-");
    let numbered = (1..).map(|number| format!("{kept}-{number}"));
    [kept.clone()].into_iter().chain(numbered).find(|anchor| !taken.contains(anchor)).unwrap_or_default()
}

fn plain(events: &[Event<'_>]) -> String {
    let text = |event| if let &Event::Text(ref text) | &Event::Code(ref text) = event { text.as_ref() } else { "" };
    events.iter().map(text).collect()
}

fn block(info: &str, text: &str) -> String {
    let code = format!("<pre tabindex=\"0\"><code>{}</code></pre>\n", escape(text));
    match info.split_whitespace().collect::<Vec<_>>()[..] {
        ["html", "live"] => code + text,
        ["asm", ref words @ ..] if !words.is_empty() => {
            let attribute = |word: &&str| {
                let (name, value) = word.split_once('=').unwrap_or((word, ""));
                format!(" {}=\"{}\"", escape(name), escape(value))
            };
            let attributes: String = words.iter().map(attribute).collect();
            format!("<wavebits-instruction{attributes}>{}</wavebits-instruction>\n", escape(text.trim_end()))
        }
        _ => code,
    }
}

/// `address` says where each link leads on the site, if anywhere.
pub fn render(text: &str, address: &dyn Fn(&str) -> Option<String>) -> Page {
    let mut parser = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let mut events = Vec::new();
    let mut anchors = Vec::new();
    let mut title = None;
    let mut is_linked = true;
    let mut heading_start = 0;
    while let Some(mut event) = parser.next() {
        match &mut event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let inside: Vec<_> = parser.by_ref().take_while(|event| !matches!(event, Event::End(_))).collect();
                let info = if let CodeBlockKind::Fenced(info) = &*kind { info.as_ref() } else { "" };
                event = Event::Html(block(info, &plain(&inside)).into());
            }
            Event::Start(Tag::Heading { .. }) => heading_start = events.len(),
            Event::End(TagEnd::Heading(_)) => {
                let heading = plain(&events[heading_start..]);
                anchors.push(anchor(&heading, &anchors));
                if let Event::Start(Tag::Heading { id, .. }) = &mut events[heading_start] {
                    *id = anchors.last().cloned().map(Into::into);
                }
                title.get_or_insert(heading);
            }
            Event::Start(Tag::Image { dest_url, .. }) => *dest_url = address(dest_url).unwrap_or_default().into(),
            Event::Start(Tag::Link { dest_url, .. }) => {
                let found = address(dest_url);
                is_linked = found.is_some();
                let Some(found) = found else { continue };
                *dest_url = found.into();
            }
            Event::End(TagEnd::Link) if !is_linked => continue,
            Event::Start(Tag::Table(_)) => events.push(Event::Html(TABLE_BOX.into())),
            Event::End(TagEnd::Table) => events.push(std::mem::replace(&mut event, Event::Html("</div>\n".into()))),
            _ => {}
        }
        events.push(event);
    }
    let mut html = String::new();
    push_html(&mut html, events.into_iter());
    // A column's alignment would be a `style`, which a strict Content-Security-Policy refuses.
    Page { title: title.unwrap_or_default(), html: html.replace(" style=\"text-align: ", " class=\"") }
}

#[test]
fn headings_get_anchors_and_marked_blocks_become_widgets() {
    let text = "# A `b`, c\n## A b c\n```asm mcpu=gfx900 editable\ns_nop 1<<2\n```\n```asm\ns_nop 0\n```\n[x](y)";
    let page = render(text, &|_| None);
    assert_eq!(page.title, "A b, c");
    for expected in [
        "<h1 id=\"a-b-c\">",
        "<h2 id=\"a-b-c-1\">",
        "<wavebits-instruction mcpu=\"gfx900\" editable=\"\">s_nop 1&lt;&lt;2</wavebits-instruction>",
        "<code>s_nop 0\n</code>",
        "<p>x</p>",
    ] {
        assert!(page.html.contains(expected), "{}", page.html);
    }
}
