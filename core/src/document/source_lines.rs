//! The source line of each instruction: from DWARF, from `.loc`, or from the comments of `llvm-objdump -l`.

use super::Document;
use crate::analysis::align::{Keys, align};
use crate::analysis::{Analysis, SourceLine, demangle};
use crate::codec::Instruction;
use crate::formats::Object;
use crate::formats::object::LineTables;
use crate::pace;
use alloc::{format, string::String, vec, vec::Vec};
use core::cell::RefCell;
use hashbrown::HashMap;

/// Longer lines of source are cut.
const LONGEST_TEXT: usize = 200;

/// Finds the source lines of the functions of one document.
#[derive(Default)]
pub struct SourceMap {
    tables: Vec<LineTables>,
    /// The paths that `.file` has given numbers.
    files: HashMap<u32, String>,
    /// The lines of each source file that was asked for.
    texts: RefCell<HashMap<String, Vec<String>>>,
    /// Why an object's DWARF cannot be used.
    pub problems: Vec<String>,
}

/// The source lines of one function.
#[derive(Clone, Debug, Default)]
pub struct SourceLines(Vec<(usize, Vec<SourceLine>)>);

impl SourceLines {
    /// The line of an instruction, and then that of each inlined call around it.
    pub fn of(&self, index: usize) -> &[SourceLine] {
        self.0[..self.0.partition_point(|run| run.0 <= index)].last().map_or(&[], |run| &run.1)
    }

    /// Those lines, if they are not those of the last instruction that had any.
    pub fn starting_at(&self, index: usize) -> Option<&[SourceLine]> {
        let (own, earlier) = self.0[..self.0.partition_point(|run| run.0 <= index)].split_last()?;
        let before = earlier.iter().rfind(|run| !run.1.is_empty()).map(|run| SourceLine::describe(&run.1));
        (own.0 == index && !own.1.is_empty() && before != Some(SourceLine::describe(&own.1))).then_some(&own.1)
    }

    fn set(&mut self, index: usize, lines: Vec<SourceLine>) {
        if self.of(index) != lines {
            self.0.push((index, lines));
        }
    }
}

impl SourceLine {
    /// The name of its file, without the folder.
    pub fn file_name(&self) -> &str {
        self.file.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Says where a line is, and the calls that it is inlined at: `math.h:7 ← gemm.c:20 ← 31`.
    pub fn describe(lines: &[Self]) -> String {
        let place = |(index, line): (usize, &Self)| match index > 0 && lines[index - 1].file_name() == line.file_name()
        {
            true => format!("{}", line.line),
            false => format!("{}:{}", line.file_name(), line.line),
        };
        Vec::from_iter(lines.iter().enumerate().map(place)).join(" ← ")
    }
}

impl SourceMap {
    /// `objects` are those that the document's code came from, if any.
    pub fn new(document: &Document, objects: &[&Object]) -> Self {
        let mut map = Self::default();
        for object in objects {
            match LineTables::read(object) {
                Ok(tables) => map.tables.extend(tables),
                Err(error) => map.problems.push(format!("There are no source lines for {}: {error}", object.title())),
            }
        }
        map.read_files(document);
        map
    }

    /// Follows a change of the document's text.
    pub fn read_files(&mut self, document: &Document) {
        let text = document.text();
        self.files = text.match_indices(".file").filter_map(|(at, _)| file(text[at..].lines().next()?)).collect();
    }

    /// The source lines of a function of `document`.
    pub fn lines(&self, document: &Document, analysis: &Analysis) -> SourceLines {
        pace::finish(self.lines_paced(document, analysis))
    }

    /// As [`lines`](Self::lines), [in slices](pace).
    pub async fn lines_paced(&self, document: &Document, analysis: &Analysis) -> SourceLines {
        let mut lines = match self.in_dwarf(analysis).await {
            Some(lines) => lines,
            None => self.in_text(document, analysis).await,
        };
        let mut texts = self.texts.borrow_mut();
        for line in lines.0.iter_mut().flat_map(|run| &mut run.1) {
            line.function = line.function.as_deref().map(demangle);
            // Only the name counts, so that no file can have another folder's files shown.
            let all = texts.entry_ref(line.file_name()).or_insert_with(|| {
                let options = document.options();
                let found = options.includes.as_ref().and_then(|it| it.read(line.file_name(), &options.name).ok()?);
                let cut = |line: &str| line.trim().chars().take(LONGEST_TEXT).collect();
                found.map(|(_, text)| text.lines().map(cut).collect()).unwrap_or_default()
            });
            line.text = (line.line as usize).checked_sub(1).and_then(|index| all.get(index)).cloned();
        }
        lines
    }

    /// The listing may have been edited, so its instructions are lined up with the object's. New ones have no line.
    async fn in_dwarf(&self, analysis: &Analysis) -> Option<SourceLines> {
        let name = &analysis.report.summary.name;
        let (tables, (mut address, mut bytes)) = self.tables.iter().find_map(|it| Some((it, it.function(name)?)))?;
        let steps = &analysis.graph.steps.all;
        let target = steps.first()?.instruction.target();
        let mut keys = Keys::default();
        // An edit changes the offsets of branches.
        let mut key = |it: &Instruction| keys.of(&it.bytes()[if it.branch_offset().is_some() { 2 } else { 0 }..]);
        let mut original = (Vec::new(), Vec::new());
        while bytes.len() >= 4 {
            pace::step(original.0.len()).await;
            let instruction = Instruction::decode(target, bytes);
            original.extend([(address, key(&instruction))]);
            address = address.wrapping_add(instruction.bytes().len() as u64);
            bytes = &bytes[instruction.bytes().len()..];
        }
        let own = Vec::from_iter(steps.iter().map(|step| key(&step.instruction)));
        let mut lines = SourceLines::default();
        for (index, partner) in align(&own, &original.1).into_iter().enumerate() {
            pace::step(index).await;
            lines.set(index, partner.map(|partner| tables.lines(original.0[partner])).unwrap_or_default());
        }
        Some(lines)
    }

    async fn in_text(&self, document: &Document, analysis: &Analysis) -> SourceLines {
        let mut lines = SourceLines::default();
        let Some(first) = document.line_of_step(analysis, 0) else { return lines };
        // The function's first `.loc` lies between its first instruction and the code before that.
        let before = document.items_on(first).start.checked_sub(1).and_then(|index| document.item(index));
        let mut next = before.map_or(0, |item| item.line() + 1);
        for index in 0..analysis.pressure.len() {
            pace::step(index).await;
            let line = document.line_of_step(analysis, index).unwrap_or(next);
            let marks = (next..line).rev().map(|line| document.line(line).trim());
            marks
                .filter_map(|text| self.loc(text).or_else(|| comment(text)))
                .take(1)
                .for_each(|found| lines.set(index, found));
            next = next.max(line);
        }
        lines
    }

    /// `.loc 1 7 3 ; math.h:7:3 @[ gemm.c:20:9 ]`, where only the comment tells of inlined calls.
    fn loc(&self, text: &str) -> Option<Vec<SourceLine>> {
        let mut words = text.split_whitespace();
        words.next().filter(|&word| word == ".loc")?;
        let mut number = || words.next()?.parse::<u32>().ok();
        let file = number()?;
        let line = number()?;
        let file = self.files.get(&file).cloned().unwrap_or_else(|| format!("file {file}"));
        let own = SourceLine { file, line, column: number().unwrap_or(0), ..SourceLine::default() };
        let calls = text.split("@[").skip(1).filter_map(|call| place(call.trim_matches([' ', ']'])));
        Some(if line == 0 { Vec::new() } else { [own].into_iter().chain(calls).collect() })
    }
}

/// `.file 1 "folder" "name"`, or with the name alone.
fn file(text: &str) -> Option<(u32, String)> {
    let mut parts = text.strip_prefix(".file")?.split('"');
    let number = parts.next()?.trim().parse().ok()?;
    Some(match Vec::from_iter(parts.step_by(2).take(2))[..] {
        [folder, name] if !text.contains(" source ") || text.matches('"').count() > 4 => {
            (number, if name.starts_with('/') || folder.is_empty() { name.into() } else { format!("{folder}/{name}") })
        }
        [name, ..] => (number, name.into()),
        [] => return None,
    })
}

/// `; /work/gemm.c:20`.
fn comment(text: &str) -> Option<Vec<SourceLine>> {
    let found = place(text.strip_prefix("; ")?)?;
    (found.file.contains(['/', '\\']) && (found.file.starts_with('/') || !found.file.contains(' ')))
        .then(|| vec![found])
}

/// `file:line` or `file:line:column`.
fn place(text: &str) -> Option<SourceLine> {
    let split =
        |text: &'_ str| text.rsplit_once(':').and_then(|(rest, number)| Some((rest.len(), number.parse().ok()?)));
    let (end, last) = split(text)?;
    let (end, line, column) = split(&text[..end]).map_or((end, last, 0), |(end, line)| (end, line, last));
    Some(SourceLine { file: text[..end].into(), line, column, ..SourceLine::default() })
}
