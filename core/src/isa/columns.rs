//! The largest tables are stored by columns, each number as its difference from the one above, which deflates to a third.
//! Their rows are put together at their first use, in a fraction of a millisecond.

use super::packed::{ENTRY_COLUMNS, FORM_COLUMNS, OPCODE_COLUMNS, PROFILE_COLUMNS};
use super::{Entry, Form};
use alloc::{boxed::Box, vec::Vec};
use core::array;
use once_cell::race::OnceBox;

pub(crate) struct Columns<const WIDTH: usize, const HEIGHT: usize>([[u16; HEIGHT]; WIDTH]);

impl<const WIDTH: usize, const HEIGHT: usize> Columns<WIDTH, HEIGHT> {
    pub const fn new(rows: &[[u16; WIDTH]; HEIGHT]) -> Self {
        let mut columns = [[0; HEIGHT]; WIDTH];
        let mut cell = 0;
        while cell < WIDTH * HEIGHT {
            let row = cell / WIDTH;
            let column = cell % WIDTH;
            let above = if row == 0 { 0 } else { rows[row - 1][column] };
            columns[column][row] = rows[row][column].wrapping_sub(above);
            cell += 1;
        }
        Self(columns)
    }

    fn rows(&self) -> impl Iterator<Item = [u16; WIDTH]> {
        let mut above = [0u16; WIDTH];
        (0..HEIGHT).map(move |row| {
            above = array::from_fn(|column| above[column].wrapping_add(self.0[column][row]));
            above
        })
    }
}

pub(super) struct OpcodeRow {
    pub mnemonic: u16,
    pub number: u16,
    /// Its run of [`Rows::entries`].
    pub profile: (u16, u8),
    /// The number of its set of processors.
    pub processors: u8,
}

pub(super) struct Rows {
    pub opcodes: Vec<OpcodeRow>,
    pub entries: Vec<Entry>,
    pub forms: Vec<Form>,
}

#[inline]
pub(super) fn rows() -> &'static Rows {
    static ROWS: OnceBox<Rows> = OnceBox::new();
    ROWS.get_or_init(Rows::build)
}

impl Rows {
    /// The build gives the columns in these orders, and checks that each number fits its field.
    #[cold]
    fn build() -> Box<Self> {
        let profiles = Vec::from_iter(PROFILE_COLUMNS.rows());
        let opcodes = OPCODE_COLUMNS.rows().map(|[mnemonic, number, profile]| {
            let [start, count, processors] = profiles[usize::from(profile)];
            OpcodeRow { mnemonic, number, profile: (start, count as u8), processors: processors as u8 }
        });
        let entries = ENTRY_COLUMNS.rows().map(|[form, delta]| Entry { form, delta: delta as i16 });
        let forms = FORM_COLUMNS.rows().map(|row| {
            let [format, suffix, accepts, assembles, decodes, slot_count, ..] = row.map(|number| number as u8);
            let [.., first_slot, properties, flags, image, pattern, vgpr_msb] = row;
            let slots = (first_slot, slot_count);
            Form { format, suffix, accepts, assembles, decodes, properties, flags, image, pattern, vgpr_msb, slots }
        });
        Box::new(Self { opcodes: opcodes.collect(), entries: entries.collect(), forms: forms.collect() })
    }
}
