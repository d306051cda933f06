//! Keeps the symbols that count registers, such as `.amdgcn.next_free_vgpr`.

use super::Reader;
use super::statement::Statement;
use crate::asm::predefined::REGISTER_COUNTS;
use crate::asm::symbols::Binding;
use crate::code::header::Os;
use crate::code::symbol::STT_AMDGPU_HSA_KERNEL;
use crate::codec::{Instruction, RegisterSet};
use crate::syntax::Result;

impl Reader<'_> {
    /// `.amdgpu_hsa_kernel name` starts a kernel, whose registers are counted afresh.
    pub(super) fn hsa_kernel(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let name = statement.symbol_name()?;
        let symbol = self.intern(statement, name)?;
        self.state.symbols[symbol].is_kernel = true;
        self.state.symbols[symbol].kind = STT_AMDGPU_HSA_KERNEL;
        self.imply_os(Os::Mesa);
        for (name, _) in REGISTER_COUNTS.iter().filter(|(name, _)| name.starts_with(".kernel")) {
            if let Some(symbol) = self.state.symbols.find(name).filter(|_| self.lookahead.counts_registers) {
                self.bind(statement, symbol, Binding::Constant(0));
            }
        }
        Ok(())
    }

    /// Raises each symbol that counts registers past those that `instruction` names.
    #[cold]
    pub(super) fn count_registers(&mut self, statement: &Statement<'_>, instruction: &Instruction) {
        let named: RegisterSet = instruction.operands().map(|operand| operand.value.registers()).collect();
        for (name, file) in REGISTER_COUNTS {
            let Some(highest) = named.highest(file) else { continue };
            let count = i64::from(highest.number()) + 1;
            let symbol = self.state.symbols.intern(name);
            if !matches!(self.state.symbols.latest(symbol), Some(Binding::Constant(known)) if known >= count) {
                self.bind(statement, symbol, Binding::Constant(count));
            }
        }
    }
}
