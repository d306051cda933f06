//! The 32-bit registers of a wave, runs of them, and sets of them.

use core::{array, fmt, iter, ops};

/// A group of registers that go by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RegisterFile {
    /// `v0` to `v1023`.
    Vgpr,
    /// `a0` to `a255`.
    Agpr,
    /// `s0` and up.
    Sgpr,
    /// `ttmp0` to `ttmp15`.
    Ttmp,
    /// Those with names of their own, such as `vcc_lo` and `scc`.
    Special,
}

/// Each file, its prefix and its size. A register's index counts through them in this order.
const FILES: [(RegisterFile, &str, u16); 5] = [
    (RegisterFile::Vgpr, "v", 1024),
    (RegisterFile::Agpr, "a", 256),
    (RegisterFile::Sgpr, "s", 128),
    (RegisterFile::Ttmp, "ttmp", 16),
    (RegisterFile::Special, "", (2 * PAIRS.len() + SINGLES.len()) as u16),
];

/// The special registers: first those with a low and a high half.
const PAIRS: [&str; 6] = ["vcc", "exec", "flat_scratch", "xnack_mask", "tba", "tma"];
const SINGLES: [&str; 3] = ["m0", "scc", "mode"];

/// The index of each file's first register.
const STARTS: [u16; FILES.len()] = {
    let mut starts = [0; FILES.len()];
    let mut file = 1;
    while file < FILES.len() {
        starts[file] = starts[file - 1] + FILES[file - 1].2;
        file += 1;
    }
    starts
};

impl RegisterFile {
    const fn start(self) -> u16 {
        STARTS[self as usize]
    }

    const fn end(self) -> u16 {
        self.start() + FILES[self as usize].2
    }
}

/// One 32-bit register. `Display` gives its name, such as `v4` or `vcc_lo`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(u16);

impl Register {
    /// The low half of VCC, which is all of it in wave32.
    pub const VCC_LO: Self = Self::special(0);
    /// The high half of VCC.
    pub const VCC_HI: Self = Self::special(1);
    /// The low half of EXEC, which is all of it in wave32.
    pub const EXEC_LO: Self = Self::special(2);
    /// The high half of EXEC.
    pub const EXEC_HI: Self = Self::special(3);
    pub(crate) const FLAT_SCRATCH_LO: Self = Self::special(4);
    pub(super) const XNACK_MASK_LO: Self = Self::special(6);
    pub(super) const TBA_LO: Self = Self::special(8);
    pub(super) const TMA_LO: Self = Self::special(10);
    /// M0.
    pub const M0: Self = Self::special(12);
    /// The scalar condition code.
    pub const SCC: Self = Self::special(13);
    /// The hardware register MODE.
    pub const MODE: Self = Self::special(14);

    const fn special(number: u16) -> Self {
        Self(RegisterFile::Special.start() + number)
    }

    /// [`number`](Self::number), for a constant that is a special register.
    pub(crate) const fn number_among_specials(self) -> usize {
        (self.0 - RegisterFile::Special.start()) as usize
    }

    /// `None` if the file has no such register on any processor.
    pub fn new(file: RegisterFile, number: u32) -> Option<Self> {
        (number < FILES[file as usize].2.into()).then(|| Self(file.start() + number as u16))
    }

    /// Finds a register by the name that `Display` gives.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let (stem, half) = name.strip_suffix("_hi").map_or((name.strip_suffix("_lo"), 0), |stem| (Some(stem), 1));
        let pair = PAIRS.iter().position(|&pair| Some(pair) == stem).map(|pair| 2 * pair + half);
        let single = || Some(2 * PAIRS.len() + SINGLES.iter().position(|&single| single == name)?);
        let numbered = |&(file, prefix, _): &(_, &str, _)| {
            Self::new(file, name.strip_prefix(prefix).filter(|_| !prefix.is_empty())?.parse().ok()?)
        };
        pair.or_else(single).map(|number| Self::special(number as u16)).or_else(|| FILES.iter().find_map(numbered))
    }

    /// The file that it is in.
    pub fn file(self) -> RegisterFile {
        FILES.iter().map(|row| row.0).find(|file| self.0 < file.end()).unwrap_or(RegisterFile::Special)
    }

    /// Its number in its file: 4 for `v4`.
    pub fn number(self) -> u32 {
        (self.0 - self.file().start()).into()
    }

    /// The index after the last register that a run from this one can have.
    fn limit(self) -> u16 {
        match self.file() {
            RegisterFile::Special if self < Self::M0 => (self.0 | 1) + 1,
            RegisterFile::Special => self.0 + 1,
            file => file.end(),
        }
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.number() as usize;
        match self.file() {
            RegisterFile::Special if *self < Self::M0 => {
                write!(f, "{}_{}", PAIRS[number / 2], ["lo", "hi"][number % 2])
            }
            RegisterFile::Special => f.write_str(SINGLES[number - 2 * PAIRS.len()]),
            file => write!(f, "{}{number}", FILES[file as usize].1),
        }
    }
}

/// Registers that follow one another in a file, or none. `Display` gives `v4`, `v[4:7]` or `vcc`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RegisterRange {
    start: u16,
    end: u16,
}

impl RegisterRange {
    /// `count` registers from `first`, or as many as there are.
    pub fn new(first: Register, count: u32) -> Self {
        match count.min((first.limit() - first.0).into()) as u16 {
            0 => Self::default(),
            count => Self { start: first.0, end: first.0 + count },
        }
    }

    /// The lowest.
    pub fn first(self) -> Option<Register> {
        self.iter().next()
    }

    /// How many there are.
    pub fn len(self) -> u32 {
        (self.end - self.start).into()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Lowest first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Register> + Clone {
        (self.start..self.end).map(Register)
    }

    /// Whether the two share a register.
    pub fn overlaps(self, other: Self) -> bool {
        self.start.max(other.start) < self.end.min(other.end)
    }

    /// `count` registers from its register number `skipped`. They may reach past its end.
    pub(crate) fn part(self, skipped: u32, count: u32) -> Self {
        let all = self.first().map(|first| Self::new(first, skipped + count)).unwrap_or_default();
        all.iter().nth(skipped as usize).map(|first| Self::new(first, count)).unwrap_or_default()
    }
}

impl From<Register> for RegisterRange {
    fn from(register: Register) -> Self {
        Self::new(register, 1)
    }
}

impl fmt::Display for RegisterRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.first() else { return Ok(()) };
        match first.file() {
            _ if self.len() == 1 => first.fmt(f),
            RegisterFile::Special => f.write_str(PAIRS[first.number() as usize / 2]),
            file => write!(f, "{}[{}:{}]", FILES[file as usize].1, first.number(), first.number() + self.len() - 1),
        }
    }
}

const WORDS: usize = (RegisterFile::Special.end() as usize).div_ceil(64);

/// Any registers, as a bit for each. `|`, `&` and `-` combine sets, and `Display` lists the runs in one.
///
/// ```
/// use wavebits_core::{Instruction, RegisterSet, Target};
///
/// // Liveness, from the end of `v_add_f32 v0, v1, v2` to its start.
/// let add = Instruction::decode(Target::new("gfx1030", "")?, &[0x01, 0x05, 0x00, 0x06]);
/// let after: RegisterSet = add.writes();
/// let before = (after - add.writes()) | add.reads();
/// assert_eq!(before.to_string(), "v[1:2], exec_lo, mode");
/// # Ok::<(), wavebits_core::TargetError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RegisterSet([u64; WORDS]);

impl RegisterSet {
    /// Adds a register, or a range of them.
    pub fn insert(&mut self, registers: impl Into<RegisterRange>) {
        for Register(index) in registers.into().iter() {
            self.0[usize::from(index / 64)] |= 1 << (index % 64);
        }
    }

    /// Takes out a register, or a range of them.
    pub fn remove(&mut self, registers: impl Into<RegisterRange>) {
        for Register(index) in registers.into().iter() {
            self.0[usize::from(index / 64)] &= !(1 << (index % 64));
        }
    }

    /// How many of its registers are in a file of VGPRs, AGPRs or SGPRs, each of which fills whole words.
    pub(crate) fn count(&self, file: RegisterFile) -> u32 {
        let words = &self.0[usize::from(file.start() / 64)..usize::from(file.end() / 64)];
        words.iter().filter(|&&word| word != 0).map(|word| word.count_ones()).sum()
    }

    /// It without its VGPRs and AGPRs.
    pub(crate) fn scalars(mut self) -> Self {
        self.0[..usize::from(RegisterFile::Sgpr.start() / 64)].fill(0);
        self
    }

    /// Whether `register` is in it.
    pub fn contains(&self, register: Register) -> bool {
        self.0[usize::from(register.0 / 64)] >> (register.0 % 64) & 1 == 1
    }

    /// Whether it has any of `registers`.
    pub fn overlaps(&self, registers: RegisterRange) -> bool {
        registers.iter().any(|register| self.contains(register))
    }

    /// Whether it has no register.
    pub fn is_empty(&self) -> bool {
        self.0 == [0; WORDS]
    }

    /// Its registers, by file and then by number.
    pub fn iter(&self) -> impl Iterator<Item = Register> + Clone + use<> {
        self.0.into_iter().zip((0..).step_by(64)).flat_map(|(mut word, base): (u64, u16)| {
            iter::from_fn(move || {
                let lowest = (word != 0).then(|| word.trailing_zeros() as u16)?;
                word &= word - 1;
                Some(Register(base + lowest))
            })
        })
    }

    /// Its longest runs, in the same order.
    pub fn ranges(&self) -> impl Iterator<Item = RegisterRange> + use<> {
        let mut rest = self.iter().peekable();
        iter::from_fn(move || {
            let first = rest.next()?;
            let mut range = RegisterRange::from(first);
            while rest.next_if(|next| next.0 == range.end && next.0 < first.limit()).is_some() {
                range.end += 1;
            }
            Some(range)
        })
    }

    /// Its highest register in `file`.
    pub fn highest(&self, file: RegisterFile) -> Option<Register> {
        self.iter().filter(|register| register.file() == file).last()
    }
}

/// The union of registers, or of ranges of them.
impl<Part: Into<RegisterRange>> FromIterator<Part> for RegisterSet {
    fn from_iter<Parts: IntoIterator<Item = Part>>(parts: Parts) -> Self {
        let mut set = Self::default();
        parts.into_iter().for_each(|part| set.insert(part));
        set
    }
}

impl ops::BitOr for RegisterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl ops::BitAnd for RegisterSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl ops::Sub for RegisterSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl fmt::Display for RegisterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ranges().enumerate().try_for_each(|(at, range)| write!(f, "{}{range}", if at == 0 { "" } else { ", " }))
    }
}

/// Names say more than indices and bits.
macro_rules! debug_as_display {
    ($($name:ty),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "`{self}`")
            }
        }
    )*};
}

debug_as_display!(Register, RegisterRange, RegisterSet);
