//! Draws one explanation: the text, a bit diagram, a table of the fields, and the facts and notes below.

use super::{INDENT, facts, tags};
use anstyle::{AnsiColor, Style};
use std::io::{self, Write};
use wavebits_core::explain::diagram::{self, Cell, Colour, Palette, Row, dwords};
use wavebits_core::explain::{Explanation, Field, Token, tsflags::Layout};
use wavebits_core::formats::printable;
use wavebits_core::{Level, Status};

/// Characters for each bit, with the border on its left.
pub const BIT_WIDTH: usize = 3;

fn style(colour: Colour) -> Style {
    use AnsiColor::{Blue, BrightBlue, BrightGreen, Cyan, Green, Magenta, Red, Yellow};
    const OPERANDS: [AnsiColor; diagram::OPERAND_COLOURS as usize] =
        [Green, Cyan, Magenta, Yellow, Blue, BrightGreen, BrightBlue];
    match colour {
        Colour::Opcode => Style::new().bold(),
        Colour::Operand(index) => OPERANDS[usize::from(index) % OPERANDS.len()].on_default(),
        Colour::Unused => Style::new().dimmed(),
        Colour::Stray => Red.on_default().bold(),
        _ => Style::new(),
    }
}

pub struct Page<'a> {
    explanation: &'a Explanation,
    palette: Palette,
    colours: bool,
}

impl<'a> Page<'a> {
    pub fn new(explanation: &'a Explanation, colours: bool) -> Self {
        Self { explanation, palette: Palette::new(&explanation.tokens), colours }
    }

    fn paint(&self, style: Style, text: &str) -> String {
        let text = printable(text);
        if self.colours { format!("{style}{text}{style:#}") } else { text.into() }
    }

    pub fn write(&self, columns: u32, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
        let explanation = self.explanation;
        let paint = |token: &Token| self.paint(self.palette.token(token).map_or(Style::new(), style), &token.text);
        let text: String = explanation.tokens.iter().map(paint).collect();
        writeln!(
            out,
            "{:04x}  {text}    {}  ({})",
            explanation.address,
            dwords(&explanation.bytes),
            tags(explanation)
        )?;
        if explanation.status == Status::Data && explanation.read_as.is_none() {
            return self.write_notes(out);
        }
        if !explanation.summary.is_empty() {
            writeln!(out, "{INDENT}{}", printable(&explanation.summary))?;
        }
        for row in diagram::layout(&explanation.fields, columns) {
            self.write_row(&row, out)?;
        }
        let longest =
            |field: &Field| field.parts.iter().map(|part| part.name.len() + 2).fold(field.name.len(), usize::max);
        let width = explanation.fields.iter().map(longest).max().unwrap_or(0);
        // In the order of the diagram: dword by dword, from the high bits down.
        for field in explanation.fields.chunk_by(|a, b| a.lo / 32 == b.lo / 32).flat_map(|dword| dword.iter().rev()) {
            self.write_field(field, self.palette.field(field), "", width, out)?;
            field
                .parts
                .iter()
                .try_for_each(|part| self.write_field(part, self.palette.field(field), INDENT, width, out))?;
        }
        if explanation.read_as.is_none() {
            writeln!(out)?;
            facts::write(explanation, layout, out)?;
        }
        self.write_notes(out)?;
        writeln!(out)
    }

    fn write_row(&self, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        let margin = format!("{INDENT}{}", " ".repeat(row.gap as usize * BIT_WIDTH));
        let width = |cell: &Cell| cell.width() as usize * BIT_WIDTH - 1;
        let mut line = |[left, middle, right]: [&str; 3], content: &dyn Fn(&Cell) -> String| {
            let cells: Vec<String> = row.cells.iter().map(content).collect();
            writeln!(out, "{}", format!("{margin}{left}{}{right}", cells.join(middle)).trim_end())
        };
        let boxed = |cell: &Cell, text: &str| {
            let colour = self.palette.field(&self.explanation.fields[cell.field]);
            self.paint(style(colour), &format!("{text:^0$.0$}", width(cell)))
        };
        let ruler = |cell: &Cell| match cell.width() {
            1 => format!("{:2}", cell.lo % 100),
            _ if !cell.shows_hi() => format!("{:5}", cell.lo),
            _ => format!("{:<1$}{2}", cell.hi, width(cell) - cell.lo.to_string().len(), cell.lo),
        };
        let bits = |cell: &Cell| {
            (0..cell.width()).rev().map(|bit| format!("{:2}", cell.value >> bit & 1)).collect::<Vec<_>>().join(" ")
        };
        line([" "; 3], &|cell| self.paint(Style::new().dimmed(), &ruler(cell)))?;
        line(["┌", "┬", "┐"], &|cell| "─".repeat(width(cell)))?;
        line(["│"; 3], &|cell| boxed(cell, self.explanation.fields[cell.field].name))?;
        line(["│"; 3], &|cell| boxed(cell, &bits(cell)))?;
        line(["│"; 3], &|cell| boxed(cell, &cell.caption))?;
        line(["└", "┴", "┘"], &|cell| "─".repeat(width(cell)))
    }

    fn write_field(
        &self,
        field: &Field,
        colour: Colour,
        indent: &str,
        width: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let bits = field.bits();
        let name = self.paint(style(colour), &format!("{:width$}", format!("{indent}{}", field.name)));
        let value = if field.value < 10 { field.value.to_string() } else { format!("{:#x}", field.value) };
        let separator = if field.meaning.is_empty() || field.detail.is_empty() { "" } else { ": " };
        let meaning = format!("{}{separator}{}", field.meaning, field.detail);
        writeln!(out, "{}", format!("{INDENT}{bits:>7}  {name}  {value:>10}  {}", printable(&meaning)).trim_end())
    }

    fn write_notes(&self, out: &mut dyn Write) -> io::Result<()> {
        for note in &self.explanation.notes {
            let (name, colour) = match note.level {
                Level::Error => ("error", AnsiColor::Red),
                Level::Warning => ("warning", AnsiColor::Yellow),
                _ => ("note", AnsiColor::Cyan),
            };
            writeln!(
                out,
                "{INDENT}{} {}",
                self.paint(colour.on_default().bold(), &format!("{name:11}")),
                printable(&note.message)
            )?;
        }
        Ok(())
    }
}
