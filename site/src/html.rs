//! Small pieces of HTML. Arguments named `text` are escaped, and the others are HTML already.

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn code(text: &str) -> String {
    format!("<code>{}</code>", escape(text))
}

/// Sets the `quoted` parts of a sentence as code.
pub fn prose(text: &str) -> String {
    prose_with(text, code)
}

/// The same, where `quoted` gives the HTML of each quoted part.
pub fn prose_with(text: &str, quoted: impl Fn(&str) -> String) -> String {
    text.split('`').enumerate().map(|(index, part)| if index % 2 == 1 { quoted(part) } else { escape(part) }).collect()
}

pub fn link(address: &str, content: &str) -> String {
    format!("<a href=\"{}\">{content}</a>", escape(address))
}

/// A wide table scrolls in its box, which the keyboard can reach.
pub const TABLE_BOX: &str = "<div class=\"table\" tabindex=\"0\">";

pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let head: String = headings.iter().map(|heading| format!("<th>{heading}</th>")).collect();
    let row = |cells: Vec<String>| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"));
    let body: String = rows.into_iter().map(row).collect();
    format!("{TABLE_BOX}<table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>\n")
}
