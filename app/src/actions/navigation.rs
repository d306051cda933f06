//! Where the cursor can jump: to a line, an address, a label, a branch's target or a problem.

use crate::state::{Effect, Selection, Session, parse_address};
use crate::wording::count;
use wavebits_core::document::Item;

impl Session {
    pub(super) fn go_to(&mut self, line: usize, row: usize) {
        self.selection = Selection::at(line);
        self.row = row;
        self.typing = false;
        self.point(None);
        self.effects.push(Effect::Select(self.selection));
        self.inspect();
    }

    /// Goes to a line's number, a label or an address, or says why it cannot.
    pub fn go_to_place(&mut self, place: &str) -> Result<(), String> {
        if self.backlog.is_some() {
            let place = place.to_owned();
            self.when_read_unless_edited(move |session| {
                session.go_to_place(&place).unwrap_or_else(|why| session.tell(why))
            });
            self.go_on();
            return Ok(());
        }
        let (line, row) = self.find_place(place.trim().trim_end_matches(':'))?;
        self.go_to(line, row);
        Ok(())
    }

    fn find_place(&self, place: &str) -> Result<(usize, usize), String> {
        // A number with a leading zero is an address, as the margin shows them.
        if let Some(number) = place.parse::<usize>().ok().filter(|_| !place.starts_with(['0', '+'])) {
            let lines = self.document.line_count();
            return if number <= lines {
                Ok((number - 1, 0))
            } else {
                Err(format!("The text has {}.", count(lines, "line")))
            };
        }
        if let Some(label) = self.document.symbols().iter().find(|label| label.name == place) {
            return Ok((self.document.line_of_symbol(label), 0));
        }
        let address = parse_address(place).ok_or("That is not a line's number, an address or a label of this text.")?;
        let item = self.document.item_at(address).ok_or_else(|| format!("No code or data lies at {address:#x}."))?;
        Ok(self.place_of(item))
    }

    fn place_of(&self, item: Item<'_>) -> (usize, usize) {
        (item.line(), item.index() - self.document.items_on(item.line()).start)
    }

    pub(super) fn toggle_fold(&mut self, line: usize) {
        match self.unfolded.iter().position(|&other| other == line) {
            Some(index) => _ = self.unfolded.swap_remove(index),
            None => self.unfolded.push(line),
        }
        self.go_to(line, 0);
    }

    pub(super) fn follow(&mut self, line: usize) {
        let inspected = self.subject().filter(|subject| subject.line == line).map(|subject| subject.item);
        let mut items =
            inspected.into_iter().chain(self.document.items_on(line)).filter_map(|at| self.document.item(at));
        let branch = items.find(|item| item.instruction().is_some_and(|it| it.branch_offset().is_some()));
        let Some(branch) = branch else { return self.tell("This line has no branch to follow.".into()) };
        let Some(to) = branch.destination_line() else {
            let why = match branch.branch_target() {
                Some(_) => "The branch leads outside the code.",
                None => "The branch's label has no address in this text.",
            };
            return self.tell(why.into());
        };
        let row = branch.destination().map_or(0, |item| self.place_of(item).1);
        self.trail.push(self.place_of(branch));
        self.go_to(to, row);
        self.effects.push(Effect::Focus);
    }

    pub(super) fn go_back(&mut self) {
        if let Some((line, row)) = self.trail.pop() {
            self.go_to(line, row);
            self.effects.push(Effect::Focus);
        }
    }

    pub(super) fn next_problem(&mut self) {
        let next = |line| self.document.next_problem(line).into_iter().chain(self.findings.next(line)).min();
        if let Some(line) = next(self.line() + 1).or_else(|| next(0)) {
            self.go_to(line, 0);
        }
    }
}
