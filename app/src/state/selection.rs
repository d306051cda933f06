//! The editor's selection.

use std::{fmt, ops::Range};

/// Lines and the editor's columns, both from 0. `Display` counts from 1, as editors do: `3:1-4:10`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    pub anchor: (usize, usize),
    pub head: (usize, usize),
}

impl Selection {
    pub fn at(line: usize) -> Self {
        Self { anchor: (line, 0), head: (line, 0) }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let place = |text: &str| {
            let (line, column) = text.split_once(':').unwrap_or((text, "1"));
            let number = |text: &str| Some(text.parse::<usize>().ok()?.checked_sub(1)?.min(1 << 30));
            Some((number(line)?, number(column)?))
        };
        let (anchor, head) = text.split_once('-').unwrap_or((text, text));
        Some(Self { anchor: place(anchor)?, head: place(head)? })
    }

    pub fn numbers(self) -> [usize; 4] {
        [self.anchor.0, self.anchor.1, self.head.0, self.head.1]
    }

    /// The lines that it has characters in, if they are several.
    pub fn lines(self) -> Option<Range<usize>> {
        let start = self.anchor.min(self.head);
        let end = self.anchor.max(self.head);
        Some(start.0..end.0 + usize::from(end.1 > 0)).filter(|lines| lines.len() > 1)
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.anchor != self.head {
            write!(f, "{}:{}-", self.anchor.0 + 1, self.anchor.1 + 1)?;
        }
        write!(f, "{}:{}", self.head.0 + 1, self.head.1 + 1)
    }
}
