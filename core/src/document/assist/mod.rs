//! Helps an editor: it colours a line, completes a word, shows the forms of an instruction, and lists what a field
//! can hold.
//!
//! Each function looks at one line, which may be half typed. Columns are byte offsets in that line.
//!
//! ```
//! use wavebits_core::{Target, assist};
//!
//! let line = "s_getreg_b32 s0, hwreg(mod";
//! let completions = assist::complete(Target::new("gfx900", "")?, line, line.len());
//! assert_eq!(&line[completions.span], "mod");
//! assert_eq!(completions.options[0].label, "HW_REG_MODE");
//! # Ok::<(), wavebits_core::TargetError>(())
//! ```

mod choices;
mod complete;
mod forms;
mod site;
mod tokens;
mod values;

pub use super::bits::{with_field, with_value};
pub use choices::{Choice, choices, has_choices, named_values};
pub(crate) use complete::complete_among;
pub use complete::{Completion, Completions, complete};
pub use forms::{Signature, forms};
pub use tokens::{Token, TokenKind, hex_tokens, tokens};
