//! Every line of a listing that is more than the text of its bytes, in order.

use super::labels::{Label, Labels, Scope, Spot};
use super::scan::Scan;
use super::{Style, descriptors, directives, notes, references};
use crate::code::image::{Image, Region, RegionKind};
use crate::code::marks::Pragma;
use crate::code::section::{Placed, is_for_debugger};
use crate::formats::printable;
use crate::pace;
use crate::sorting::CompactSort;
use alloc::{string::String, string::ToString, vec::Vec};

/// The order of the lines at one spot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Section,
    /// What closes the bytes before.
    End,
    Alignment,
    Target,
    Symbol,
    Label,
    Keep,
    /// It stands for so many bytes, and has no line end.
    Bytes(usize),
}

pub(super) struct Entry {
    pub spot: Spot,
    pub rank: Rank,
    pub text: String,
}

pub(super) struct Plan<'a> {
    pub image: &'a Image,
    /// `None` for an editor, which shows the bytes itself.
    pub style: Option<Style>,
    pub scan: Scan,
    pub labels: Labels<'a>,
    pub placed: Placed,
    pub entries: Vec<Entry>,
    pub head: String,
    pub tail: String,
    /// Whether it has only code and descriptors, and nothing for a linker.
    pub is_excerpt: bool,
    /// Whether it stops before the bytes do. Up to there it has the lines of the whole, so that an editor can show it first.
    pub is_cut: bool,
    /// Why the listing cannot become a code object again.
    pub obstacle: Option<String>,
    /// The new labels that lines name.
    named: Vec<Label>,
}

impl<'a> Plan<'a> {
    pub async fn new(image: &'a Image, style: Option<Style>, max_lines: usize) -> Self {
        let scan = Scan::new(image, max_lines).await;
        let obstacle = image.linkage.obstacles.first().map(|(_, reason)| reason.clone());
        let mut plan = Self {
            image,
            style,
            labels: Labels::new(image),
            placed: image.placed_sections(),
            entries: Vec::new(),
            head: String::new(),
            tail: String::new(),
            is_excerpt: image.linkage.is_excerpt,
            is_cut: scan.end < image.bytes.len(),
            obstacle,
            scan,
            named: Vec::new(),
        };
        let defined = descriptors::add(&mut plan);
        notes::add(&mut plan);
        pace::pause().await;
        references::add(&mut plan, &defined);
        pace::pause().await;
        directives::add(&mut plan, &defined);
        pace::pause().await;
        plan.add_labels();
        plan.entries.compact_sort_by_key(|entry| (entry.spot, entry.rank));
        let excerpt = plan.obstacle.as_deref().map(|reason| Pragma::Excerpt(&printable(reason)).to_string());
        plan.head.extend(excerpt);
        if plan.is_cut {
            plan.tail = Pragma::Excerpt("the listing is cut short").to_string();
        }
        plan
    }

    pub fn add(&mut self, spot: Spot, rank: Rank, text: String) {
        self.entries.push(Entry { spot, rank, text });
    }

    /// The spot of a byte.
    pub fn spot(&self, offset: usize) -> Spot {
        Spot { offset, section: self.image.section_at(offset) }
    }

    /// Whether a section is there, with its symbols.
    pub fn has_section(&self, section: usize) -> bool {
        let own = &self.image.sections[section];
        let is_wanted = own.attributes.is_code() || !self.is_excerpt && !is_for_debugger(own.name());
        is_wanted && (own.start < self.scan.end || !self.is_cut)
    }

    pub fn has_region(&self, region: &Region) -> bool {
        region.start < self.scan.end && (region.kind == RegionKind::Descriptor || self.has_section(region.section))
    }

    /// Whether a label can stand for `offset` of `section`.
    pub fn can_name(&self, section: usize, offset: i64) -> bool {
        let bytes = self.image.bytes_of(section);
        let inside = bytes.start + offset.clamp(0, bytes.len() as i64) as usize;
        self.has_section(section) && (inside < self.scan.end || !self.is_cut)
    }

    /// Makes sure that the listing has a label.
    pub fn need(&mut self, label: Label) {
        self.named.push(label);
    }

    /// A label that the listing then has.
    pub fn spell(&mut self, label: Label) -> String {
        let mut text = String::new();
        self.need(label);
        self.labels.write(label, 0, &mut text);
        text
    }

    /// The label for `offset` of `section`, and how far from it that is.
    pub fn name(&mut self, section: usize, offset: i64, scope: Scope) -> (String, i64) {
        let (label, distance) = self.labels.find(&self.scan, section, offset, scope);
        (self.spell(label), distance)
    }

    fn add_labels(&mut self) {
        let mut named = core::mem::take(&mut self.named);
        named.compact_sort();
        named.dedup();
        for label in named {
            let (spot, rank) = match label {
                Label::Before(spot) => (spot, Rank::Label),
                Label::After(spot) => (spot, Rank::End),
                Label::Symbol(_) | Label::On(_) => continue,
            };
            let mut text = String::new();
            self.labels.write(label, 0, &mut text);
            self.add(spot, rank, text + ":\n");
        }
    }
}
