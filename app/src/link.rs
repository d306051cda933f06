//! The explorer's state as the fragment of a link: `v=1&mcpu=gfx1100&src=s_endpgm`.
//!
//! Links are kept for ever, so a key never changes its meaning, and unknown keys are passed over. Reading never fails:
//! a damaged link yields what could be read, and says what could not.

use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::{Engine, alphabet::URL_SAFE};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::fmt;

/// The format that this release writes. A link without `v` has format 1.
const VERSION: u32 = 1;

/// The most that all the compressed texts of a link may open to.
const MAX_TEXT: usize = 16 << 20;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b':');

/// The keys and values of a link. `Display` gives the fragment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    pairs: Vec<(String, String)>,
    /// What was damaged, in sentences.
    pub problems: Vec<String>,
}

impl Link {
    /// Reads a fragment, with or without its `#`. Compressed text in `z` becomes `src`, and in `filez`, `filesrc`.
    pub fn parse(fragment: &str) -> Self {
        let mut link = Self::default();
        let mut has_text = false;
        let mut room = MAX_TEXT;
        for pair in fragment.trim_start_matches('#').split('&').filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            // Skip any text after the first: it would be ignored, and inflating it could use up the size limit.
            if matches!(key, "z" | "src") && std::mem::replace(&mut has_text, true) {
                continue;
            }
            let (key, (bytes, problem)) = match key {
                "z" => ("src", inflate(value, &mut room)),
                "filez" => ("filesrc", inflate(value, &mut room)),
                _ => (key, unescape(value)),
            };
            let text = String::from_utf8_lossy(&bytes);
            let problem = problem.or((text.as_bytes() != bytes).then_some("is not valid UTF-8"));
            if let Some(problem) = problem.filter(|_| link.problems.len() < 3) {
                let part = match key {
                    "src" => "text",
                    "filesrc" => "included file",
                    _ => "option",
                };
                link.problems.push(format!("The link's {part} {problem}. This is what could be read."));
            }
            link.pairs.push((key.into(), text.into()));
        }
        if link.get("v").is_some_and(|version| version.parse() != Ok(VERSION)) {
            link.problems.push("The link has a format that this release does not know. Parts may be missing.".into());
        }
        link
    }

    /// The value of `key`, unless it is absent or empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str()).filter(|value| !value.is_empty())
    }

    /// The name and the text of each included file.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let files = self.pairs.windows(2).filter(|pairs| pairs[0].0 == "file" && pairs[1].0 == "filesrc");
        files.map(|pairs| (pairs[0].1.as_str(), pairs[1].1.as_str()))
    }

    /// Adds `key`, unless `value` is empty.
    #[must_use]
    pub fn with(mut self, key: &str, value: &str) -> Self {
        if !value.is_empty() {
            self.pairs.push((key.into(), value.into()));
        }
        self
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v={VERSION}")?;
        for (key, value) in self.pairs.iter().filter(|pair| pair.0 != "v") {
            write!(f, "&{key}={}", utf8_percent_encode(value, ESCAPED))?;
        }
        Ok(())
    }
}

type Decoded = (Vec<u8>, Option<&'static str>);

/// Undoes percent-encoding. A `+` stays itself, since `mattr=+xnack` is typed by hand.
fn unescape(value: &str) -> Decoded {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let is_broken = !value.split('%').skip(1).all(is_escape);
    (percent_decode_str(value).collect(), is_broken.then_some("has a broken % escape"))
}

/// Undoes URL-safe base64, then zlib. Its checksum shows a link that was cut or changed.
fn inflate(value: &str, room: &mut usize) -> Decoded {
    const BASE64: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));
    let digits = value.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
    // A link may be cut anywhere, and one digit alone holds no whole byte.
    let packed = BASE64.decode(&value[..digits - usize::from(digits % 4 == 1)]).unwrap_or_default();
    let result = decompress_to_vec_zlib_with_limit(&packed, *room);
    *room = room.saturating_sub(result.as_ref().map_or_else(|error| error.output.len(), Vec::len));
    match result {
        Ok(bytes) => (bytes, None),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => (Vec::new(), Some("is over the limit of 16 MiB")),
        Err(mut error) => {
            // On failure the buffer still ends in unwritten zeros, which are not text.
            error.output.truncate(error.output.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
            (error.output, Some("is cut off or damaged"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Python's `urlsafe_b64encode(zlib.compress(b"s_nop 1\ns_nop 2\ns_endpgm\n"))`.
    const PACKED: &str = "eJwrjs_LL1Aw5CoG00ZAOjUvpSA9lwsAbacITQ==";

    #[test]
    fn a_link_reads_back() {
        let link = Link::default().with("mattr", "+xnack,-real-true16").with("src", "a & b = 100%\n\t; é#");
        let read = Link::parse(&format!("#{link}"));
        assert_eq!((read.get("mattr"), read.get("src")), (link.get("mattr"), link.get("src")));
        assert!(read.problems.is_empty());
    }

    #[test]
    fn a_link_typed_by_hand_needs_no_version_and_keeps_its_plus() {
        let link = Link::parse("#mcpu=gfx1100&mattr=+wavefrontsize64&later=1");
        assert_eq!((link.get("mattr"), link.problems.len()), (Some("+wavefrontsize64"), 0));
    }

    #[test]
    fn only_the_first_text_is_unpacked() {
        let link = Link::parse(&format!("z={PACKED}&z={PACKED}&z=damaged&src=s_nop"));
        assert_eq!(link, Link::parse(&format!("z={PACKED}")));
    }

    #[test]
    fn included_files_follow_their_names() {
        let link = Link::parse(&format!("src=a&file=one.inc&filesrc=N%3D1&file=two.inc&filez={PACKED}&file=lost"));
        assert_eq!(link.files().collect::<Vec<_>>(), [("one.inc", "N=1"), ("two.inc", "s_nop 1\ns_nop 2\ns_endpgm\n")]);
    }

    #[test]
    fn compressed_texts_share_one_limit() {
        let mut room = 40;
        assert_eq!(inflate(PACKED, &mut room).1, None);
        assert!(inflate(PACKED, &mut room).1.unwrap().contains("limit"));
    }

    #[test]
    fn damage_is_named_and_the_rest_is_read() {
        assert_eq!(Link::parse(&format!("z={PACKED}")).get("src"), Some("s_nop 1\ns_nop 2\ns_endpgm\n"));
        for (fragment, start, problem) in [
            (format!("z={}", &PACKED[..20]), "s_nop 1\n", "cut off"),
            (format!("z={}", &PACKED[..21]), "s_nop 1\n", "cut off"),
            (format!("z={}!{}", &PACKED[..22], &PACKED[22..]), "s_nop 1\n", "cut off"),
            ("src=s_nop%200%2".into(), "s_nop 0", "broken %"),
            ("src=s_nop%FF".into(), "s_nop", "UTF-8"),
            ("v=2&src=s_nop".into(), "s_nop", "format"),
        ] {
            let link = Link::parse(&fragment);
            assert!(link.get("src").unwrap().starts_with(start), "{link:?}");
            assert!(link.problems[0].contains(problem), "{link:?}");
        }
    }
}
