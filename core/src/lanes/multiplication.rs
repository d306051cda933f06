//! What an MFMA, SMFMAC, WMMA or SWMMAC instruction multiplies, once its modifiers apply.

use super::arrangement::Arrangement;
use super::{Element, Layout, Matrix, wave_size};
use crate::codec::Instruction;
use crate::isa::{Family, HAS_GFX940_INSTS, MatrixRow, OpName, OpcodeTrait};
use crate::operand::Operands;

/// D = A × B + C, for each of some blocks.
///
/// ```
/// use wavebits_core::document::Document;
/// use wavebits_core::lanes::{Matrix, Multiplication, Position};
///
/// let target = wavebits_core::Target::new("gfx942", "")?;
/// let document = Document::new("v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], 0", target.into());
/// let product = Multiplication::of(&document.item(0).unwrap().instruction().unwrap()).unwrap();
/// let place = product.layout(Matrix::A).unwrap().place(Position { block: 0, row: 3, column: 7 });
/// assert_eq!((place.lane, place.dword, place.lo), (35, 1, 16));
/// # Ok::<(), wavebits_core::TargetError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Multiplication {
    /// The rows of A.
    pub m: u32,
    /// The columns of B.
    pub n: u32,
    /// The rows of B.
    pub k: u32,
    /// How many independent products there are.
    pub blocks: u32,
    /// How long it takes, if a source says.
    pub cycles: Option<u32>,
    /// Why the result is not defined, if it is not. The layouts then ignore the modifier at fault.
    pub undefined: Option<&'static str>,
    /// Where the sources for its layouts disagree.
    pub remark: Option<&'static str>,
    /// Where CBSZ and ABID broadcast A: how many blocks make a group, and which of those all read.
    pub(crate) broadcast: Option<[u32; 2]>,
    layouts: [Option<Layout>; Matrix::ALL.len()],
}

/// The results fill the destination in every lane.
fn mfma_blocks(row: &MatrixRow, operands: &Operands) -> u32 {
    let [m, n, _] = row.shape.map(u32::from);
    let dwords = operands.form().iter().next().map_or(0, |slot| slot.dwords(operands.target));
    dwords * 32 * wave_size(operands.target) / (m * n * row.elements[3].width())
}

/// CDNA 4 7.1.6. The 64-bit, sparse and F8F6F4 instructions use CBSZ, ABID and BLGP for other things.
fn broadcasts(row: &MatrixRow, operands: &Operands) -> bool {
    !row.is_sparse && !operands.has(OpcodeTrait::ChoosesMatrixFormats) && row.elements[0] != Element::F64
}

/// How many blocks an MFMA has, if it can broadcast between them.
pub(crate) fn broadcast_blocks(operands: &Operands) -> Option<u32> {
    let row = MatrixRow::of(operands.first.opcode, operands.target.processor())?;
    (matches!(row.arrangement, Some((Family::Mfma, _))) && broadcasts(row, operands))
        .then(|| mfma_blocks(row, operands))
}

impl Multiplication {
    /// `None` for any other kind of instruction.
    pub fn of(instruction: &Instruction) -> Option<Self> {
        let row = MatrixRow::of(instruction.opcode()?, instruction.target().processor())?;
        let operands = instruction.unpack().filter(|operands| !operands.is_cut_off)?;
        let [m, n, k] = row.shape.map(u32::from);
        let remark = Some(row.remark).filter(|remark| !remark.is_empty());
        let mut this =
            Self { m, n, k, blocks: 1, cycles: None, undefined: None, remark, broadcast: None, layouts: [None; 7] };
        let Some((family, runs)) = row.arrangement else {
            this.undefined = Some(
                "LLVM takes this instruction, but this processor's manual lacks it, and no source gives its layout.",
            );
            return Some(this);
        };
        let wave = wave_size(operands.target);
        if family == Family::Mfma {
            this.blocks = mfma_blocks(row, &operands);
        }
        let arrangement = Arrangement { family, wave, blocks: this.blocks };
        let reader = Reader { instruction, operands: &operands, row, arrangement, runs };
        this.layouts = Matrix::ALL.map(|matrix| reader.layout(matrix));
        this.apply_signs(&reader);
        this.apply_broadcasts(&reader);
        if this.layouts[..2].contains(&None) {
            this.undefined = Some("The format of A or of B is a reserved one.");
        }
        if family == Family::Cdna5 && wave == 64 {
            this.undefined = Some("The manual defines this instruction only in wave32.");
        } else if family == Family::Cdna5 && operands.get(OpName::IndexKey).is_some_and(|key| key != 0) {
            this.undefined = Some("The manual defines this instruction only with no `index_key`.");
        }
        let has_bytes = this.layouts().take(2).any(|layout| layout.element.width() == 8);
        let passes = if reader.chooses_formats() && has_bytes { 2 } else { 1 };
        this.cycles =
            (row.cycles > 0 && (family == Family::Mfma || wave == 32)).then(|| u32::from(row.cycles) * passes);
        Some(this)
    }

    /// `None` if it has no such matrix, or no source says where that lies.
    pub fn layout(&self, matrix: Matrix) -> Option<&Layout> {
        self.layouts[matrix as usize].as_ref()
    }

    /// The matrices that it has.
    pub fn layouts(&self) -> impl Iterator<Item = &Layout> + Clone {
        self.layouts.iter().flatten()
    }

    /// Its multiplications and additions. The zeros of a sparse A count.
    pub fn operations(&self) -> u32 {
        2 * self.blocks * self.m * self.n * self.k
    }

    /// The rate of one SIMD.
    pub fn operations_per_cycle(&self) -> Option<u32> {
        Some(self.operations() / self.cycles?)
    }

    /// RDNA 3 7.9, RDNA 4 and CDNA 5 7.12, and CDNA 4 7.1.6.4.
    fn apply_signs(&mut self, reader: &Reader) {
        let whole = reader.value(OpName::Neg);
        let low = reader.value(OpName::NegLo);
        let high = reader.value(OpName::NegHi);
        for (index, layout) in self.layouts[..3].iter_mut().enumerate() {
            let Some(layout) = layout else { continue };
            let [whole, low, high] = [whole, low, high].map(|bits| bits >> index & 1 == 1);
            match layout.element {
                Element::F64 => layout.neg = [whole; 2],
                Element::U8 if low && !high => layout.element = Element::I8,
                Element::U4 if low && !high => layout.element = Element::I4,
                _ if !low && !high => {}
                Element::F32 | Element::F16 | Element::Bf16 if layout.matrix == Matrix::C => {
                    layout.neg = [low; 2];
                    layout.abs = high;
                }
                Element::F16 | Element::Bf16 if reader.arrangement.family != Family::Cdna5 => layout.neg = [low, high],
                _ => self.undefined = Some("The manual wants 0 in a bit of `neg_lo` or `neg_hi` that is set here."),
            }
        }
    }

    fn apply_broadcasts(&mut self, reader: &Reader) {
        let [Some(a), Some(b), ..] = &mut self.layouts else { return };
        if !broadcasts(reader.row, reader.operands) {
            return;
        }
        let group = 1 << reader.value(OpName::Cbsz);
        let source = reader.value(OpName::Abid);
        self.broadcast = Some([group, source]);
        if group > self.blocks || source >= group {
            self.undefined =
                Some("AMD's manuals define no result for this `cbsz` and `abid`, so A is drawn without them.");
        } else {
            a.mask ^= self.m * (group - 1);
            a.start = self.m * source;
            if 1 < group && group < self.blocks {
                self.remark = Some(
                    "As in AMD's calculator, each group of neighbouring blocks reads one of its own. The formula in the manuals of CDNA 3 and 4 copies a run of lanes to the whole wave.",
                );
            }
        }
        let pattern = reader.value(OpName::Blgp);
        (b.mask, b.start) = match pattern {
            0 => return,
            1 | 2 => (31, 32 * (pattern - 1)),
            3 => (63, 16),
            _ => (15, 16 * (pattern - 4)),
        };
        if HAS_GFX940_INSTS.has(reader.operands.target) && self.blocks == 1 && b.element != Element::F32 {
            self.remark =
                Some("B follows the manual's table of `blgp`. AMD's calculator takes none for such an instruction.");
        }
    }
}

struct Reader<'a> {
    instruction: &'a Instruction,
    operands: &'a Operands,
    row: &'static MatrixRow,
    arrangement: Arrangement,
    runs: [u16; 2],
}

impl Reader<'_> {
    fn value(&self, name: OpName) -> u32 {
        self.operands.get(name).unwrap_or(0)
    }

    fn chooses_formats(&self) -> bool {
        self.operands.has(OpcodeTrait::ChoosesMatrixFormats)
    }

    fn blank(&self, matrix: Matrix, name: OpName, element: Element) -> Option<Layout> {
        let operand = self.instruction.operands().nth(self.operands.index_of(name)?)?;
        Some(Layout::new(matrix, operand, element))
    }

    fn layout(&self, matrix: Matrix) -> Option<Layout> {
        match matrix {
            Matrix::A => self.factor(matrix, 0),
            Matrix::B => self.factor(matrix, 1),
            Matrix::C if !self.row.is_sparse => self.sum(matrix, OpName::Src2),
            Matrix::C | Matrix::D => self.sum(matrix, OpName::Vdst),
            Matrix::Indices => self.indices(),
            Matrix::ScalesOfA => self.scales(matrix, 0),
            Matrix::ScalesOfB => self.scales(matrix, 1),
        }
    }

    /// `which` is 0 for A and 1 for B.
    fn factor(&self, matrix: Matrix, which: usize) -> Option<Layout> {
        const FORMATS: [Element; 5] = [Element::Fp8, Element::Bf8, Element::Fp6, Element::Bf6, Element::Fp4];
        let element = if self.chooses_formats() {
            let names = [[OpName::Cbsz, OpName::MatrixAFmt], [OpName::Blgp, OpName::MatrixBFmt]][which];
            *FORMATS.get((self.value(names[0]) | self.value(names[1])) as usize)?
        } else {
            self.row.elements[which]
        };
        let mut layout = self.blank(matrix, [OpName::Src0, OpName::Src1][which], element)?;
        let depth = u32::from(self.row.shape[2]) >> u32::from(self.row.is_sparse && which == 0);
        let run = u32::from(self.runs[which]) >> element.width().ilog2();
        self.arrangement.factor(&mut layout, self.row.shape[which].into(), depth, run);
        Some(layout)
    }

    fn sum(&self, matrix: Matrix, name: OpName) -> Option<Layout> {
        let mut layout = self.blank(matrix, name, self.row.elements[matrix as usize])?;
        self.arrangement.sum(&mut layout, self.row.shape[0].into(), self.row.shape[1].into());
        if layout.stride > layout.element.width() {
            layout.offset = 16 * (self.value(OpName::OpSel) >> 2 & 1);
        }
        Some(layout)
    }

    fn indices(&self) -> Option<Layout> {
        let blank = self.blank(Matrix::Indices, OpName::Src2, Element::Index).filter(|_| self.row.is_sparse)?;
        if self.arrangement.family == Family::Cdna5 {
            let mut layout = blank;
            self.arrangement.factor(&mut layout, self.row.shape[0].into(), u32::from(self.row.shape[2]) / 2, u32::MAX);
            return Some(layout);
        }
        let mut layout = blank.arranged_as(&self.factor(Matrix::A, 0)?);
        // A register has room for several sets of indices. A CBSZ that is not 0 makes ABID count as 0.
        let set = if self.value(OpName::Cbsz) & 3 == 0 { self.value(OpName::Abid) } else { 0 };
        layout.offset = (set | self.value(OpName::IndexKey)) * 2 * layout.items() % 32;
        Some(layout)
    }

    /// CDNA 4 7.2.1 and CDNA 5 7.12.6.2.
    fn scales(&self, matrix: Matrix, which: usize) -> Option<Layout> {
        let name = [OpName::ScaleSrc0, OpName::ScaleSrc1][which];
        let format = self.value([OpName::MatrixAScaleFmt, OpName::MatrixBScaleFmt][which]);
        let element = *[Element::E8m0, Element::E5m3, Element::E4m3].get(format as usize)?;
        let mut layout = self.blank(matrix, name, element)?;
        let dwords = self.operands.slot(layout.operand.index.into()).dwords(self.operands.target);
        let byte = self.value(OpName::OpSel) >> which & 1 | (self.value(OpName::OpSelHi) >> which & 1) << 1;
        let choice = byte | self.value([OpName::MatrixAScale, OpName::MatrixBScale][which]);
        let count = u32::from(self.row.shape[2]) / 32 * dwords;
        self.arrangement.scales(&mut layout, self.row.shape[which].into(), count, choice);
        Some(layout)
    }
}
