//! Reads metadata from YAML, with the types that LLVM gives its scalars.

use super::print::spell;
use super::{MAX_DEPTH, Node};
use crate::sorting::CompactSort;
use crate::syntax::lexical;
use alloc::{borrow::Cow, format, string::String, vec::Vec};
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

type Result<T> = core::result::Result<T, (usize, String)>;

pub(super) fn parse(text: &str, is_pal: bool) -> Result<Node<'static>> {
    let text = as_strict_yaml(text);
    let mut reader = Reader { parser: Parser::new_from_str(&text), line: 0, is_pal };
    loop {
        match reader.next()? {
            Event::StreamStart | Event::DocumentStart(_) => {}
            Event::StreamEnd => return Ok(Node::Map(Vec::new())),
            event => return reader.node(event, 0),
        }
    }
}

/// The block is still assembly, so it has the comments of that. LLVM also lets a `[…]` or `{…}` go on at any indentation.
fn as_strict_yaml(text: &str) -> String {
    let mut strict = String::with_capacity(text.len());
    let mut start = 0;
    // How many brackets are open, and the widest line of the block so far.
    let mut depth = 0usize;
    let mut widest = 0;
    while start < text.len() {
        let end = lexical::statement_end(text, start).unwrap_or(text.len());
        let mut rest = &text[start..end];
        if depth > 0 {
            strict.extend(core::iter::repeat_n(' ', widest));
        } else {
            widest = widest.max(rest.len().min(2 * MAX_DEPTH));
        }
        // After one unclosed quote all others are escaped, and seeking the end of each would take quadratic time.
        let mut has_open_quote = false;
        while let Some(at) = rest.find(['"', '\'', '/', '[', ']', '{', '}']) {
            let length = match rest.as_bytes()[at..] {
                [b'/', b'*', ..] => rest[at..].find("*/").map_or(rest.len() - at, |close| close + 2),
                [b'"', ..] if !has_open_quote => lexical::quoted_length(&rest.as_bytes()[at..]).unwrap_or(1),
                [b'\'', ..] => rest[at + 1..].find('\'').map_or(1, |close| close + 2),
                _ => 1,
            };
            let (before, token) = rest[..at + length].split_at(at);
            has_open_quote |= token == "\"";
            depth = (depth + usize::from(matches!(token, "[" | "{"))).saturating_sub(matches!(token, "]" | "}").into());
            strict.push_str(before);
            strict.extend(token.chars().filter(|&c| c == '\n' || !token.starts_with("/*")));
            rest = &rest[at + length..];
        }
        strict.extend([rest.trim_end(), "\n"]);
        start = lexical::line_end(text, end) + 1;
    }
    strict
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    line: usize,
    is_pal: bool,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<Event<'a>> {
        let Some(next) = self.parser.next() else { return Ok(Event::StreamEnd) };
        let (event, span) =
            next.map_err(|it| (it.marker().line(), format!("the metadata is not YAML: {}", it.info())))?;
        self.line = span.start.line();
        Ok(event)
    }

    fn node(&mut self, event: Event<'a>, depth: usize) -> Result<Node<'static>> {
        match event {
            _ if depth > MAX_DEPTH => Err((self.line, format!("the metadata passes the limit of {MAX_DEPTH} levels"))),
            // LLVM reads a missing value as an empty list.
            Event::Scalar(text, ScalarStyle::Plain, _, None) if text.is_empty() => Ok(Node::Array(Vec::new())),
            Event::Scalar(text, _, _, tag) => {
                let tag = tag.as_ref().map(|tag| tag.suffix.as_str());
                scalar(&text, tag).ok_or_else(|| (self.line, format!("`{text}` is no `!{}`", tag.unwrap_or_default())))
            }
            Event::SequenceStart(..) => {
                let mut elements = Vec::new();
                loop {
                    match self.next()? {
                        Event::SequenceEnd => return Ok(Node::Array(elements)),
                        event => elements.push(self.node(event, depth + 1)?),
                    }
                }
            }
            Event::MappingStart(..) => self.map(depth),
            _ => Err((self.line, "the metadata cannot have an alias".into())),
        }
    }

    fn map(&mut self, depth: usize) -> Result<Node<'static>> {
        let line = self.line;
        let mut pairs = Vec::new();
        loop {
            let key = match self.next()? {
                Event::MappingEnd => break,
                // PAL's registers have their names after their numbers.
                Event::Scalar(text, ..) if self.is_pal && text.starts_with("0x") => {
                    plain(String::from(text.split(' ').next().unwrap_or_default()))
                }
                Event::Scalar(text, ..) => plain(text.into_owned()),
                _ => return Err((self.line, "a key of the metadata must be a word or a number".into())),
            };
            let event = self.next()?;
            pairs.push((key, self.node(event, depth + 1)?));
        }
        sorted(pairs).map_err(|message| (line, message))
    }
}

/// A map, with its keys in LLVM's order.
pub(super) fn sorted<'a>(mut pairs: Vec<(Node<'a>, Node<'a>)>) -> core::result::Result<Node<'a>, String> {
    if !pairs.is_sorted_by(|a, b| a.0 < b.0) {
        pairs.compact_sort_by(|a, b| a.0.cmp(&b.0));
        if let Some(both) = pairs.windows(2).find(|both| both[0].0 == both[1].0) {
            return Err(format!("this map has the key `{}` twice", spell(&both[0].0).0));
        }
    }
    Ok(Node::Map(pairs))
}

fn scalar(text: &str, tag: Option<&str>) -> Option<Node<'static>> {
    match (tag, plain(String::from(text))) {
        (Some("str"), _) => Some(Node::String(String::from(text).into())),
        (Some("nil"), _) => Some(Node::Nil),
        (Some("float"), _) => float(text),
        (Some("int"), node @ (Node::Negative(_) | Node::Unsigned(_))) | (Some("bool"), node @ Node::Bool(_)) => {
            Some(node)
        }
        (Some(_), _) => None,
        (None, node) => Some(node),
    }
}

/// LLVM takes the first type that fits, with quotes or without.
pub(super) fn plain<'a>(source: impl Into<Cow<'a, str>>) -> Node<'a> {
    let source = source.into();
    let text = &*source;
    let negative = || 0i64.checked_sub_unsigned(integer(text.strip_prefix('-')?)?).map(Node::Negative);
    let typed = integer(text).map(Node::Unsigned).or_else(negative).or_else(|| text.parse().ok().map(Node::Bool));
    typed.or_else(|| float(text)).unwrap_or(Node::String(source))
}

fn integer(text: &str) -> Option<u64> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', ..] => (&text[2..], 2),
        [b'0', b'o', ..] => (&text[2..], 8),
        [b'0', ..] => (text, 8),
        _ => (text, 10),
    };
    u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

fn float<'a>(text: &str) -> Option<Node<'a>> {
    let value = if text.is_empty() { 0.0 } else { text.trim_start().parse::<f64>().ok()? };
    Some(Node::Float(value.to_bits()))
}
