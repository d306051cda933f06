//! The wasm side of `check`.

use super::code::{Code, set};
use crate::json::to_js;
use wasm_bindgen::prelude::*;
use wavebits_core::analysis::FindingKind;
use wavebits_core::code::Shape;

#[wasm_bindgen]
impl Code {
    /// Gives `{findings}`, and with `fix` also `{fixed}`.
    pub fn check(&self, fix: bool, ignored: Vec<String>) -> Result<JsValue, String> {
        for name in &ignored {
            FindingKind::check_name(name).map_err(|error| format!("`ignore`: {error}"))?;
        }
        let document = &self.document;
        let mut findings = document.check();
        findings.retain(|finding| !ignored.iter().any(|name| finding.is_called(name)));
        // JavaScript counts columns in UTF-16 units.
        let units = |line: usize, at: usize| crate::columns::column(document.line(line), at);
        for finding in &mut findings {
            for site in [&mut finding.site].into_iter().chain(&mut finding.other) {
                site.span.start = site.line.map_or(0, |line| units(line, site.span.start));
            }
            if let Some(edit) = &mut finding.fix {
                edit.columns = units(edit.line, edit.columns.start)..units(edit.line, edit.columns.end);
            }
        }
        let result = js_sys::Object::new().into();
        set(&result, "findings", to_js(&findings));
        if fix && document.shape() != Shape::Assembly {
            return Err("`fix` needs assembly, which `disassemble` makes of machine code".into());
        } else if fix {
            set(&result, "fixed", document.with_lines(&document.mend(&ignored)));
        }
        Ok(result)
    }
}
