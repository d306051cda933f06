//! Draws the diagram as a standalone picture, for PDFs and slides.

mod lanes;

use super::{Cell, Colour, Palette, dwords, format_colours, layout};
use crate::codec::Status;
use crate::explain::{Explanation, Field};
use crate::formats::printable;
use crate::syntax::Level;
use alloc::{format, string::String, vec::Vec};

const MARGIN: u32 = 12;
const COLUMN: u32 = 20;
const WIDTH: u32 = 32 * COLUMN;
const RULER: u32 = 14;
/// The height of a cell's name, of its bits, and of its meaning.
const BAND: u32 = 22;

/// The page's light theme.
pub(crate) const INK: &str = "#1b2028";
pub(crate) const MUTED: &str = "#555e6b";
pub(crate) const FRAME: &str = "#828489";

fn tone(colour: Colour) -> &'static str {
    const OPERANDS: [&str; 7] = ["#1650b0", "#11622f", "#7230b8", "#754d00", "#005e6b", "#a11d66", "#4c5c00"];
    match colour {
        Colour::Opcode => "#a3320f",
        Colour::Operand(index) => OPERANDS[usize::from(index) % OPERANDS.len()],
        Colour::Stray => "#b91c1c",
        Colour::Encoding | Colour::Neutral | Colour::Unused => "#474f5b",
    }
}

/// XML has no way to write most control characters, or U+FFFE and U+FFFF.
pub(crate) fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// An SVG picture of instructions or formats, one below another. It has no script, style sheet or outside reference.
///
/// ```
/// use wavebits_core::explain::diagram::Svg;
/// use wavebits_core::explain::Explanation;
/// use wavebits_core::{Instruction, Target};
///
/// let instruction = Instruction::decode(Target::new("gfx900", "")?, &[0x00, 0x00, 0x81, 0xbf]);
/// let mut svg = Svg::default();
/// svg.add_instruction(&Explanation::new(&instruction, 0, None), "gfx900");
/// assert!(svg.finish().contains(">s_endpgm<"));
/// # Ok::<(), wavebits_core::TargetError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Svg {
    title: String,
    body: String,
    /// Where the next thing goes, below the top margin.
    y: u32,
}

impl Svg {
    /// Adds an instruction: its text, its bits and its notes. `target` names the processor under the text.
    pub fn add_instruction(&mut self, explanation: &Explanation, target: &str) {
        let palette = Palette::new(&explanation.tokens);
        let mut runs = Vec::new();
        for token in &explanation.tokens {
            runs.push((token.text.as_str(), palette.token(token).map_or(INK, tone)));
        }
        self.begin(&explanation.text);
        self.paragraph(&runs, 15);

        let status = if explanation.status == Status::Ok { "" } else { explanation.status.name() };
        let size = format!("{} byte{}", explanation.size, if explanation.size == 1 { "" } else { "s" });
        let dwords = dwords(&explanation.bytes);
        let mut tags = Vec::from([target, &explanation.format, &size, &dwords, status]);
        tags.retain(|tag| !tag.is_empty());
        self.paragraph(&[(&tags.join(" · "), MUTED)], 11);

        let colours: Vec<_> = explanation.fields.iter().map(|field| palette.field(field)).collect();
        self.rows(&explanation.fields, &colours, false);
        for note in &explanation.notes {
            let colour = if note.level == Level::Error { tone(Colour::Stray) } else { MUTED };
            self.paragraph(&[(&note.message.replace('`', ""), colour)], 11);
        }
    }

    /// Adds a format, in which only the fixed bits have values.
    pub fn add_format(&mut self, name: &str, fields: &[Field]) {
        self.begin(name);
        self.paragraph(&[(name, INK)], 15);
        self.rows(fields, &format_colours(fields), true);
    }

    /// The whole file.
    pub fn finish(self) -> String {
        let width = WIDTH + 2 * MARGIN;
        let height = self.y + 2 * MARGIN;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"'JetBrains Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace\">\n\
             <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
             <g transform=\"translate({MARGIN} {MARGIN})\" text-anchor=\"middle\">\n{}</g>\n</svg>\n",
            escape(&self.title),
            self.body
        )
    }

    fn begin(&mut self, title: &str) {
        if self.body.is_empty() {
            self.title = title.into();
        } else {
            self.y += 20;
        }
    }

    /// Sets runs of coloured text, and breaks them into lines.
    fn paragraph(&mut self, runs: &[(&str, &str)], size: u32) {
        // No common monospaced type is wider than 0.61 em.
        let room = (WIDTH * 100 / (size * 61)) as usize;
        let mut lines = Vec::new();
        let mut line = String::new();
        let mut used = 0;
        for &(text, colour) in runs {
            let characters: Vec<char> = printable(text).chars().collect();
            for word in characters.split_inclusive(|&character| character == ' ').flat_map(|word| word.chunks(room)) {
                if used + word.len() > room {
                    lines.push(core::mem::take(&mut line));
                    used = 0;
                }
                line += &format!("<tspan fill=\"{colour}\">{}</tspan>", escape(&String::from_iter(word)));
                used += word.len();
            }
        }
        for line in lines.into_iter().chain([line]) {
            let y = self.y + size;
            self.body += &format!(
                "<text y=\"{y}\" font-size=\"{size}\" text-anchor=\"start\" xml:space=\"preserve\">{line}</text>\n"
            );
            self.y += size * 3 / 2;
        }
    }

    fn text(&mut self, x: u32, y: u32, size: u32, colour: &str, more: &str, text: &str) {
        self.body += &format!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{colour}\"{more}>{}</text>\n",
            escape(text)
        );
    }

    fn rows(&mut self, fields: &[Field], colours: &[Colour], blank: bool) {
        self.y += 4;
        for row in layout(fields, 32) {
            let upright = row.cells.iter().filter(|cell| cell.sideways).map(|cell| fields[cell.field].name.len());
            let name_height = BAND.max(upright.max().unwrap_or(0) as u32 * 11 / 2 + 8);
            let height = name_height + if blank { BAND } else { 2 * BAND };
            for cell in &row.cells {
                self.cell(cell, fields[cell.field].name, colours[cell.field], [name_height, height], blank);
            }
            self.y += RULER + height + 6;
        }
    }

    fn cell(&mut self, cell: &Cell, name: &str, colour: Colour, [name_height, height]: [u32; 2], blank: bool) {
        const BOLD: &str = " font-weight=\"bold\"";
        let centre_of = |bit: u32| (31 - bit % 32) * COLUMN + COLUMN / 2;
        let left = centre_of(cell.hi) - COLUMN / 2;
        let top = self.y + RULER;
        let width = cell.width() * COLUMN;
        let middle = left + width / 2;
        let tone = tone(colour);
        let is_plain = matches!(colour, Colour::Neutral | Colour::Unused);
        let tint = if is_plain { "0" } else { "0.09" };
        self.body += &format!(
            "<rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" fill=\"{tone}\" fill-opacity=\"{tint}\" stroke=\"{FRAME}\"/>\n"
        );
        for bit in (cell.lo..=cell.hi).rev() {
            if bit == cell.lo || bit == cell.hi && cell.shows_hi() {
                self.text(centre_of(bit), top - 4, 9, MUTED, "", &format!("{bit}"));
            }
            if !blank || colour == Colour::Encoding {
                let is_set = cell.value >> (bit - cell.lo) & 1 == 1;
                let (ink, weight, digit) = if is_set { (INK, BOLD, "1") } else { (MUTED, "", "0") };
                self.text(centre_of(bit), top + name_height + 15, 13, ink, weight, digit);
            }
        }
        let weight = if is_plain { "" } else { BOLD };
        let y = top + name_height / 2 + 2;
        if cell.sideways {
            self.text(middle, y + 3, 9, tone, &format!("{weight} transform=\"rotate(-90 {middle} {y})\""), name);
        } else {
            self.text(middle, y + 2, 11, tone, weight, name);
        }
        if !blank {
            self.text(middle, top + height - 8, 11, tone, "", &cell.caption);
        }
    }
}

#[test]
fn markup_and_control_characters_stay_text() {
    let mut svg = Svg::default();
    svg.add_instruction(&Explanation::data(&[1], 0, "</text><script>&\u{1b}\u{ffff}".into()), "<b>");
    let svg = svg.finish();
    assert!(svg.contains("&lt;/text&gt;&lt;script&gt;&amp;") && svg.contains("&lt;b&gt;"), "{svg}");
    assert!(!svg.contains("<script") && !svg.contains(['\u{1b}', '\u{ffff}']), "{svg}");
}
